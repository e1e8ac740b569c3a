#include "stand_in.h"
#include "wait.h"

#include <assert.h>
#include <limits.h>

/* Lies over a pthread_barrier_t, with the counts where glibc has them, so that one which was made
 * before the run works too. */
struct __attribute__((may_alias)) barrier {
    unsigned arrivals, arrivals_before_round;
    unsigned count; /* 0 once it is destroyed */
    unsigned glibc_state[2];
    struct sim_link *waiters; /* which glibc does not clear */
};

static_assert(sizeof(struct barrier) <= sizeof(pthread_barrier_t), "it must fit");

static unsigned waiting(const struct barrier *barrier)
{
    return barrier->arrivals - barrier->arrivals_before_round;
}

static struct barrier *open_barrier(pthread_barrier_t *object)
{
    struct barrier *barrier = (struct barrier *)object;

    SIM_NOTE_READ(object);
    if (waiting(barrier) >= barrier->count || barrier->count >= INT_MAX)
        sim_stop_call(SIM_MISUSE, "on a barrier that was destroyed or never initialised");
    if (!waiting(barrier))
        barrier->waiters = NULL;
    return barrier;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_barrier_init,
             (pthread_barrier_t * object, const pthread_barrierattr_t *attributes, unsigned count),
             (object, attributes, count))
{
    (void)attributes;
    if (count == 0 || count >= INT_MAX)
        return EINVAL;
    SIM_NOTE_WRITE(object);
    *(struct barrier *)object = (struct barrier){.count = count};
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_barrier_destroy, (pthread_barrier_t * object), (object))
{
    struct barrier *barrier = open_barrier(object);

    if (barrier->waiters)
        sim_stop_call(SIM_MISUSE, "on a barrier that a thread waits at");
    SIM_NOTE_WRITE(object);
    barrier->count = 0;
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_barrier_wait, (pthread_barrier_t * object), (object))
{
    struct barrier *barrier = open_barrier(object);

    barrier->arrivals++;
    if (waiting(barrier) < barrier->count) {
        struct sim_wait wait = {.call = sim_kernel.current->call, .queue = &barrier->waiters};

        SIM_RELEASE(barrier);
        sim_wait(&wait); /* The barrier may be gone once this returns. */
        SIM_ACQUIRE(&wait);
        return 0;
    }
    barrier->arrivals = barrier->arrivals_before_round;
    SIM_ACQUIRE(barrier);
    for (struct sim_wait *wait; (wait = sim_wake_one(&barrier->waiters));)
        SIM_RELEASE(wait);
    return PTHREAD_BARRIER_SERIAL_THREAD;
}
