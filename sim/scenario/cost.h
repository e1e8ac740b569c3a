/* Upper bounds on what running some actions takes, and the limits on them. Sums saturate. */
#ifndef SIM_COST_H
#define SIM_COST_H

#include "loader.h"

struct sim_cost {
    uint64_t steps, time_ns;
    uint64_t stack_passes; /* moves and deopts, each of which may patch every frame */
    uint64_t stacks;       /* call paths */
    uint64_t depth;        /* routines on the stack at once */
};

/* `callee` is the cost of the body that a call or a native runs, and otherwise NULL. */
struct sim_cost sim_cost_of(const struct sim_scenario *scenario, const struct sim_action *action,
                            const struct sim_cost *callee);
/* Adds what runs afterwards. */
void sim_cost_add(struct sim_cost *cost, struct sim_cost more);
void sim_cost_repeat(struct sim_cost *cost, uint64_t count);

/* Each returns false, having recorded a fault, if a limit is exceeded. */
bool sim_check_cost(struct sim_loader *loader, const struct sim_cost *cost, struct sim_place place);
/* Checks the whole run. `costs` has the cost of each routine's body. */
bool sim_check_run(struct sim_loader *loader, const struct sim_cost *costs);

#endif
