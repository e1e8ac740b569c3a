/* Watches a run for one tick, from the raising of its signal to its verdict. */
#ifndef HARNESS_WITNESS_H
#define HARNESS_WITNESS_H

#include "views/explain/pending.h"
#include "views/tick_detail.h"

struct witness {
    uint64_t number;     /* of the tick to watch for */
    uint64_t tick_count; /* deliveries so far */

    /* Set once that tick has been delivered. */
    struct raising raised;
    uint64_t delivered_ns, reported_ns;
    char *thread;
    struct tick_detail *detail;       /* NULL if the thread runs no script */
    bool unclaimed[DETAIL_CALLS_MAX]; /* which of its true frames the profiler need not report */

    struct live_code live;
    pending_list pending;
};

/* The witness starts as zeros, and becomes the request's observer. */
void witness_begin(struct witness *witness, uint64_t number, struct run_request *request);
void witness_free(struct witness *witness);

#endif
