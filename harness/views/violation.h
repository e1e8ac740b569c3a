/* How a check that fired is shown to a person. */
#ifndef HARNESS_VIOLATION_H
#define HARNESS_VIOLATION_H

#include "workers/subject.h"

/* Adds nothing if the check did not fire. */
void violation_describe(struct sim_text *out, const struct subject *subject, enum check check,
                        const struct violation *violation, const char *repeat_command);

#endif
