/* A batch: runs in one forked process, up to the first that fails. Whatever way that one ends, its
 * schedule comes back, since its choices are in shared memory. */
#ifndef HARNESS_BATCH_H
#define HARNESS_BATCH_H

#include "explore/hunt/chooser.h"
#include "workers/allowed.h"

/* What is hunted. */
struct hunt_target {
    const struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    uint64_t seed;
    bool blocks, injects, weak_memory;
    check_set passed_over;             /* endings that do not count, so that the batch goes on */
    check_set last_resort;             /* checks that count only if no other does */
    struct sim_load_options overrides; /* for scenarios that are generated */
};

/* How a run ended: with the check of that number, or in one of these ways. */
enum {
    ENDED_IN_CRASH = CHECK_COUNT,
    ENDED_IN_HANG,
    ENDED_WELL
};

_Static_assert(ENDED_WELL <= 64, "a check_set also holds the other endings");

/* Once a run has stood still for the guard's full time, its like are given only this long. */
#define KNOWN_HANG_NS UINT64_C(200000000)

const char *ending_name(unsigned ending);

enum {
    TRACKED_COUNTERS = 128
};

/* The sum of some runs in a row that ended alike. */
struct run_record {
    size_t runs;
    check_set fired;  /* with a crash or a hang */
    bool ended_early; /* by a check */
    uint64_t points[SIM_POINT_COUNT];
    uint64_t counters_reached[TRACKED_COUNTERS / 64];
};

/* What the two sides of the fork share. */
struct batch_shared {
    uint64_t label;     /* the caller's, for the run in progress */
    unsigned ending;    /* of the last run */
    uint64_t resources; /* that it asked for */
    bool cut_short;     /* the batch had more to do */
    bool offer_cut;     /* it would have tried a thread that was not on offer */
    bool hung;
    bool spoiled; /* a run has left the process unfit for another, so the batch starts again */
    struct run_record last;
    struct sim_sites learned;
    struct recorded_choices choices;
    size_t run_count, run_capacity, record_count;
    uint64_t *hashes; /* one for each run */
    struct run_record records[];
};

/* How runs are kept from each other, from the fastest way to the surest. */
enum isolation {
    BY_CLAIM, /* they are not: the profiler keeps no static state */
    BY_SNAPSHOT,
    BY_FORK,
};

struct batch {
    struct batch_shared *shared;
    size_t mapped_bytes;
    struct hunt_target target;
    struct sim_compiler *compiler;
    enum isolation isolation;
    bool sums_runs;           /* otherwise each has a record of its own */
    bool is_last_run;         /* `work` may set it, and then nothing need be put back */
    uint64_t deadline_ns;     /* on the real clock; 0 is none */
    uint64_t hang_timeout_ns; /* how long a run may stand still; 0 is the guard's own */
};

/* `offer_capacity` is for the recorded choices, and may be 0. */
void batch_init(struct batch *batch, const struct hunt_target *target, size_t run_capacity,
                size_t offer_capacity);
void batch_free(struct batch *batch);

/* Calls `work` in a fork that prints nothing, and waits. Returns how its last run ended. */
unsigned batch_fork(struct batch *batch, void (*work)(struct batch *batch, void *data), void *data);

/* These are for `work`. */
void batch_set_scenario(struct batch *batch, const struct sim_scenario *scenario);
/* Each returns false if the batch is to end: the run failed, or it was not made for want of time or
 * room. The second leaves no record unless it fails. */
bool batch_run(struct batch *batch, const struct plan *plan);
bool batch_run_uncounted(struct batch *batch, const struct plan *plan);

/* A plan for the default schedule, with the target's options. */
struct plan batch_plan(const struct batch *batch);

#endif
