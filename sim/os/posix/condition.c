/* Condition variables. The queue takes the object's first word, and the clock is where glibc's
 * pthread_cond_init puts it, so one that was made before the run works too. */
#include "clocks.h"
#include "mutex.h"
#include "stand_in.h"
#include "wait.h"

enum {
    MONOTONIC = 2,
    DESTROYED = 4
};

static struct sim_link **open_queue(pthread_cond_t *condition)
{
    SIM_NOTE_READ(condition);
    if (condition->__data.__wrefs & ~(unsigned)MONOTONIC)
        sim_stop_call(SIM_MISUSE,
                      "on a condition variable that was destroyed or never initialised");
    return (struct sim_link **)condition;
}

static int wait_on(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                   const struct timespec *time)
{
    struct sim_wait wait = {.call = sim_kernel.current->call,
                            .queue = open_queue(condition),
                            .may_wake_spuriously = true,
                            .in_memory = true,
                            .timeout.realtime = clock == CLOCK_REALTIME};
    uint64_t deadline_ns;
    int error = sim_deadline(clock, time, &deadline_ns);

    if (!error)
        error = sim_mutex_unlock(mutex);
    if (error)
        return error;

    /* The condition variable may be gone once this returns. */
    enum sim_outcome outcome = sim_wait_until(&wait, deadline_ns);
    if (outcome == SIM_WOKEN)
        SIM_ACQUIRE(&wait);
    sim_mutex_lock(mutex);
    return outcome == SIM_TIMED_OUT ? ETIMEDOUT : 0;
}

static bool wake(struct sim_link **queue)
{
    struct sim_wait *wait = sim_wake_one(queue);

    if (wait)
        SIM_RELEASE(wait);
    return wait;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_cond_init,
             (pthread_cond_t * condition, const pthread_condattr_t *attributes),
             (condition, attributes))
{
    clockid_t clock = CLOCK_REALTIME;
    int shared = 0;

    if (attributes) {
        pthread_condattr_getclock(attributes, &clock);
        pthread_condattr_getpshared(attributes, &shared);
    }
    if (shared)
        sim_stop_call(SIM_UNMODELLED, "for a process-shared condition variable");
    SIM_NOTE_WRITE(condition);
    *condition = (pthread_cond_t){.__data.__wrefs = clock == CLOCK_MONOTONIC ? MONOTONIC : 0};
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_cond_destroy, (pthread_cond_t * condition), (condition))
{
    if (*open_queue(condition))
        sim_stop_call(SIM_MISUSE, "on a condition variable that a thread waits on");
    SIM_NOTE_WRITE(condition);
    condition->__data.__wrefs = DESTROYED;
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_cond_wait,
             (pthread_cond_t * condition, pthread_mutex_t *mutex), (condition, mutex))
{
    return wait_on(condition, mutex, CLOCK_REALTIME, NULL);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_cond_timedwait,
             (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *time),
             (condition, mutex, time))
{
    return wait_on(condition, mutex,
                   condition->__data.__wrefs & MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME, time);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_cond_clockwait,
             (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
              const struct timespec *time),
             (condition, mutex, clock, time))
{
    return wait_on(condition, mutex, clock, time);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_cond_signal, (pthread_cond_t * condition), (condition))
{
    wake(open_queue(condition));
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_cond_broadcast, (pthread_cond_t * condition), (condition))
{
    struct sim_link **queue = open_queue(condition);

    while (wake(queue))
        continue;
    return 0;
}
