/* A page: the embedded HTML, CSS and JavaScript around one JSON object. reports/page/data.d.ts
 * describes that object.  */
#ifndef HARNESS_PAGE_DOCUMENT_H
#define HARNESS_PAGE_DOCUMENT_H

#include "report/write.h"
#include "sim/arena.h"
#include "sim/map.h"
#include "sim/text.h"

#include <jansson.h>

/* Takes the data, and returns false if it could not write it all. */
bool page_write(FILE *out, json_t *data);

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
