/* How a check that fired is shown to a person. */
#ifndef HARNESS_VIOLATION_H
#define HARNESS_VIOLATION_H

#include "workers/subject.h"

/* Adds the lines that go below the message: its detail, and the source line of its site. */
void violation_add_detail(struct sim_text *out, const struct violation *violation);

/* Adds nothing if the check did not fire. */
void violation_describe(struct sim_text *out, const struct subject *subject, enum check check,
                        const struct violation *violation, const char *repeat_command);

#endif
