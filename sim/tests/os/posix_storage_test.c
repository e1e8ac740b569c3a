/* What each thread has of its own: thread-local variables, errno and the values of keys. */
#include "conformance.h"

#include <ctype.h>
#include <stdio.h>

static _Thread_local int initialised = 7, zeroed;
static sem_t begun, may_end;

static void *use_variables(void *addresses)
{
    CU_ASSERT(initialised == 7 && zeroed == 0);
    CU_ASSERT(isalpha('a') && toupper('a') == 'A');
    initialised = zeroed = gettid();
    *(int **)addresses = &zeroed;
    sem_post(&begun);
    sem_wait(&may_end);
    CU_ASSERT(initialised == gettid() && zeroed == gettid());
    return NULL;
}

CONFORMANCE(variables_start_afresh_at_addresses_of_their_own)
{
    sem_init(&begun, 0, 0);
    sem_init(&may_end, 0, 0);
    zeroed = 1;
    for (int round = 0; round < 2; round++) {
        int *first_at, *second_at;
        pthread_t first = start(use_variables, &first_at),
                  second = start(use_variables, &second_at);

        sem_wait(&begun);
        sem_wait(&begun);
        CU_ASSERT(first_at != second_at && first_at != &zeroed && *first_at != *second_at);
        sem_post(&may_end);
        sem_post(&may_end);
        finish(first);
        finish(second);
    }
    CU_ASSERT_EQUAL(zeroed, 1);
}

static void *fail_in_libc(void *unused)
{
    (void)unused;
    errno = 0;
    CU_ASSERT(strtol("99999999999999999999", NULL, 10) > 0);
    sched_yield();
    return (void *)(intptr_t)errno;
}

CONFORMANCE(there_is_one_errno_for_real_calls_and_stand_ins)
{
    char text[64];
    pthread_t thread = start(fail_in_libc, NULL);

    ASSERT_FAILS(fsync(-1), EBADF);
    CU_ASSERT_EQUAL(finish(thread), ERANGE);
    CU_ASSERT_EQUAL(errno, EBADF);
    ASSERT_FAILS(nanosleep(&(struct timespec){.tv_nsec = -1}, NULL), EINVAL);
    snprintf(text, sizeof text, "%m");
    CU_ASSERT_STRING_EQUAL(text, "Invalid argument");
}

static pthread_key_t early_key;

static void count(void *counter)
{
    ++*(int *)counter;
}

__attribute__((constructor)) static void make_key(void)
{
    pthread_key_create(&early_key, count);
    pthread_setspecific(early_key, &early_key);
}

static void *use_key(void *counter)
{
    CU_ASSERT_PTR_NULL(pthread_getspecific(early_key));
    pthread_setspecific(early_key, counter);
    return NULL;
}

CONFORMANCE(a_key_from_before_the_run_has_a_value_for_each_thread_and_its_destructor)
{
    int destroyed = 0;

    finish(start(use_key, &destroyed));
    finish(start(use_key, &destroyed));
    CU_ASSERT_EQUAL(destroyed, 2);
    CU_ASSERT_PTR_EQUAL(pthread_getspecific(early_key), &early_key);
}

static void *print_under_lock(void *stream)
{
    flockfile(stream);
    sched_yield();
    fputc('x', stream);
    funlockfile(stream);
    return NULL;
}

CONFORMANCE(a_thread_may_lose_the_cpu_with_a_stream_locked)
{
    char text[4] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    pthread_t thread = start(print_under_lock, stream);

    print_under_lock(stream);
    finish(thread);
    CU_ASSERT_EQUAL(ftrylockfile(stream), 0);
    funlockfile(stream);
    fclose(stream);
    CU_ASSERT_STRING_EQUAL(text, "xx");
}

SUITE(TEST(variables_start_afresh_at_addresses_of_their_own),
      TEST(there_is_one_errno_for_real_calls_and_stand_ins),
      TEST(a_key_from_before_the_run_has_a_value_for_each_thread_and_its_destructor),
      TEST(a_thread_may_lose_the_cpu_with_a_stream_locked))
