/* Follows the profiler's signals from their raising to their delivery or discard. */
#ifndef HARNESS_PENDING_H
#define HARNESS_PENDING_H

#include "run/event.h"

/* The signals that one delivery answers. */
struct raising {
    uint64_t count;
    uint64_t first_ns;
    size_t thread; /* the index of its target; 0 too for the process, or a thread with no script */
    const struct sim_thread *holder;
};

/* Those that are pending, oldest first. Starts as zeros; free its `items`. */
typedef SIM_ARRAY(struct raising) pending_list;

/* Takes one of EVENTS_OF_SIGNALS. Returns the signals that it ends, or a count of 0. */
struct raising pending_apply(pending_list *pending, const struct run_event *event);

#endif
