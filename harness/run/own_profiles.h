/* For an adapter whose profiler is libprofcore, and builds call trees of its own. */
#ifndef HARNESS_OWN_PROFILES_H
#define HARNESS_OWN_PROFILES_H

#include "profcore.h"
#include "profsim.h"

/* A claim. Without it, the harness builds each profile from the samples that are reported. */
#define PROFSIM_OWN_PROFILES (1u << 31)

/* Call it inside `stop`. */
void profsim_report_profile(struct profsim_isolate *isolate, const struct prof_profile *profile);

#endif
