#include "conformance.h"

#include <threads.h>

static mtx_t mutex;
static cnd_t condition;
static tss_t key;
static once_flag once;
static int count;

static int run_to_end(thrd_start_t run, void *argument)
{
    thrd_t thread;
    int result = 0;

    CU_ASSERT_EQUAL(thrd_create(&thread, run, argument), thrd_success);
    CU_ASSERT_EQUAL(thrd_join(thread, &result), thrd_success);
    return result;
}

static int differ_from(void *thread)
{
    return thrd_equal(thrd_current(), *(thrd_t *)thread) ? 0 : -5;
}

static int leave(void *unused)
{
    (void)unused;
    thrd_yield();
    thrd_exit(-7);
}

CONFORMANCE(a_thread_returns_an_int)
{
    CU_ASSERT_EQUAL(run_to_end(differ_from, &(thrd_t){thrd_current()}), -5);
    CU_ASSERT_EQUAL(run_to_end(leave, NULL), -7);
}

CONFORMANCE(a_sleep_lasts)
{
    int64_t began_ns = read_ns(CLOCK_MONOTONIC);

    CU_ASSERT_EQUAL(thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL), 0);
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) - began_ns >= 1000000);
    CU_ASSERT_EQUAL(thrd_sleep(&(struct timespec){.tv_nsec = -1}, NULL), -2);
}

static int try_lock(void *unused)
{
    (void)unused;
    return mtx_trylock(&mutex);
}

static int lock_by(void *deadline)
{
    return mtx_timedlock(&mutex, deadline);
}

CONFORMANCE(a_mutex_is_of_the_type_asked_for)
{
    struct timespec deadline = in_a_millisecond(CLOCK_REALTIME);

    CU_ASSERT_EQUAL(mtx_init(&mutex, mtx_plain), thrd_success);
    CU_ASSERT_EQUAL(mtx_lock(&mutex), thrd_success);
    CU_ASSERT_EQUAL(mtx_trylock(&mutex), thrd_busy);
    CU_ASSERT_EQUAL(mtx_unlock(&mutex), thrd_success);
    mtx_destroy(&mutex);
    CU_ASSERT_EQUAL(mtx_init(&mutex, mtx_timed | mtx_recursive), thrd_success);
    CU_ASSERT(mtx_lock(&mutex) == thrd_success && mtx_trylock(&mutex) == thrd_success);
    CU_ASSERT_EQUAL(mtx_unlock(&mutex), thrd_success);
    CU_ASSERT_EQUAL(run_to_end(try_lock, NULL), thrd_busy);
    CU_ASSERT_EQUAL(run_to_end(lock_by, &deadline), thrd_timedout);
    CU_ASSERT_EQUAL(mtx_unlock(&mutex), thrd_success);
    CU_ASSERT_EQUAL(mtx_unlock(&mutex), thrd_error);
    mtx_destroy(&mutex);
}

static int answer(void *unused)
{
    (void)unused;
    mtx_lock(&mutex);
    count = 1;
    cnd_signal(&condition);
    while (count != 2)
        cnd_wait(&condition, &mutex);
    return mtx_unlock(&mutex);
}

CONFORMANCE(a_condition_wakes_or_times_out)
{
    struct timespec deadline = in_a_millisecond(CLOCK_REALTIME);
    thrd_t thread;
    int status;

    count = 0;
    mtx_init(&mutex, mtx_plain);
    CU_ASSERT_EQUAL(cnd_init(&condition), thrd_success);
    mtx_lock(&mutex);
    while ((status = cnd_timedwait(&condition, &mutex, &deadline)) == thrd_success)
        continue;
    CU_ASSERT_EQUAL(status, thrd_timedout);
    thrd_create(&thread, answer, NULL);
    while (count != 1)
        CU_ASSERT_EQUAL(cnd_wait(&condition, &mutex), thrd_success);
    count = 2;
    CU_ASSERT_EQUAL(cnd_broadcast(&condition), thrd_success);
    mtx_unlock(&mutex);
    CU_ASSERT_EQUAL(thrd_join(thread, NULL), thrd_success);
    cnd_destroy(&condition);
    mtx_destroy(&mutex);
}

static void add_one(void)
{
    count++;
}

static void post(void *semaphore)
{
    sem_post(semaphore);
}

static int keep(void *semaphore)
{
    call_once(&once, add_one);
    return tss_get(key) ? -1 : tss_set(key, semaphore);
}

CONFORMANCE(a_detached_thread_destroys_its_own_value)
{
    static sem_t destroyed;
    thrd_t thread;

    count = 0;
    once = (once_flag)ONCE_FLAG_INIT;
    sem_init(&destroyed, 0, 0);
    CU_ASSERT_EQUAL(tss_create(&key, post), thrd_success);
    CU_ASSERT_EQUAL(tss_set(key, &count), thrd_success);
    thrd_create(&thread, keep, &destroyed);
    CU_ASSERT_EQUAL(thrd_detach(thread), thrd_success);
    call_once(&once, add_one);
    CU_ASSERT_EQUAL(sem_wait(&destroyed), 0);
    CU_ASSERT(count == 1 && tss_get(key) == &count);
    tss_delete(key);
}

SUITE(TEST(a_thread_returns_an_int), TEST(a_sleep_lasts), TEST(a_mutex_is_of_the_type_asked_for),
      TEST(a_condition_wakes_or_times_out), TEST(a_detached_thread_destroys_its_own_value))
