/* Golden files: the record of a run, as lines that a reviewer can read in a diff. */
#ifndef HARNESS_GOLDEN_H
#define HARNESS_GOLDEN_H

#include "workers/subject.h"

enum golden_state {
    GOLDEN_SOUND,
    GOLDEN_MISSING,
    GOLDEN_DAMAGED,
    GOLDEN_UNREADABLE, /* or of a newer version; it must not be overwritten */
};

void golden_add_path(struct sim_text *out, const struct subject *subject);
void golden_add_run(struct sim_text *out, const char *profiler, const struct run_result *result);

/* Gives the file's text as UTF-8 with no byte-order mark, and with only a plain newline after every
 * line. What is wrong with a damaged or unreadable one is added to `errors`. */
enum golden_state golden_read(const char *path, struct sim_text *text, struct sim_text *errors);
enum golden_state golden_parse(const char *path, const char *bytes, size_t size,
                               struct sim_text *text, struct sim_text *errors);

/* Counters that the stored golden does not mention are left out of the comparison, so that a
 * profiler can gain a counter without failing every golden. */
bool golden_matches(const char *stored, const char *actual);
/* For two that do not match: adds a few words on the first part that differs, such as "the profile
 * changed". Says whether that is the counters alone, in which case it names them. */
bool golden_sum_up(struct sim_text *out, const char *stored, const char *actual);

#endif
