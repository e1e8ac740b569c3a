/* The truth: a logical call stack, kept apart from stack memory and never derived from it.
 *
 * Stacks are nodes of one tree that only grows, so a truth is a few words and can be kept for as
 * long as a sample waits to be judged. */
#ifndef SIM_TRUTH_H
#define SIM_TRUTH_H

#include "sim/map.h"
#include "sim/memory.h"
#include "sim/scenario.h"

enum {
    SIM_EMPTY_STACK = 0
};

struct sim_stack {
    const struct sim_routine *routine; /* the innermost; NULL for the empty stack */
    uint32_t caller, depth;
    uint32_t last_callee; /* saves most look-ups */
    bool inlined;
};

struct sim_stacks {
    struct sim_stack *items;
    size_t count, capacity;
    struct sim_map by_callee;
};

enum sim_idleness {
    SIM_BUSY,
    SIM_IDLING,
    SIM_GIVING_NOTICE, /* the call that tells the profiler is under way, so either may be seen */
};

struct sim_truth {
    uint32_t stack;
    int32_t line; /* of the innermost function, or 0 */
    enum sim_idleness idleness;
    bool collecting;
};

void sim_stacks_init(struct sim_stacks *stacks);
void sim_stacks_free(struct sim_stacks *stacks);
/* Returns the stack that is `caller` with one more frame. */
uint32_t sim_stacks_extend(struct sim_stacks *stacks, uint32_t caller,
                           const struct sim_routine *routine, bool inlined);

#endif
