#include "clocks.h"
#include "signals.h"
#include "stand_in.h"
#include "wait.h"

#include <assert.h>
#include <limits.h>
#include <semaphore.h>

/* Lies over a sem_t, with the value where glibc's sem_init puts it. */
struct __attribute__((may_alias)) semaphore {
    unsigned value;
    unsigned destroyed;
    uint64_t glibc_flags;
    struct sim_link *waiters;
};

static_assert(sizeof(struct semaphore) <= sizeof(sem_t), "it must fit");

static struct semaphore *open_semaphore(sem_t *object)
{
    struct semaphore *semaphore = (struct semaphore *)object;

    SIM_NOTE_READ(object);
    if (semaphore->destroyed)
        sim_stop_call(SIM_MISUSE, "on a semaphore that was destroyed or never initialised");
    return semaphore;
}

static bool try_take(struct semaphore *semaphore)
{
    if (!semaphore->value)
        return false;
    semaphore->value--;
    SIM_ACQUIRE(semaphore);
    return true;
}

static int take(sem_t *object, clockid_t clock, const struct timespec *time)
{
    uint64_t deadline_ns;

    if (sim_deadline(clock, time, &deadline_ns))
        return EINVAL;
    for (struct semaphore *semaphore; !try_take(semaphore = open_semaphore(object));) {
        /* Linux restarts no futex wait that has a timeout, though signal(7) says that it does. */
        struct sim_wait wait = {.call = sim_kernel.current->call,
                                .queue = &semaphore->waiters,
                                .interrupted_by = time ? SIM_ANY_HANDLER : SIM_INTERRUPTING_HANDLER,
                                .timeout.realtime = clock == CLOCK_REALTIME};

        sim_deadline(clock, time, &deadline_ns); /* anew, since the clock may have stepped */

        enum sim_outcome outcome = sim_wait_until(&wait, deadline_ns);

        if (outcome != SIM_WOKEN)
            return outcome == SIM_TIMED_OUT ? ETIMEDOUT : EINTR;
    }
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, sem_init, (sem_t * object, int shared, unsigned value),
             (object, shared, value))
{
    if (shared)
        sim_stop_call(SIM_UNMODELLED, "for a process-shared semaphore");
    if (value > SEM_VALUE_MAX)
        return sim_errno_result(EINVAL);
    SIM_NOTE_WRITE(object);
    *(struct semaphore *)object = (struct semaphore){.value = value};
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, sem_destroy, (sem_t * object), (object))
{
    struct semaphore *semaphore = open_semaphore(object);

    if (semaphore->waiters)
        sim_stop_call(SIM_MISUSE, "on a semaphore that a thread waits on");
    SIM_NOTE_WRITE(object);
    semaphore->destroyed = true;
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, sem_post, (sem_t * object), (object))
{
    struct semaphore *semaphore = open_semaphore(object);

    if (semaphore->value == SEM_VALUE_MAX)
        return sim_errno_result(EOVERFLOW);
    SIM_RELEASE(semaphore);
    semaphore->value++;
    sim_wake_contender(&semaphore->waiters);
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, sem_wait, (sem_t * object), (object))
{
    return sim_errno_result(take(object, CLOCK_REALTIME, NULL));
}

SIM_STAND_IN(SIM_PLAIN, int, sem_trywait, (sem_t * object), (object))
{
    return sim_errno_result(try_take(open_semaphore(object)) ? 0 : EAGAIN);
}

SIM_STAND_IN(SIM_LOCKS, int, sem_timedwait, (sem_t * object, const struct timespec *time),
             (object, time))
{
    return sim_errno_result(take(object, CLOCK_REALTIME, time));
}

SIM_STAND_IN(SIM_LOCKS, int, sem_clockwait,
             (sem_t * object, clockid_t clock, const struct timespec *time), (object, clock, time))
{
    return sim_errno_result(take(object, clock, time));
}

SIM_STAND_IN(SIM_PLAIN, int, sem_getvalue, (sem_t * object, int *value), (object, value))
{
    *value = (int)open_semaphore(object)->value;
    return 0;
}
