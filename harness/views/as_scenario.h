/* A profile as a scenario, whose true profile has the same shares. */
#ifndef HARNESS_AS_SCENARIO_H
#define HARNESS_AS_SCENARIO_H

#include "report/profile.h"
#include "sim/text.h"

/* The profile must have hits, which are nanoseconds if `in_ns`. `path` names its file. Returns
 * false, having added to `messages`, if no scenario within the limits comes within 0.01 of it. */
bool as_scenario(struct sim_text *yaml, const struct report_profile *profile, const char *path,
                 bool in_ns, struct sim_text *messages);

#endif
