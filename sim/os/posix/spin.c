/* Spin locks. A thread waits where it would spin, so that a deadlock can name the holder. */
#include "locks.h"
#include "stand_in.h"
#include "wait.h"

/* A lock that is held has its holder's tid. */
enum {
    FREE = 1, /* as in glibc on x86, where a lock of all zeros is held for ever */
    DESTROYED = 0
};

/* A lock has no room for a queue, so all share one. */
static struct sim_link *waiters;

static pid_t *open_lock(pthread_spinlock_t *object)
{
    pid_t *lock = (pid_t *)object;

    SIM_NOTE_READ(lock);
    if (*lock != FREE && !sim_thread_by_tid(*lock))
        sim_stop_call(SIM_MISUSE, "on a spin lock that was destroyed or never initialised");
    return lock;
}

static bool try_lock(pid_t *lock)
{
    if (*lock != FREE)
        return false;
    *lock = sim_kernel.current->tid;
    SIM_ACQUIRE(lock);
    return true;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_spin_init, (pthread_spinlock_t * object, int shared),
             (object, shared))
{
    (void)shared;
    SIM_NOTE_WRITE((pid_t *)object);
    *object = FREE;
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_spin_destroy, (pthread_spinlock_t * object), (object))
{
    pid_t *lock = open_lock(object);

    if (*lock != FREE)
        sim_stop_call(SIM_MISUSE, "on a spin lock that is in use");
    SIM_NOTE_WRITE(lock);
    *lock = DESTROYED;
    return 0;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_spin_lock, (pthread_spinlock_t * object), (object))
{
    for (pid_t *lock; !try_lock(lock = open_lock(object));)
        sim_wait(&(struct sim_wait){
            .call = sim_kernel.current->call, .queue = &waiters, .holder = lock});
    return 0;
}

/* It is one atomic operation, so a handler may use it. */
SIM_STAND_IN(SIM_PLAIN, int, pthread_spin_trylock, (pthread_spinlock_t * object), (object))
{
    return try_lock(open_lock(object)) ? 0 : EBUSY;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_spin_unlock, (pthread_spinlock_t * object), (object))
{
    pid_t *lock = open_lock(object);

    if (*lock != sim_kernel.current->tid && !sim_is_tid_of_parent(*lock))
        sim_stop_call(SIM_MISUSE, "on a spin lock that it does not hold");
    SIM_RELEASE(lock);
    *lock = FREE;
    sim_wake_all(&waiters);
    return 0;
}

void sim_spin_locks_reset(void)
{
    waiters = NULL;
}
