#include "conformance.h"

static pthread_rwlock_t rwlock;
static pthread_spinlock_t spin;
static pthread_barrier_t barrier;
static volatile int total; /* or the compiler would take it that sched_yield leaves it alone */

static void make_rwlock(int kind)
{
    pthread_rwlockattr_t attributes;

    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, kind);
    CU_ASSERT_EQUAL(pthread_rwlock_init(&rwlock, &attributes), 0);
}

/* Makes an attempt on the lock, and gives the lock back if it got it. */
#define ATTEMPT(name, call)                                                        \
    static void *name(void *unused)                                                \
    {                                                                              \
        int error = call;                                                          \
        (void)unused;                                                              \
        return (void *)(intptr_t)(error ? error : pthread_rwlock_unlock(&rwlock)); \
    }
#define SOON(clock) ((struct timespec[]){in_a_millisecond(clock)})

ATTEMPT(try_to_read, pthread_rwlock_tryrdlock(&rwlock))
ATTEMPT(try_to_write, pthread_rwlock_trywrlock(&rwlock))
ATTEMPT(wait_to_read, pthread_rwlock_rdlock(&rwlock))
ATTEMPT(wait_to_write, pthread_rwlock_wrlock(&rwlock))
ATTEMPT(read_soon, pthread_rwlock_timedrdlock(&rwlock, SOON(CLOCK_REALTIME)))
ATTEMPT(write_soon, pthread_rwlock_timedwrlock(&rwlock, SOON(CLOCK_REALTIME)))
ATTEMPT(read_by_clock, pthread_rwlock_clockrdlock(&rwlock, CLOCK_MONOTONIC, SOON(CLOCK_MONOTONIC)))
ATTEMPT(write_by_clock, pthread_rwlock_clockwrlock(&rwlock, CLOCK_MONOTONIC, SOON(CLOCK_MONOTONIC)))

CONFORMANCE(readers_share_and_keep_writers_out)
{
    rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    CU_ASSERT_EQUAL(pthread_rwlock_rdlock(&rwlock), 0);
    CU_ASSERT_EQUAL(pthread_rwlock_rdlock(&rwlock), 0);
    CU_ASSERT_EQUAL(finish(start(try_to_read, NULL)), 0);
    CU_ASSERT_EQUAL(finish(start(read_soon, NULL)), 0);
    CU_ASSERT_EQUAL(finish(start(write_soon, NULL)), ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_rwlock_unlock(&rwlock), 0);
    CU_ASSERT_EQUAL(finish(start(try_to_write, NULL)), EBUSY);
    CU_ASSERT_EQUAL(finish(start(write_by_clock, NULL)), ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_rwlock_unlock(&rwlock), 0);
    CU_ASSERT_EQUAL(finish(start(try_to_write, NULL)), 0);
    CU_ASSERT_EQUAL(pthread_rwlock_destroy(&rwlock), 0);
}

CONFORMANCE(a_writer_keeps_everyone_out)
{
    make_rwlock(PTHREAD_RWLOCK_DEFAULT_NP);
    CU_ASSERT_EQUAL(pthread_rwlock_timedrdlock(&rwlock, &(struct timespec){0, -1}), EINVAL);
    CU_ASSERT_EQUAL(pthread_rwlock_clockwrlock(&rwlock, CLOCK_BOOTTIME, &(struct timespec){0}),
                    EINVAL);
    CU_ASSERT_EQUAL(pthread_rwlock_timedwrlock(&rwlock, &(struct timespec){0}), 0);
    CU_ASSERT_EQUAL(pthread_rwlock_rdlock(&rwlock), EDEADLK);
    CU_ASSERT_EQUAL(pthread_rwlock_wrlock(&rwlock), EDEADLK);
    CU_ASSERT_EQUAL(pthread_rwlock_tryrdlock(&rwlock), EBUSY);
    CU_ASSERT_EQUAL(finish(start(try_to_write, NULL)), EBUSY);
    CU_ASSERT_EQUAL(finish(start(read_soon, NULL)), ETIMEDOUT);
    CU_ASSERT_EQUAL(finish(start(read_by_clock, NULL)), ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_rwlock_unlock(&rwlock), 0);
}

