/* An isolate's counters, which any thread or handler may raise. */
#ifndef PROF_COUNTERS_H
#define PROF_COUNTERS_H

#include "profcore.h"

#include <stdatomic.h>

#define PROF_PLUS_ONE(...) +1
enum {
    PROF_COUNTER_COUNT = 0 PROF_COUNTERS(PROF_PLUS_ONE)
};

struct prof_counters {
    _Atomic uint64_t values[PROF_COUNTER_COUNT];
};

static inline void prof_count_many(struct prof_counters *counters, enum prof_counter counter,
                                   uint64_t amount)
{
    /* Relaxed: a count publishes nothing. */
    if (amount > 0)
        atomic_fetch_add_explicit(&counters->values[counter], amount, memory_order_relaxed);
}

static inline void prof_count(struct prof_counters *counters, enum prof_counter counter)
{
    prof_count_many(counters, counter, 1);
}

#endif
