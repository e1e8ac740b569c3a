/* One thread's wait for a wake-up or a time. It lives on the waiter's stack. */
#ifndef SIM_OS_WAIT_H
#define SIM_OS_WAIT_H

#include "thread.h"

enum sim_outcome {
    SIM_UNDECIDED,
    SIM_WOKEN,
    SIM_TIMED_OUT,
    SIM_INTERRUPTED
};

struct sim_wait {
    struct sim_call call;
    struct sim_link **queue; /* to stand in, or NULL */
    const pid_t *holder;     /* the thread that it waits for, if one is known */
    uint8_t interrupted_by;  /* kinds of handler */
    bool may_wake_spuriously;
    bool in_memory; /* libc records it in the object, so the child of a fork still finds it there */
    bool ends_at_signal; /* as if woken, and leaves the signal for the caller to take */

    enum sim_outcome outcome;
    bool in_handler;          /* Linux has such a waiter off its queue, so it uses up no wake. */
    struct sim_alarm timeout; /* its thread is the waiter, whether or not it is set */
    struct sim_link in_queue;
};

/* The current thread waits, and takes signals meanwhile. */
enum sim_outcome sim_wait(struct sim_wait *wait);
/* The same, up to a guest's deadline, to which jitter and granularity apply. */
enum sim_outcome sim_wait_until(struct sim_wait *wait, uint64_t deadline_ns);

void sim_wake(struct sim_wait *wait, enum sim_outcome outcome);
/* Wakes the one that has waited longest, and returns its wait, or NULL. */
struct sim_wait *sim_wake_one(struct sim_link **queue);
/* For waiters that try again: wakes the first that is not in a handler, and any before it. */
void sim_wake_contender(struct sim_link **queue);
void sim_wake_all(struct sim_link **queue);

#endif
