/* Timers that raise a signal, on any clock. Both setitimer and timer_create come down to these. */
#ifndef SIM_OS_TIMER_H
#define SIM_OS_TIMER_H

#include "alarm.h"
#include "clock.h"
#include "roster.h"

#include <signal.h>

/* The first ids belong to ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF. */
enum {
    SIM_ITIMER_COUNT = 3
};

struct sim_timer {
    struct sim_member member; /* held while it exists, and by a signal that it has raised */
    size_t id;
    bool exists, armed;
    bool absolute; /* it was set to a reading of its clock, and not to a duration */
    struct sim_clock *clock;
    struct sim_link in_clock;
    uint64_t expiry_ns, interval_ns; /* by its clock */
    struct sim_alarm alarm;

    int signal;                /* 0 for none */
    struct sim_thread *target; /* NULL for the process */
    union sigval value;
    void (*notify)(union sigval); /* for SIGEV_THREAD */
    struct sim_queued *queued;    /* its signal, while that is pending */
    int overrun;                  /* of the signal that was last delivered */
    bool awaits_taking;           /* ITIMER_REAL, from an expiry until a SIGALRM is taken */
};

struct sim_timer *sim_timer_create(struct sim_clock *clock, int signal, struct sim_thread *target);
struct sim_timer *sim_timer_find(size_t id); /* NULL if it does not exist */
void sim_timer_delete(struct sim_timer *timer);
void sim_timer_arm(struct sim_timer *timer, uint64_t expiry_ns, uint64_t interval_ns);
void sim_timer_disarm(struct sim_timer *timer);
uint64_t sim_timer_remaining_ns(const struct sim_timer *timer); /* 0 if it is not armed */

/* The kernel's number for one from timer_create. */
static inline int sim_timer_number(const struct sim_timer *timer)
{
    return (int)(timer->id - SIM_ITIMER_COUNT);
}

bool sim_timer_counts_cpu(const struct sim_timer *timer);

/* Linux sets ITIMER_REAL going again only when the process's SIGALRM is taken, so one that is
 * discarded stops it. */
void sim_itimer_signal_taken(void);
void sim_itimer_signal_discarded(void);

/* Returns an armed timer that the thread's use of the CPU would bring nearer, or NULL. */
struct sim_timer *sim_timer_driven_by(const struct sim_thread *thread);
/* Brings its expiry forward to now. */
void sim_timer_expire(struct sim_timer *timer);

/* Aims the clock's timers afresh, after its rate has changed. */
void sim_timers_follow(struct sim_clock *clock);
/* The same after its reading has stepped. One that was set to a duration keeps to that. */
void sim_timers_follow_step(struct sim_clock *clock, uint64_t from_ns);
/* Deletes those from timer_create, with their pending signals, as exec does. */
void sim_timers_keep_itimers(void);
void sim_timers_finish(struct sim_os_result *result);

#endif
