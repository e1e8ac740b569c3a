/* How a check that fired is shown to a person. */
#ifndef HARNESS_VIOLATION_H
#define HARNESS_VIOLATION_H

#include "workers/allowed.h"

/* Adds the lines that go below the message: its detail, and the source line of its site. */
void violation_add_detail(struct sim_text *out, const struct violation *violation);

/* Adds an error, or nothing if the check did not fire. */
void violation_describe(struct sim_text *out, const struct subject *subject, enum check check,
                        const struct violation *violation, const char *repeat_command);
/* Adds that for each check that is not excused, and says whether any of those fired. */
bool violations_describe(struct sim_text *out, const struct subject *subject,
                         const struct run_result *result, const char *repeat_command);

/* Adds a note that an allowed check fired, with the reason. `unit` is what was counted, such as
 * "time". It adds nothing for a count of 0 or a check that is not allowed. */
void violation_note_allowed(struct sim_text *out, const struct subject *subject, enum check check,
                            uint64_t count, const char *unit);
/* Adds that for each check of a run, with its first message. */
void violations_note_allowed(struct sim_text *out, const struct subject *subject,
                             const struct run_result *result);

#endif
