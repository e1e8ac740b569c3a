/* Signals between their raising and their delivery. A set of signals is a word, as in the kernel.
 */
#ifndef SIM_OS_PENDING_H
#define SIM_OS_PENDING_H

#include "alarm.h"
#include "list.h"

#include <signal.h>

enum {
    SIM_FIRST_REALTIME = 32, /* the kernel's. libc keeps this one and the next for itself. */
    SIM_SIGNAL_LIMIT = 65
};

#define SIM_LIBC_SIGNALS (sim_signal_bit(SIM_FIRST_REALTIME) * 3)
#define SIM_UNBLOCKABLE (sim_signal_bit(SIGKILL) | sim_signal_bit(SIGSTOP))

/* As the kernel sees it. libc also refuses those that it keeps for itself. */
static inline bool sim_signal_is_valid(int signal)
{
    return signal > 0 && signal < SIM_SIGNAL_LIMIT;
}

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
    int code;                /* these four are for the siginfo_t */
    pid_t pid;
    uid_t uid;
    union sigval value;
};

/* What one thread, or the process, holds. */
struct sim_pending {
    uint64_t raised;
    uint64_t arrived;       /* those of the raised whose latency is over */
    struct sim_link *queue; /* of sim_queued.in_queue, oldest first */
};

/* For a signal that the current thread sends. */
struct sim_origin sim_origin_of_call(int code);
/* A NULL target is the process. No handler runs before this returns. */
void sim_raise(struct sim_thread *target, int signal, const struct sim_origin *origin,
               uint64_t latency_ns);
/* Says whether no more realtime signals can be queued. */
bool sim_pending_is_full(void);
/* What the current thread has done so far comes before the taking of the target's next signal. */
void sim_pending_release(struct sim_thread *target);
/* The thread that is asked first to take a signal for the process. */
struct sim_thread *sim_main_thread(void);

/* Removes the signal of that set that Linux would give the current thread first. One of them must
 * have arrived. Returns the queue that held it. */
struct sim_pending *sim_pending_take(uint64_t set, siginfo_t *info);
/* What has arrived for the thread or the process. */
uint64_t sim_pending_set(const struct sim_thread *thread);
void sim_pending_set_mask(struct sim_thread *thread, uint64_t blocked);

struct sim_queued;
void sim_pending_discard(struct sim_queued *queued);
void sim_pending_discard_signal(int signal);
void sim_pending_discard_thread(struct sim_thread *ended);
void sim_pending_finish(struct sim_os_result *result);

/* sim_signal_send, with any si_code and value. */
void sim_signal_send_as(struct sim_thread *thread, int signal, int code, void *value);

#endif