CONFORMANCE(a_reader_passes_a_waiting_writer_by_default)
{
    for (int kind = PTHREAD_RWLOCK_PREFER_READER_NP; kind <= PTHREAD_RWLOCK_PREFER_WRITER_NP;
         kind++) {
        make_rwlock(kind);
        pthread_rwlock_rdlock(&rwlock);

        pthread_t writer = start(wait_to_write, NULL);
        usleep(1000);
        CU_ASSERT_EQUAL(finish(start(wait_to_read, NULL)), 0);
        pthread_rwlock_unlock(&rwlock);
        CU_ASSERT_EQUAL(finish(writer), 0);
    }
}

CONFORMANCE(a_waiting_writer_holds_readers_back_on_request)
{
    rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    pthread_rwlock_rdlock(&rwlock);

    pthread_t writer = start(wait_to_write, NULL);
    while (try_to_read(NULL) == NULL)
        usleep(100);
    CU_ASSERT_EQUAL(finish(start(read_soon, NULL)), ETIMEDOUT);
    pthread_rwlock_unlock(&rwlock);
    CU_ASSERT_EQUAL(finish(writer), 0);
}

CONFORMANCE(a_writer_that_gives_up_lets_readers_in)
{
    make_rwlock(PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_rdlock(&rwlock);

    pthread_t writer = start(write_soon, NULL);
    usleep(300);
    CU_ASSERT_EQUAL(finish(start(wait_to_read, NULL)), 0);
    CU_ASSERT_EQUAL(finish(writer), ETIMEDOUT);
    pthread_rwlock_unlock(&rwlock);
}

enum {
    THREADS = 3,
    ROUNDS = 4
};

static void add_slowly(void)
{
    int seen = total;

    sched_yield();
    total = seen + 1;
}

/* Returns the sum of the results. */
static intptr_t run_together(void *(*run)(void *))
{
    pthread_t threads[THREADS];
    intptr_t sum = 0;

    total = 0;
    for (intptr_t i = 0; i < THREADS; i++)
        threads[i] = start(run, (void *)i);
    for (int i = 0; i < THREADS; i++)
        sum += finish(threads[i]);
    return sum;
}

static void *write_and_read(void *unused)
{
    intptr_t changes = 0;

    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_rwlock_wrlock(&rwlock);
        add_slowly();
        pthread_rwlock_unlock(&rwlock);
        pthread_rwlock_rdlock(&rwlock);

        int seen = total;
        sched_yield();
        changes += total != seen;
        pthread_rwlock_unlock(&rwlock);
    }
    return (void *)changes;
}

CONFORMANCE(each_kind_of_rwlock_guards_its_data)
{
    for (int kind = 0; kind <= PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP; kind++) {
        make_rwlock(kind);
        CU_ASSERT_EQUAL(run_together(write_and_read), 0);
        CU_ASSERT_EQUAL(total, THREADS * ROUNDS);
    }
}

static void *add_under_the_spin_lock(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_spin_lock(&spin);
        add_slowly();
        pthread_spin_unlock(&spin);
    }
    return unused;
}

CONFORMANCE(a_spin_lock_guards_its_data)
{
    CU_ASSERT_EQUAL(pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE), 0);
    CU_ASSERT_EQUAL(pthread_spin_trylock(&spin), 0);
    CU_ASSERT_EQUAL(pthread_spin_trylock(&spin), EBUSY);
    CU_ASSERT_EQUAL(pthread_spin_unlock(&spin), 0);
    run_together(add_under_the_spin_lock);
    CU_ASSERT_EQUAL(total, THREADS * ROUNDS);
    CU_ASSERT_EQUAL(pthread_spin_destroy(&spin), 0);
}

