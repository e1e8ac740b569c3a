#include "counters.h"

#include "isolate.h"

static _Atomic uint64_t strays;

void prof_count_stray(void)
{
    /* Relaxed: a count publishes nothing. */
    atomic_fetch_add_explicit(&strays, 1, memory_order_relaxed);
}

uint64_t prof_counter(const struct prof_isolate *isolate, enum prof_counter counter)
{
    /* Relaxed, both: a count publishes nothing. */
    if (counter == PROF_LOST_STRAY)
        return atomic_load_explicit(&strays, memory_order_relaxed);
    if (!isolate || (unsigned)counter >= PROF_COUNTER_COUNT)
        return 0;
    return atomic_load_explicit(&isolate->counters.values[counter], memory_order_relaxed);
}
