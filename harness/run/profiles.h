/* Builds the profiles of a run's result from its events. A profiler that builds no tree gets one
 * from its samples, with no state or tag, since it has reported none. */
#ifndef HARNESS_PROFILES_H
#define HARNESS_PROFILES_H

#include "run/result.h"

void profiles_listen(const struct run *run, bool lists_samples, run_profile_list *profiles,
                     struct sim_arena *arena);

#endif
