/* C11 threads. As in glibc, each object is its pthread counterpart under another name. A
 * program that brings its own, as with tinycthread, has other constants, and so keeps its own. */
#include "stand_in.h"

#include <threads.h>

static int status_of(int error)
{
    switch (error) {
    case 0:
        return thrd_success;
    case EBUSY:
        return thrd_busy;
    case ETIMEDOUT:
        return thrd_timedout;
    default:
        return thrd_error;
    }
}

#define STAND_IN(kind, type, name, parameters, arguments) \
    SIM_STAND_IN_UNLESS(SIM_IS_OWN(name), kind, type, name, parameters, arguments)

#define FORM_OF(pthread_name, kind, name, parameters, arguments, pthread_arguments) \
    STAND_IN(kind, int, name, parameters, arguments)                                \
    {                                                                               \
        return status_of(SIM_SIMULATED(pthread_name) pthread_arguments);            \
    }

/* For a call without a result, which a stand-in must have. */
#define VOID_FORM_OF(pthread_name, kind, name, parameters, arguments, pthread_arguments)  \
    SIM_WRAPPER(void, name, parameters)                                                   \
    {                                                                                     \
        if (sim_mode != SIM_GUEST || SIM_IS_OWN(name)) {                                  \
            __real_##name arguments;                                                      \
            return;                                                                       \
        }                                                                                 \
        struct sim_call outer = sim_call_begin(#name, __builtin_return_address(0), kind); \
        SIM_SIMULATED(pthread_name) pthread_arguments;                                    \
        sim_call_end(outer);                                                              \
    }

#define MUTEX ((pthread_mutex_t *)mutex)
#define CONDITION ((pthread_cond_t *)condition)

/* clang-format off */
/* The routine's int comes back in the low half of a pointer. */
FORM_OF(pthread_create, SIM_ALLOCATES, thrd_create,
        (thrd_t *thread, thrd_start_t run, void *argument), (thread, run, argument),
        (thread, NULL, (void *(*)(void *))(void (*)(void))run, argument))
FORM_OF(pthread_detach, SIM_PLAIN, thrd_detach, (thrd_t thread), (thread), (thread))
VOID_FORM_OF(sched_yield, SIM_YIELDS, thrd_yield, (void), (), ())

FORM_OF(pthread_mutex_lock, SIM_LOCKS, mtx_lock, (mtx_t *mutex), (mutex), (MUTEX))
FORM_OF(pthread_mutex_trylock, SIM_LOCKS, mtx_trylock, (mtx_t *mutex), (mutex), (MUTEX))
FORM_OF(pthread_mutex_timedlock, SIM_LOCKS, mtx_timedlock,
        (mtx_t *mutex, const struct timespec *time), (mutex, time), (MUTEX, time))
FORM_OF(pthread_mutex_unlock, SIM_PLAIN, mtx_unlock, (mtx_t *mutex), (mutex), (MUTEX))
VOID_FORM_OF(pthread_mutex_destroy, SIM_NO_POINT, mtx_destroy, (mtx_t *mutex), (mutex), (MUTEX))

FORM_OF(pthread_cond_init, SIM_NO_POINT, cnd_init, (cnd_t *condition), (condition),
        (CONDITION, NULL))
FORM_OF(pthread_cond_wait, SIM_LOCKS, cnd_wait, (cnd_t *condition, mtx_t *mutex),
        (condition, mutex), (CONDITION, MUTEX))
FORM_OF(pthread_cond_timedwait, SIM_LOCKS, cnd_timedwait,
        (cnd_t *condition, mtx_t *mutex, const struct timespec *time), (condition, mutex, time),
        (CONDITION, MUTEX, time))
FORM_OF(pthread_cond_signal, SIM_LOCKS, cnd_signal, (cnd_t *condition), (condition), (CONDITION))
FORM_OF(pthread_cond_broadcast, SIM_LOCKS, cnd_broadcast, (cnd_t *condition), (condition),
        (CONDITION))
VOID_FORM_OF(pthread_cond_destroy, SIM_NO_POINT, cnd_destroy, (cnd_t *condition), (condition),
             (CONDITION))
/* clang-format on */

STAND_IN(SIM_NO_POINT, int, mtx_init, (mtx_t * mutex, int type), (mutex, type))
{
    pthread_mutexattr_t attributes;

    pthread_mutexattr_init(&attributes);
    if (type & mtx_recursive)
        pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    return status_of(SIM_SIMULATED(pthread_mutex_init)(MUTEX, &attributes));
}

STAND_IN(SIM_LOCKS, int, thrd_join, (thrd_t thread, int *result), (thread, result))
{
    void *returned = NULL;
    int error = SIM_SIMULATED(pthread_join)(thread, &returned);

    if (result)
        *result = (int)(intptr_t)returned;
    return status_of(error);
}

STAND_IN(SIM_LOCKS, int, thrd_sleep, (const struct timespec *duration, struct timespec *left),
         (duration, left))
{
    int error = SIM_SIMULATED(clock_nanosleep)(CLOCK_REALTIME, 0, duration, left);

    return !error ? 0 : error == EINTR ? -1 : -2;
}

/* The rest go by the pthread calls' own wrappers, which serve outside a run as well. */

SIM_WRAPPER(thrd_t, thrd_current, (void))
{
    return SIM_IS_OWN(thrd_current) ? __real_thrd_current() : pthread_self();
}

SIM_WRAPPER(void, thrd_exit, (int result))
{
    if (SIM_IS_OWN(thrd_exit))
        __real_thrd_exit(result);
    pthread_exit((void *)(intptr_t)result);
}

SIM_WRAPPER(void, call_once, (once_flag * flag, void (*routine)(void)))
{
    if (SIM_IS_OWN(call_once))
        __real_call_once(flag, routine);
    else
        pthread_once((pthread_once_t *)flag, routine);
}

SIM_WRAPPER(int, tss_create, (tss_t * key, tss_dtor_t destroy))
{
    return SIM_IS_OWN(tss_create) ? __real_tss_create(key, destroy)
                                  : status_of(pthread_key_create(key, destroy));
}

SIM_WRAPPER(void, tss_delete, (tss_t key))
{
    if (SIM_IS_OWN(tss_delete))
        __real_tss_delete(key);
    else
        pthread_key_delete(key);
}

SIM_WRAPPER(void *, tss_get, (tss_t key))
{
    return SIM_IS_OWN(tss_get) ? __real_tss_get(key) : pthread_getspecific(key);
}

SIM_WRAPPER(int, tss_set, (tss_t key, void *value))
{
    return SIM_IS_OWN(tss_set) ? __real_tss_set(key, value)
                               : status_of(pthread_setspecific(key, value));
}
