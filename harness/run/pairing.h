/* Pairs counted stacks with the deliveries that they are true of. */
#ifndef HARNESS_PAIRING_H
#define HARNESS_PAIRING_H

#include "run/context.h"

/* A stack that the profiler has counted. */
struct total {
    struct profsim_sample sample;
    uint64_t count;
};

/* A delivery that the totals have to account for. */
struct awaited {
    const struct run_thread *thread; /* NULL for one that runs no script */
    struct tick tick;
    bool optional; /* no profile was sure to be running */
    const struct total *total;
    enum verdict verdict;
};

typedef SIM_ARRAY(struct total) total_list;
typedef SIM_ARRAY(struct awaited) awaited_list;

/* Gives as many deliveries as can be a total that is true of them, and takes each off its count. */
void pair_totals(const struct judge_rules *rules, total_list *totals, awaited_list *deliveries);

#endif
