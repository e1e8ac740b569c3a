/* Holds costs to the limits on a run. Each records an error if one is exceeded.
 * `code` is the size of all the code that the threads may compile, so far as is known. */
#ifndef SIM_RUN_LIMITS_H
#define SIM_RUN_LIMITS_H

#include "cost.h"

/* Validates part of one thread, and says whether it is within them. */
bool sim_validate_cost(struct sim_loader *loader, const struct sim_cost *cost, uint64_t code,
                       struct sim_place place);
/* Validates the whole run. `costs` has the cost of each routine's body. */
void sim_validate_run(struct sim_loader *loader, const struct sim_cost *costs, uint64_t code);

#endif
