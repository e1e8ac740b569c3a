/* A page: the embedded HTML, CSS and JavaScript around one JSON object. reports/page/data.d.ts
 * describes that object. Jansson's failures are carried up as NULL. */
#ifndef HARNESS_PAGE_DOCUMENT_H
#define HARNESS_PAGE_DOCUMENT_H

#include "report/write.h"
#include "sim/arena.h"
#include "sim/map.h"
#include "sim/text.h"

#include <jansson.h>

/* Each takes the data, which may be NULL, and returns false if it could not write it all. */
bool page_write(FILE *out, json_t *data);
/* Writes by rename, and says why if it cannot. */
bool page_write_file(const char *path, json_t *data);

/* Appends an item, which it takes. If either is NULL, or memory runs out, the array becomes NULL.
 */
void page_append(json_t **array, json_t *item);

/* Numbers past INT64_MAX stop there. */
static inline json_int_t page_number(uint64_t number)
{
    return number > INT64_MAX ? INT64_MAX : (json_int_t)number;
}

static inline json_t *page_text(const struct sim_text *text)
{
    return report_json_string(sim_text_string(text));
}

/* Values that many ticks share are written once, and named by their index. */
struct page_parts {
    json_t *values;
    struct sim_names texts;
    struct sim_arena arena;
};

/* Takes the value, and returns its index. */
json_t *page_part(struct page_parts *parts, json_t *value);
/* Returns the array of values, and frees the rest. */
json_t *page_parts_finish(struct page_parts *parts);

#endif
