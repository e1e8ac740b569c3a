/* Follows the profiler's signals from their raising to their delivery or discard. */
#ifndef HARNESS_PENDING_H
#define HARNESS_PENDING_H

#include "sim/memory.h"
#include "sim/vm.h"

/* The signals that one delivery answers. */
struct raising {
    uint64_t count;
    uint64_t first_ns;
    const struct sim_thread_script *target; /* NULL for the process, or a thread with no script */
};

/* The process's, and then each thread's by id. Starts as zeros; its `items` are to be freed. */
typedef SIM_ARRAY(struct raising) pending_list;

/* Returns the signals that the event delivers or discards; for any other event, a count of 0. */
struct raising pending_apply(pending_list *pending, const struct sim_os_event *event);

#endif
