/* Makes a failure small while it keeps ending in the same way. The work is counted in attempts, so
 * the result repeats unless the deadline or an interrupt cuts it short. */
#ifndef HARNESS_SHRINK_H
#define HARNESS_SHRINK_H

#include "explore/hunt/hunt.h"
#include "sim/document.h"

/* Leaves as few deviations as it can. */
void shrink_schedule(const struct hunt_target *target, struct finding *finding,
                     uint64_t deadline_ns);
/* Takes what it can out of the target's scenario, which `document` spells, and keeps the finding's
 * schedule fitting what is left. */
void shrink_scenario(const struct hunt_target *target, struct finding *finding,
                     struct sim_document *document, const struct sim_load_options *limits,
                     uint64_t deadline_ns);

/* Returns NULL if the document is no scenario. */
struct sim_scenario *shrink_load(const struct sim_document *document,
                                 const struct sim_load_options *limits);

#endif
