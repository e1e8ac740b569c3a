/* Hands a finished profile of the core to the harness. */
#ifndef HARNESS_CORE_PROFILE_H
#define HARNESS_CORE_PROFILE_H

#include "profcore.h"
#include "profsim.h"

/* Returns false if the profile's heading disagrees with what it holds, or with its start. */
bool core_hand_over(struct profsim_isolate *isolate, const struct prof_profile *profile,
                    const char *title);

#endif
