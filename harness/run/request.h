/* What a run is to be. */
#ifndef HARNESS_REQUEST_H
#define HARNESS_REQUEST_H

#include "run/event.h"
#include "sim/random.h"

struct run_request {
    const struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    uint64_t seed;
    struct sim_compiler *compiler; /* optional: one for this scenario, shared between runs */

    bool resets_signal; /* a handler that the process has for it belongs to another profiler */
    bool checks_only;   /* the result is to have no profiles */
    bool list_samples;  /* the output needs each sample with its time */

    bool sweep;           /* send the signal at every step while a profile runs */
    uint64_t sweep_step;  /* or only at this one of those steps, counting from 1 */
    uint64_t sweep_dense; /* or at so many of the first, and ever fewer later; 0 is all */

    /* Optional: the totals of this run without that step's signal. They are taken off, so that the
     * one sample alone is judged. */
    const struct run_totals *unswept_totals;

    struct run_listener listener, progress; /* each optional */
    bool listens_to_children;               /* the first keeps what it hears in shared memory */

    size_t (*choose)(void *chooser, const struct sim_choice *choice); /* optional */
    void *chooser;
    struct sim_tally *tally;
    /* The child of a fork makes its choices first. Then this memory of its goes to the parent. */
    struct sim_span chooser_memory[2];
    bool block_points, weak_memory; /* these are as in struct sim_os_config */
    enum sim_sharing access_points;
    const struct sim_sites *sites;
    struct sim_sites *learned;
    uint64_t refuse_resource;
};

/* Past the first `dense` steps, step S is swept with a chance of `dense` in S. So the work grows as
 * the logarithm of a scenario's length, and a hash, unlike a stride, keeps step with no loop. */
static inline bool sweep_takes(uint64_t dense, uint64_t step)
{
    return !dense || step <= dense || sim_mix(step) % step < dense;
}

#endif
