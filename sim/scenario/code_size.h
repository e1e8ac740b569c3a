/* How much code an action makes the VM compile, counted in actions. */
#ifndef SIM_CODE_SIZE_H
#define SIM_CODE_SIZE_H

#include "sim/scenario.h"

/* Returns an upper bound on the size of the code that the action creates, copies or discards, or 0
 * if it does none of these. The time that it takes grows with the result. */
uint64_t sim_code_size(const struct sim_action *action);

#endif
