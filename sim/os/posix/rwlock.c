/* Read-write locks. As in glibc, a lock that comes free is handed straight to those who wait. */
#include "clocks.h"
#include "locks.h"
#include "stand_in.h"
#include "wait.h"

#include <assert.h>

/* Lies over a pthread_rwlock_t, in the words that glibc leaves zero in a free lock. So one that was
 * used before the run works too. */
struct __attribute__((may_alias)) rwlock {
    uint32_t glibc_state[4];
    unsigned readers;
    pid_t writer;
    uint32_t glibc_settings[4];
    struct sim_link *waiters;
    int kind;
};

static_assert(offsetof(struct rwlock, kind) == offsetof(pthread_rwlock_t, __data.__flags),
              "glibc's layout");

enum {
    DESTROYED = -1
};

enum access {
    READING,
    WRITING
};

struct waiter {
    struct sim_wait wait;
    enum access access;
    pid_t tid, holder;
};

/* A lock has no room to say who its readers are. The oldest come first. */
static SIM_ARRAY(struct reader {
    const struct rwlock *lock;
    pid_t tid;
}) readers;

static struct rwlock *open_lock(pthread_rwlock_t *object)
{
    struct rwlock *lock = (struct rwlock *)object;

    SIM_NOTE_READ(object);
    if ((unsigned)lock->kind > PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
        sim_stop_call(SIM_MISUSE, "on a read-write lock that was destroyed or never initialised");
    return lock;
}

/* A `tid` of 0 finds any. */
static struct reader *find_reader(const struct rwlock *lock, pid_t tid)
{
    SIM_EACH (reader, readers)
        if (reader->lock == lock && (!tid || reader->tid == tid))
            return reader;
    return NULL;
}

static struct waiter *waiter_at(struct sim_link *link)
{
    return SIM_OWNER(link, struct waiter, wait.in_queue);
}

static struct waiter *first_waiter(const struct rwlock *lock, enum access access)
{
    for (struct sim_link *link = lock->waiters; link; link = sim_list_next(lock->waiters, link))
        if (waiter_at(link)->access == access)
            return waiter_at(link);
    return NULL;
}

/* Returns a thread that stands in the way, or 0. */
static pid_t obstacle(const struct rwlock *lock, enum access access)
{
    if (lock->writer)
        return lock->writer;
    if (access == WRITING) {
        const struct reader *reader = lock->readers ? find_reader(lock, 0) : NULL;

        return reader ? reader->tid : 0;
    }
    if (!lock->readers || lock->kind != PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
        return 0;

    const struct waiter *writer = first_waiter(lock, WRITING);
    return writer ? writer->tid : 0;
}

static void grant(struct rwlock *lock, enum access access, pid_t tid)
{
    if (access == WRITING) {
        lock->writer = tid;
        return;
    }
    lock->readers++;
    *SIM_PUSH(readers) = (struct reader){lock, tid};
}

static void admit(struct rwlock *lock, enum access access)
{
    if (obstacle(lock, access))
        return;
    for (struct waiter *waiter; !lock->writer && (waiter = first_waiter(lock, access));) {
        grant(lock, access, waiter->tid);
        sim_wake(&waiter->wait, SIM_WOKEN);
    }
}

/* Lets in whoever may now have the lock, and tells the rest whom they wait for. */
static void settle(struct rwlock *lock)
{
    if (lock->kind != PTHREAD_RWLOCK_PREFER_READER_NP)
        admit(lock, WRITING);
    admit(lock, READING);
    admit(lock, WRITING);
    for (struct sim_link *link = lock->waiters; link; link = sim_list_next(lock->waiters, link))
        waiter_at(link)->holder = obstacle(lock, waiter_at(link)->access);
}

/* One reader's unlock orders nothing for the next reader. */
static int acquired(struct rwlock *lock, enum access access)
{
    SIM_ACQUIRE(&lock->writer);
    if (access == WRITING)
        SIM_ACQUIRE(&lock->readers);
    return 0;
}

static int try_lock(pthread_rwlock_t *object, enum access access)
{
    struct rwlock *lock = open_lock(object);

    if (obstacle(lock, access))
        return EBUSY;
    grant(lock, access, sim_kernel.current->tid);
    return acquired(lock, access);
}

static int lock_by(pthread_rwlock_t *object, enum access access, clockid_t clock,
                   const struct timespec *time)
{
    struct rwlock *lock = open_lock(object);
    struct waiter waiter = {
        .wait = {.call = sim_kernel.current->call,
                 .queue = &lock->waiters,
                 .holder = &waiter.holder,
                 .timeout.realtime = clock == CLOCK_REALTIME},
        .access = access,
        .tid = sim_kernel.current->tid,
        .holder = obstacle(lock, access),
    };
    uint64_t deadline_ns;

    if (sim_deadline(clock, time, &deadline_ns))
        return EINVAL;
    if (lock->writer == waiter.tid)
        return EDEADLK;
    if (!waiter.holder)
        return try_lock(object, access);
    if (sim_wait_until(&waiter.wait, deadline_ns) == SIM_WOKEN)
        return acquired(lock, access);
    settle(lock); /* A writer that gives up may have held readers back. */
    return ETIMEDOUT;
}

#define LOCK_CALLS(prefix, access)                                                              \
    SIM_STAND_IN(SIM_LOCKS, int, pthread_rwlock_##prefix##lock, (pthread_rwlock_t * object),    \
                 (object))                                                                      \
    {                                                                                           \
        return lock_by(object, access, CLOCK_REALTIME, NULL);                                   \
    }                                                                                           \
    SIM_STAND_IN(SIM_LOCKS, int, pthread_rwlock_try##prefix##lock, (pthread_rwlock_t * object), \
                 (object))                                                                      \
    {                                                                                           \
        return try_lock(object, access);                                                        \
    }                                                                                           \
    SIM_STAND_IN(SIM_LOCKS, int, pthread_rwlock_timed##prefix##lock,                            \
                 (pthread_rwlock_t * object, const struct timespec *time), (object, time))      \
    {                                                                                           \
        return lock_by(object, access, CLOCK_REALTIME, time);                                   \
    }                                                                                           \
    SIM_STAND_IN(SIM_LOCKS, int, pthread_rwlock_clock##prefix##lock,                            \
                 (pthread_rwlock_t * object, clockid_t clock, const struct timespec *time),     \
                 (object, clock, time))                                                         \
    {                                                                                           \
        return lock_by(object, access, clock, time);                                            \
    }

LOCK_CALLS(rd, READING)
LOCK_CALLS(wr, WRITING)

SIM_STAND_IN(SIM_PLAIN, int, pthread_rwlock_unlock, (pthread_rwlock_t * object), (object))
{
    struct rwlock *lock = open_lock(object);
    struct reader *reader = lock->readers ? find_reader(lock, sim_kernel.current->tid) : NULL;

    if (reader) {
        SIM_RELEASE(&lock->readers);
        lock->readers--;
        for (readers.count--; reader < readers.items + readers.count; reader++)
            reader[0] = reader[1];
    } else if (lock->writer == sim_kernel.current->tid) {
        SIM_RELEASE(&lock->writer);
        lock->writer = 0;
    } else {
        sim_stop_call(SIM_MISUSE, "on a read-write lock that it does not hold");
    }
    settle(lock);
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_rwlock_init,
             (pthread_rwlock_t * object, const pthread_rwlockattr_t *attributes),
             (object, attributes))
{
    int kind = PTHREAD_RWLOCK_DEFAULT_NP;

    if (attributes)
        pthread_rwlockattr_getkind_np(attributes, &kind);
    SIM_NOTE_WRITE(object);
    *object = (pthread_rwlock_t){.__data.__flags = (unsigned)kind};
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, pthread_rwlock_destroy, (pthread_rwlock_t * object), (object))
{
    struct rwlock *lock = open_lock(object);

    if (lock->writer || lock->readers)
        sim_stop_call(SIM_MISUSE, "on a read-write lock that is in use");
    SIM_NOTE_WRITE(object);
    lock->kind = DESTROYED;
    return 0;
}

void sim_rwlocks_reset(void)
{
    readers.count = 0;
}
