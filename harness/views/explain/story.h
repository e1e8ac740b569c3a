/* The story of one tick, in plain sentences. */
#ifndef HARNESS_TICK_STORY_H
#define HARNESS_TICK_STORY_H

#include "views/explain/witness.h"

/* The witness must have seen its tick. */
void tick_story_add(struct sim_text *out, const struct witness *witness,
                    const struct sim_scenario *scenario, const struct profsim_adapter *adapter);

#endif
