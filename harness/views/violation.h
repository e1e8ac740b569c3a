/* How a check that fired is shown to a person. */
#ifndef HARNESS_VIOLATION_H
#define HARNESS_VIOLATION_H

#include "workers/allowed.h"

/* Adds the lines that go below the message: its detail, and the source line of its site. */
void violation_add_detail(struct sim_text *out, const struct violation *violation);

/* Adds an error for each check that fired and is not excused, and returns those checks. The command
 * gains the step of a violation that a sweep found. */
check_set violations_describe(struct sim_text *out, const struct subject *subject,
                              const struct run_result *result, const char *repeat_command);

/* Adds a note that an allowed check fired, with the reason. `unit` is what was counted, such as
 * "time". It adds nothing for a count of 0 or a check that is not allowed. */
void violation_note_allowed(struct sim_text *out, const struct subject *subject, enum check check,
                            uint64_t count, const char *unit);
/* Adds that for each check of a run, with its first message, and warns of what went untested. */
void violations_note_allowed(struct sim_text *out, const struct subject *subject,
                             const struct run_result *result);

#endif
