/* Signals between their raising and their delivery. A set of signals is a word, as in the kernel.
 */
#ifndef SIM_OS_PENDING_H
#define SIM_OS_PENDING_H

#include "alarm.h"

enum {
    SIM_SIGNAL_LIMIT = 32 /* the realtime signals queue, and are not modelled */
};

static inline uint64_t sim_signal_bit(int signal)
{
    return (uint64_t)1 << (signal - 1);
}

static inline int sim_lowest_signal(uint64_t set)
{
    return __builtin_ctzll(set) + 1;
}

struct sim_origin {
    struct sim_thread *sender;
    struct sim_timer *timer; /* or NULL */
    uint64_t count;          /* more than 1 if the timer overran */
    int code;                /* for si_code */
};

/* What one thread, or the process, holds. */
struct sim_pending {
    uint64_t raised;
    uint64_t arrived; /* those of the raised whose latency is over */
    struct sim_pending_signal {
        int signal;
        struct sim_origin origin;
        struct sim_alarm arrival;
        struct sim_thread *holder; /* NULL for the process */
        struct sim_thread *taker;  /* the thread that a signal of the process is offered to */
    } signals[SIM_SIGNAL_LIMIT];   /* each means something only while it is raised */
};

/* A NULL target is the process. The signal is never taken before this returns. */
void sim_raise(struct sim_thread *target, int signal, const struct sim_origin *origin,
               uint64_t latency_ns);
/* Removes a signal that is due for the thread. */
struct sim_origin sim_pending_take(struct sim_thread *thread, int signal);
/* What has arrived for the thread or the process. */
uint64_t sim_pending_set(const struct sim_thread *thread);
void sim_pending_set_mask(struct sim_thread *thread, uint64_t blocked);

void sim_pending_discard_signal(int signal);
void sim_pending_discard_thread(struct sim_thread *ended);
void sim_pending_finish(struct sim_os_result *result);

#endif
