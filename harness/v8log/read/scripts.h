/* What is kept of a log's scripts: their addresses, and where their lines begin. */
#ifndef HARNESS_IMPORT_SCRIPTS_H
#define HARNESS_IMPORT_SCRIPTS_H

#include "sim/arena.h"
#include "sim/map.h"
#include "sim/memory.h"
#include "v8log/read/fields.h"

/* All zeros is an empty set. */
struct scripts {
    struct sim_names urls;
    struct sim_arena arena;
    /* For one script after another, the offset at which each line but the first begins. */
    SIM_ARRAY(int32_t) line_starts;
    struct sim_map line_ranges; /* by the log's script id: its first of those, above its end */
};

/* Numbers the URLs from 1, and "" as 0. The log's own ids are not in every log, nor in its deopts.
 */
int32_t scripts_number(struct scripts *scripts, const char *url);
/* The string lasts as long as the set. */
const char *scripts_url(const struct scripts *scripts, int32_t number);
bool scripts_know(const struct scripts *scripts, const char *url);

/* `text` is still escaped. */
void scripts_add_source(struct scripts *scripts, int32_t log_id, struct span text);
/* The line of an offset in UTF-16 units, from 1; or 0 if the log has not given that source. */
int32_t scripts_line(const struct scripts *scripts, int32_t log_id, int32_t offset);

void scripts_free(struct scripts *scripts);

#endif
