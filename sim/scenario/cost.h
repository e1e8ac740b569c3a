/* Upper bounds on what running some actions takes. Sums saturate. */
#ifndef SIM_COST_H
#define SIM_COST_H

#include "loader.h"

/* A bit for each kind of step from the first to the last. */
#define STEPS(first, last) ((2u << SIM_STEP_##last) - (1u << SIM_STEP_##first))

struct sim_cost {
    /* These grow with each round of a loop. */
    uint64_t steps, time_ns;
    uint64_t stack_passes; /* moves and deopts, each of which may patch every frame */
    uint64_t requests;     /* samples that are taken between the ticks */
    uint64_t code_changes, starts;
    uint64_t yields; /* of the coroutine that runs the actions; this one is exact */

    /* These are the same in every round. */
    uint64_t stacks; /* call paths */
    uint64_t code;   /* actions compiled, on each path anew */
    uint64_t titles; /* of profiles, at most */

    uint64_t depth;        /* routines on the stack at once */
    uint64_t coroutines;   /* running at once */
    uint64_t largest_code; /* that a code change is about */
    bool pauses_drain, signals_steps, patches_others;
};

static inline uint64_t plus(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t times(uint64_t a, uint64_t b)
{
    uint64_t product;

    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* `callee` is the cost of the body that a call or a native runs, and otherwise NULL. */
struct sim_cost sim_cost_of(const struct sim_scenario *scenario, const struct sim_action *action,
                            const struct sim_cost *callee);
/* Adds one resume of a coroutine whose whole body costs `whole`, as an average over its yields. */
void sim_cost_add_resume(struct sim_cost *cost, struct sim_cost whole);
/* Adds a change to the routine's code: as `optimize` would make it, or unoptimised if that is NULL.
 * The time that this takes grows with the code. */
void sim_cost_add_code(struct sim_cost *cost, const struct sim_routine *routine,
                       const struct sim_action *optimize);
/* Adds what runs afterwards. */
void sim_cost_add(struct sim_cost *cost, struct sim_cost more);
void sim_cost_repeat(struct sim_cost *cost, uint64_t count);
/* Adds what only a whole thread shows. `code` is that of the whole scenario. */
void sim_cost_finish(struct sim_cost *cost, const struct sim_isolate_script *isolate,
                     const struct sim_thread_script *thread, const struct sim_scenario *scenario,
                     uint64_t code);

#endif