/* Only the barrier keeps two from adding at once. Returns how often it was the serial thread. */
static void *add_in_turn(void *seat)
{
    intptr_t serial = 0;

    for (int round = 0; round < ROUNDS; round++) {
        if (round % THREADS == (intptr_t)seat)
            add_slowly();
        serial += pthread_barrier_wait(&barrier) != 0;
    }
    return (void *)serial;
}

CONFORMANCE(a_barrier_holds_all_until_the_last_comes)
{
    CU_ASSERT_EQUAL(pthread_barrier_init(&barrier, NULL, 0), EINVAL);
    CU_ASSERT_EQUAL(pthread_barrier_init(&barrier, NULL, 1), 0);
    CU_ASSERT_EQUAL(pthread_barrier_wait(&barrier), PTHREAD_BARRIER_SERIAL_THREAD);
    CU_ASSERT_EQUAL(pthread_barrier_destroy(&barrier), 0);
    CU_ASSERT_EQUAL(pthread_barrier_init(&barrier, NULL, THREADS), 0);
    CU_ASSERT_EQUAL(run_together(add_in_turn), ROUNDS);
    CU_ASSERT_EQUAL(total, ROUNDS);
    CU_ASSERT_EQUAL(pthread_barrier_destroy(&barrier), 0);
}

static pthread_rwlock_t early_rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t early_spin;
static pthread_barrier_t early_barrier;

static void use_early_locks(void)
{
    total = pthread_rwlock_wrlock(&early_rwlock) || pthread_rwlock_unlock(&early_rwlock) ||
            pthread_spin_lock(&early_spin) || pthread_spin_unlock(&early_spin) ||
            pthread_barrier_wait(&early_barrier) == 0;
}

__attribute__((constructor)) static void make_early_locks(void)
{
    memset(&early_barrier, 0xff, sizeof early_barrier);
    pthread_barrier_init(&early_barrier, NULL, 1);
    pthread_spin_init(&early_spin, PTHREAD_PROCESS_PRIVATE);
    use_early_locks();
}

CONFORMANCE(locks_that_were_used_before_main_still_work)
{
    use_early_locks();
    CU_ASSERT_EQUAL(total, 0);
}

CONFORMANCE(the_clock_forms_of_mutexes_and_semaphores_time_out)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    sem_t semaphore;

    CU_ASSERT_EQUAL(pthread_mutex_clocklock(&mutex, CLOCK_BOOTTIME, SOON(CLOCK_BOOTTIME)), EINVAL);
    CU_ASSERT_EQUAL(pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &(struct timespec){0, -1}), 0);
    CU_ASSERT_EQUAL(pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, SOON(CLOCK_MONOTONIC)),
                    ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    sem_init(&semaphore, 0, 1);
    ASSERT_FAILS(sem_clockwait(&semaphore, CLOCK_BOOTTIME, SOON(CLOCK_BOOTTIME)), EINVAL);
    CU_ASSERT_EQUAL(sem_clockwait(&semaphore, CLOCK_MONOTONIC, SOON(CLOCK_MONOTONIC)), 0);
    ASSERT_FAILS(sem_clockwait(&semaphore, CLOCK_MONOTONIC, SOON(CLOCK_MONOTONIC)), ETIMEDOUT);
}

SUITE(TEST(readers_share_and_keep_writers_out), TEST(a_writer_keeps_everyone_out),
      TEST(a_reader_passes_a_waiting_writer_by_default),
      TEST(a_waiting_writer_holds_readers_back_on_request),
      TEST(a_writer_that_gives_up_lets_readers_in), TEST(each_kind_of_rwlock_guards_its_data),
      TEST(a_spin_lock_guards_its_data), TEST(a_barrier_holds_all_until_the_last_comes),
      TEST(locks_that_were_used_before_main_still_work),
      TEST(the_clock_forms_of_mutexes_and_semaphores_time_out))
