/* How long each stack truly ran, as a map from a key for the stack to nanoseconds. */
#ifndef HARNESS_TRUE_TIME_H
#define HARNESS_TRUE_TIME_H

#include "report/profile.h"
#include "run/context.h"

void true_time_add(struct sim_map *times, const struct sim_truth *truth, uint64_t ns);
void true_time_to_profile(const struct run *run, const struct sim_map *times,
                          struct report_profile *profile);

#endif
