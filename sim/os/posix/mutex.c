#include "mutex.h"

#include "clocks.h"
#include "stand_in.h"
#include "wait.h"

#include <assert.h>

/* Lies over a pthread_mutex_t, with the kind where glibc's static initialisers put it. */
struct __attribute__((may_alias)) mutex {
    struct sim_link *waiters;
    pid_t owner;
    unsigned depth;
    int kind;
};

static_assert(offsetof(struct mutex, kind) == offsetof(pthread_mutex_t, __data.__kind),
              "glibc's layout");

enum {
    TYPE_BITS = 3,
    ELISION_BITS = 256 | 512, /* which the real pthread_mutex_init may have set */
    DESTROYED = -1
};

static struct mutex *open_mutex(pthread_mutex_t *object)
{
    struct mutex *mutex = (struct mutex *)object;

    SIM_NOTE_READ(object);
    if (mutex->kind & ~(TYPE_BITS | ELISION_BITS))
        sim_stop_call(SIM_MISUSE, "on a mutex that was destroyed or never initialised");
    return mutex;
}

static bool is_a(const struct mutex *mutex, int type)
{
    return (mutex->kind & TYPE_BITS) == type;
}

static bool try_lock(struct mutex *mutex)
{
    pid_t self = sim_kernel.current->tid;

    if (mutex->owner && !(mutex->owner == self && is_a(mutex, PTHREAD_MUTEX_RECURSIVE)))
        return false;
    mutex->owner = self;
    mutex->depth++;
    SIM_ACQUIRE(mutex);
    return true;
}

/* As in glibc, a waiter that is woken must try again, and may have been overtaken. */
static int lock(pthread_mutex_t *object, clockid_t clock, const struct timespec *time)
{
    for (struct mutex *mutex; !try_lock(mutex = open_mutex(object));) {
        struct sim_wait wait = {.call = sim_kernel.current->call,
                                .queue = &mutex->waiters,
                                .holder = &mutex->owner,
                                .timeout.realtime = clock == CLOCK_REALTIME};
        uint64_t deadline_ns;

        if (mutex->owner == sim_kernel.current->tid && is_a(mutex, PTHREAD_MUTEX_ERRORCHECK))
            return EDEADLK;
        if (sim_deadline(clock, time, &deadline_ns))
            return EINVAL;
        if (sim_wait_until(&wait, deadline_ns) == SIM_TIMED_OUT)
            return ETIMEDOUT;
    }
    return 0;
}

int sim_mutex_lock(pthread_mutex_t *mutex)
{
    return lock(mutex, CLOCK_REALTIME, NULL);
}

int sim_mutex_unlock(pthread_mutex_t *mutex)
{
    struct mutex *held = open_mutex(mutex);

    if (held->owner != sim_kernel.current->tid) {
        if (is_a(held, PTHREAD_MUTEX_RECURSIVE) || is_a(held, PTHREAD_MUTEX_ERRORCHECK))
            return EPERM;
        if (!sim_is_tid_of_parent(held->owner))
            sim_stop_call(SIM_MISUSE, "on a mutex that it does not hold");
    }
    if (--held->depth == 0) {
        SIM_RELEASE(held);
        held->owner = 0;
        sim_wake_contender(&held->waiters);
    }
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_mutex_init,
             (pthread_mutex_t * object, const pthread_mutexattr_t *attributes),
             (object, attributes))
{
    int type = PTHREAD_MUTEX_DEFAULT, shared = 0, robust = 0;

    if (attributes) {
        pthread_mutexattr_gettype(attributes, &type);
        pthread_mutexattr_getpshared(attributes, &shared);
        pthread_mutexattr_getrobust(attributes, &robust);
    }
    if (shared || robust)
        sim_stop_call(SIM_UNMODELLED, "for a %s mutex", shared ? "process-shared" : "robust");
    SIM_NOTE_WRITE(object);
    *object = (pthread_mutex_t){.__data.__kind = type};
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_mutex_destroy, (pthread_mutex_t * object), (object))
{
    struct mutex *mutex = open_mutex(object);

    if (mutex->owner || mutex->waiters)
        sim_stop_call(SIM_MISUSE, "on a mutex that is in use");
    SIM_NOTE_WRITE(object);
    mutex->kind = DESTROYED;
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_mutex_lock, (pthread_mutex_t * object), (object))
{
    return sim_mutex_lock(object);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_mutex_trylock, (pthread_mutex_t * object), (object))
{
    return try_lock(open_mutex(object)) ? 0 : EBUSY;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_mutex_timedlock,
             (pthread_mutex_t * object, const struct timespec *time), (object, time))
{
    return lock(object, CLOCK_REALTIME, time);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_mutex_clocklock,
             (pthread_mutex_t * object, clockid_t clock, const struct timespec *time),
             (object, clock, time))
{
    /* The clock is checked even if the mutex is free, and the time is not. */
    return sim_deadline(clock, NULL, &(uint64_t){0}) ? EINVAL : lock(object, clock, time);
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_mutex_unlock, (pthread_mutex_t * object), (object))
{
    return sim_mutex_unlock(object);
}
