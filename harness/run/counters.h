/* A run's counters: the simulator's (os_raised and so on), then the adapter's; zeros too. */
#ifndef HARNESS_COUNTERS_H
#define HARNESS_COUNTERS_H

#include "profsim.h"
#include "sim/memory.h"

/* A counter whose name begins so accounts for ticks that were not reported one by one.
 */
#define LOSS_PREFIX "lost_"

enum os_counter {
    OS_RAISED,
    OS_MERGED,
    OS_DISCARDED,
    OS_DELIVERED,
    OS_COUNTER_COUNT
};

struct run_counter {
    const char *name;
    uint64_t count;
    uint64_t losses; /* reports that gave it as their reason */
};

typedef SIM_ARRAY(struct run_counter) run_counter_list;

/* Returns a list of zeros, whose `items` are to be freed. */
run_counter_list counters_create(const struct profsim_adapter *adapter);

/* Returns one of the adapter's counters, or NULL. */
struct run_counter *counters_find(const run_counter_list *counters, const char *name);

/* Returns what the "lost_" counters hold beyond the losses that were reported one by one. */
uint64_t counters_unreported_losses(const run_counter_list *counters);

#endif
