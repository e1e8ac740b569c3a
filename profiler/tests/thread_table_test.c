/* The table of threads, filled by one thread that the linker lets pose as any other. */
#include "suite.h"

#include "thread_table.h"

#include <pthread.h>

static uintptr_t tokens[PROF_THREADS_MAX + 1];
static pthread_t pose; /* or 0 */

pthread_t __real_pthread_self(void);
pthread_t __wrap_pthread_self(void);
pthread_t __wrap_pthread_self(void)
{
    return pose ? pose : __real_pthread_self();
}

/* The table never looks inside a thread. */
static struct prof_thread *thread_of(size_t index)
{
    return (struct prof_thread *)&tokens[index];
}

/* Real ones are a stack apart too. */
static void pose_as(size_t index)
{
    pose = (pthread_t)(index + 1) << 23;
}

static void add_every(size_t stride)
{
    for (size_t i = 0; i < PROF_THREADS_MAX; i += stride) {
        pose_as(i);
        CU_ASSERT_EQUAL(prof_thread_table_add(thread_of(i)), PROF_OK);
    }
}

static void remove_every(size_t stride)
{
    for (size_t i = 0; i < PROF_THREADS_MAX; i += stride) {
        pose_as(i);
        prof_thread_table_remove();
    }
    pose = 0;
}

static size_t count_found(void)
{
    size_t count = 0;

    for (size_t i = 0; i <= PROF_THREADS_MAX; i++) {
        pose_as(i);
        struct prof_thread *found = prof_thread_table_find();

        CU_ASSERT(!found || found == thread_of(i));
        count += found != NULL;
    }
    pose = 0;
    return count;
}

/* The table is then half full, so many keys collide. */
static void a_thread_is_found_beyond_those_that_left(void)
{
    add_every(1);
    CU_ASSERT_EQUAL(count_found(), PROF_THREADS_MAX);
    remove_every(2);
    CU_ASSERT_EQUAL(count_found(), PROF_THREADS_MAX / 2);
    add_every(2);
    CU_ASSERT_EQUAL(count_found(), PROF_THREADS_MAX);
    remove_every(1);
    CU_ASSERT_EQUAL(count_found(), 0);
}

static void a_full_table_refuses_until_one_leaves(void)
{
    add_every(1);
    pose_as(PROF_THREADS_MAX);
    CU_ASSERT_EQUAL(prof_thread_table_add(thread_of(PROF_THREADS_MAX)), PROF_TOO_MANY);
    CU_ASSERT_PTR_NULL(prof_thread_table_find());
    pose_as(0);
    CU_ASSERT_EQUAL(prof_thread_table_add(thread_of(0)), PROF_INVALID);
    prof_thread_table_remove();
    pose_as(PROF_THREADS_MAX);
    CU_ASSERT_EQUAL(prof_thread_table_add(thread_of(PROF_THREADS_MAX)), PROF_OK);
    CU_ASSERT_PTR_EQUAL(prof_thread_table_find(), thread_of(PROF_THREADS_MAX));
    prof_thread_table_remove();
    remove_every(1);
}

SUITE(TEST(a_thread_is_found_beyond_those_that_left), TEST(a_full_table_refuses_until_one_leaves))
