/* Holds costs to the limits on a run. Each check returns false, having recorded a fault, if one is
 * exceeded. `code` is the size of all the code that the threads may compile, so far as is known. */
#ifndef SIM_RUN_LIMITS_H
#define SIM_RUN_LIMITS_H

#include "cost.h"

/* Checks part of one thread. */
bool sim_check_cost(struct sim_loader *loader, const struct sim_cost *cost, uint64_t code,
                    struct sim_place place);
/* Checks the whole run. `costs` has the cost of each routine's body. */
bool sim_check_run(struct sim_loader *loader, const struct sim_cost *costs, uint64_t code);

#endif
