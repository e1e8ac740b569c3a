/* The pieces of the JSON that the commands print. The program gives Jansson an allocator that does
 * not fail, so nothing in the harness tests what it returns. */
#ifndef HARNESS_FORMATS_JSON_H
#define HARNESS_FORMATS_JSON_H

#include "workers/subject.h"

#include <jansson.h>

/* One that Jansson cannot hold, as a seed may be, is a string of its digits. */
json_t *format_json_number(uint64_t value);
json_t *format_json_verdicts(const uint64_t verdicts[VERDICT_COUNT]);
/* Each array is by check. The last two, which are NULL for a single run, give the number of seeds
 * with which it fired, and the first of them. */
json_t *format_json_violations(const struct subject *subject, const struct violation *violations,
                               const uint64_t *runs, const uint64_t *first_seeds);
/* A new object with only the version. */
json_t *format_json_versioned(void);
/* The same, with the profiler and the seed. */
json_t *format_json_object(const struct subject *subject);
/* The same, with the verdicts, counters and violations of a run. */
json_t *format_json_summary(const struct subject *subject, const struct run_result *result);
/* Adds the value as it is printed, and releases it. */
void format_json_add(struct sim_text *out, json_t *value);

#endif
