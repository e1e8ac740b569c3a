#include "conformance.h"

#include <malloc.h>

static void *exit_with(void *result)
{
    errno = EDOM;
    pthread_exit(result);
}

static void *join_self(void *unused)
{
    (void)unused;
    return (void *)(intptr_t)pthread_join(pthread_self(), NULL);
}

static void *get_tid(void *unused)
{
    (void)unused;
    return (void *)(intptr_t)gettid();
}

CONFORMANCE(threads_have_their_own_results_ids_and_errno)
{
    pthread_t thread = start(exit_with, (void *)7);

    CU_ASSERT(thread > 1 && !pthread_equal(thread, pthread_self()));
    CU_ASSERT_EQUAL(finish(thread), 7);
    CU_ASSERT_NOT_EQUAL(errno, EDOM);
    CU_ASSERT_EQUAL(finish(start(join_self, NULL)), EDEADLK);
    CU_ASSERT_EQUAL(gettid(), getpid());
    CU_ASSERT_NOT_EQUAL(finish(start(get_tid, NULL)), gettid());
}

static void *take(void *semaphore)
{
    return (void *)(intptr_t)sem_wait(semaphore);
}

CONFORMANCE(a_thread_has_a_name_and_a_stack)
{
    char name[16];
    sem_t go;
    pthread_attr_t attributes;
    void *low;
    size_t bytes;

    sem_init(&go, 0, 0);
    pthread_t thread = start(take, &go);
    CU_ASSERT_EQUAL(pthread_setname_np(thread, "sixteen letters!"), ERANGE);
    CU_ASSERT_EQUAL(pthread_setname_np(thread, "sampler"), 0);
    CU_ASSERT_EQUAL(pthread_getname_np(thread, name, sizeof name), 0);
    CU_ASSERT_STRING_EQUAL(name, "sampler");
    CU_ASSERT_EQUAL(pthread_getattr_np(thread, &attributes), 0);
    CU_ASSERT(pthread_attr_getstack(&attributes, &low, &bytes) == 0 && low && bytes >= 16384);
    CU_ASSERT_EQUAL(pthread_attr_destroy(&attributes), 0);
    sem_post(&go);
    CU_ASSERT_EQUAL(finish(thread), 0);
}

static pthread_key_t key;

/* Sets the value again the first time, which asks for another round. */
static void count_down(void *counter)
{
    if (--*(int *)counter == 1)
        pthread_setspecific(key, counter);
}

static void *swap_value(void *value)
{
    void *old = pthread_getspecific(key);

    pthread_setspecific(key, value);
    return old;
}

CONFORMANCE(keys_are_per_thread_and_have_destructors)
{
    int mine = 9, theirs = 2;

    CU_ASSERT_EQUAL(pthread_key_create(&key, count_down), 0);
    pthread_setspecific(key, &mine);
    CU_ASSERT_EQUAL(finish(start(swap_value, &theirs)), 0);
    CU_ASSERT_EQUAL(theirs, 0);
    CU_ASSERT_PTR_EQUAL(pthread_getspecific(key), &mine);
    CU_ASSERT_EQUAL(pthread_key_delete(key), 0);
    CU_ASSERT_EQUAL(pthread_key_delete(key), EINVAL);
}

static int initialised;

static void initialise_slowly(void)
{
    usleep(100);
    initialised++;
}

static void *initialise_once(void *control)
{
    pthread_once(control, initialise_slowly);
    return (void *)(intptr_t)initialised;
}

CONFORMANCE(once_runs_once_and_holds_the_others_back)
{
    pthread_once_t control = PTHREAD_ONCE_INIT;

    initialised = 0;
    pthread_t a = start(initialise_once, &control), b = start(initialise_once, &control);
    CU_ASSERT_EQUAL(finish(a), 1);
    CU_ASSERT_EQUAL(finish(b), 1);
}

static void *try_lock(void *mutex)
{
    return (void *)(intptr_t)pthread_mutex_trylock(mutex);
}

static void *unlock(void *mutex)
{
    return (void *)(intptr_t)pthread_mutex_unlock(mutex);
}

static void *lock_for_a_while(void *mutex)
{
    struct timespec deadline = in_a_millisecond(CLOCK_REALTIME);

    return (void *)(intptr_t)pthread_mutex_timedlock(mutex, &deadline);
}

CONFORMANCE(a_recursive_mutex_counts)
{
    pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

    CU_ASSERT_EQUAL(pthread_mutex_lock(&mutex), 0);
    CU_ASSERT_EQUAL(pthread_mutex_trylock(&mutex), 0);
    CU_ASSERT_EQUAL(pthread_mutex_unlock(&mutex), 0);
    CU_ASSERT_EQUAL(finish(start(try_lock, &mutex)), EBUSY);
    CU_ASSERT_EQUAL(finish(start(lock_for_a_while, &mutex)), ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_mutex_unlock(&mutex), 0);
    CU_ASSERT_EQUAL(pthread_mutex_unlock(&mutex), EPERM);
    CU_ASSERT_EQUAL(pthread_mutex_destroy(&mutex), 0);
}

CONFORMANCE(an_error_checking_mutex_checks)
{
    pthread_mutexattr_t attributes;
    pthread_mutex_t mutexes[2] = {PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&mutexes[1], &attributes);
    for (int i = 0; i < 2; i++) {
        CU_ASSERT_EQUAL(pthread_cond_wait(&condition, &mutexes[i]), EPERM);
        CU_ASSERT_EQUAL(pthread_mutex_lock(&mutexes[i]), 0);
        CU_ASSERT_EQUAL(pthread_mutex_lock(&mutexes[i]), EDEADLK);
        CU_ASSERT_EQUAL(finish(start(unlock, &mutexes[i])), EPERM);
        CU_ASSERT_EQUAL(pthread_mutex_unlock(&mutexes[i]), 0);
    }
}

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;
static intptr_t turn;

static void *take_turns(void *seat)
{
    for (int round = 0; round < 5; round++) {
        pthread_mutex_lock(&turn_lock);
        while (turn % 3 != (intptr_t)seat)
            pthread_cond_wait(&turn_changed, &turn_lock);
        intptr_t seen = turn;
        pthread_cond_broadcast(&turn_changed);
        sched_yield();
        turn = seen + 1;
        pthread_mutex_unlock(&turn_lock);
    }
    return NULL;
}

CONFORMANCE(a_condition_variable_passes_the_turn)
{
    pthread_t threads[3];

    turn = 0;
    for (intptr_t seat = 2; seat >= 0; seat--)
        threads[seat] = start(take_turns, (void *)seat);
    for (int seat = 0; seat < 3; seat++)
        finish(threads[seat]);
    CU_ASSERT_EQUAL(turn, 15);
}

CONFORMANCE(a_timed_wait_ends_by_its_own_clock_with_the_mutex_held)
{
    pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    struct timespec deadline = in_a_millisecond(CLOCK_MONOTONIC);

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition, &attributes);
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &deadline) != ETIMEDOUT)
        continue;
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) >= deadline.tv_sec * 1000000000 + deadline.tv_nsec);
    CU_ASSERT_EQUAL(pthread_cond_clockwait(&condition, &mutex, CLOCK_REALTIME, &deadline),
                    ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_cond_clockwait(&condition, &mutex, CLOCK_BOOTTIME, &deadline), EINVAL);
    deadline.tv_nsec = -1;
    CU_ASSERT_EQUAL(pthread_cond_timedwait(&condition, &mutex, &deadline), EINVAL);
    CU_ASSERT_EQUAL(pthread_mutex_unlock(&mutex), 0);
    CU_ASSERT_EQUAL(pthread_cond_destroy(&condition), 0);
}

CONFORMANCE(a_semaphore_counts)
{
    struct timespec deadline = in_a_millisecond(CLOCK_REALTIME);
    sem_t semaphore;
    int value;

    ASSERT_FAILS(sem_init(&semaphore, 0, 1u << 31), EINVAL);
    sem_init(&semaphore, 0, INT32_MAX);
    ASSERT_FAILS(sem_post(&semaphore), EOVERFLOW);
    sem_destroy(&semaphore);
    sem_init(&semaphore, 0, 1);
    sem_post(&semaphore);
    CU_ASSERT(sem_getvalue(&semaphore, &value) == 0 && value == 2);
    CU_ASSERT_EQUAL(sem_trywait(&semaphore), 0);
    CU_ASSERT_EQUAL(sem_timedwait(&semaphore, &deadline), 0);
    ASSERT_FAILS(sem_trywait(&semaphore), EAGAIN);
    ASSERT_FAILS(sem_timedwait(&semaphore, &deadline), ETIMEDOUT);
    CU_ASSERT_EQUAL(sem_destroy(&semaphore), 0);
}

CONFORMANCE(the_allocator_keeps_contents_and_alignment)
{
    char *zeros = calloc(3, 5), *text = strdup("profile"), *part = strndup("profile", 4);
    void *aligned = aligned_alloc(256, 256), *page = NULL;

    text = reallocarray(text, 100, 100);
    CU_ASSERT(zeros && zeros[14] == 0);
    CU_ASSERT(text && strcmp(text, "profile") == 0);
    CU_ASSERT(part && strcmp(part, "prof") == 0);
    CU_ASSERT_EQUAL(posix_memalign(&page, 4096, 1), 0);
    CU_ASSERT_EQUAL((uintptr_t)aligned % 256 + (uintptr_t)page % 4096, 0);
    free(zeros), free(text), free(part), free(aligned), free(page);
}

CONFORMANCE(the_other_allocators_give_blocks_to_free)
{
    char *text = malloc(4), *formatted = NULL, *folder = getcwd(NULL, 0),
         *root = realpath("/.", NULL);
    void *aligned = memalign(128, 1), *page = valloc(1);

    char *grown = realloc(text ? memcpy(text, "abc", 4) : NULL, 5000);
    text = grown ? grown : text;
    CU_ASSERT(text && strcmp(text, "abc") == 0 && malloc_usable_size(text) >= 5000);
    CU_ASSERT(asprintf(&formatted, "%d", 42) == 2 && strcmp(formatted, "42") == 0);
    CU_ASSERT(folder && *folder == '/' && root && strcmp(root, "/") == 0);
    CU_ASSERT_EQUAL((uintptr_t)aligned % 128 + (uintptr_t)page % 4096, 0);
    free(text), free(formatted), free(folder), free(root), free(aligned), free(page);
}

CONFORMANCE(a_join_can_be_tried_or_timed)
{
    struct timespec deadline = in_a_millisecond(CLOCK_MONOTONIC);
    void *result = NULL;
    sem_t go;

    sem_init(&go, 0, 0);

    pthread_t thread = start(take, &go);
    CU_ASSERT_EQUAL(pthread_tryjoin_np(thread, NULL), EBUSY);
    CU_ASSERT_EQUAL(pthread_timedjoin_np(thread, NULL, &(struct timespec){1, 0}), ETIMEDOUT);
    CU_ASSERT_EQUAL(pthread_clockjoin_np(thread, NULL, CLOCK_BOOTTIME, &deadline), EINVAL);
    CU_ASSERT_EQUAL(pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &deadline), ETIMEDOUT);
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) >= deadline.tv_sec * 1000000000 + deadline.tv_nsec);
    sem_post(&go);
    CU_ASSERT_EQUAL(pthread_timedjoin_np(thread, NULL, &(struct timespec){time(NULL) + 1000, 0}),
                    0);
    thread = start(exit_with, &go);
    while (pthread_tryjoin_np(thread, &result) == EBUSY)
        sched_yield();
    CU_ASSERT_PTR_EQUAL(result, &go);
}

static sem_t may_end, ending;

static void *end_when_told(void *unused)
{
    sem_wait(&may_end);
    sem_post(&ending);
    return unused;
}

CONFORMANCE(a_detached_thread_cannot_be_joined)
{
    pthread_attr_t attributes;
    pthread_t threads[2];

    sem_init(&may_end, 0, 0);
    sem_init(&ending, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    CU_ASSERT_EQUAL(pthread_create(&threads[0], &attributes, end_when_told, NULL), 0);
    CU_ASSERT_EQUAL(pthread_detach(threads[1] = start(end_when_told, NULL)), 0);
    for (int i = 0; i < 2; i++)
        CU_ASSERT(pthread_detach(threads[i]) == EINVAL && pthread_join(threads[i], NULL) == EINVAL);
    for (int i = 0; i < 2; i++)
        sem_post(&may_end);
    for (int i = 0; i < 2; i++)
        sem_wait(&ending);
}

static void *pass_the_turn(void *unused)
{
    pthread_mutex_lock(&turn_lock);
    turn++;
    pthread_cond_signal(&turn_changed);
    pthread_mutex_unlock(&turn_lock);
    return unused;
}

CONFORMANCE(a_signalled_condition_wakes_its_waiter)
{
    turn = 0;
    pthread_mutex_lock(&turn_lock);

    pthread_t thread = start(pass_the_turn, NULL);
    while (turn == 0)
        CU_ASSERT_EQUAL(pthread_cond_wait(&turn_changed, &turn_lock), 0);
    pthread_mutex_unlock(&turn_lock);
    finish(thread);
}

SUITE(TEST(threads_have_their_own_results_ids_and_errno), TEST(a_thread_has_a_name_and_a_stack),
      TEST(keys_are_per_thread_and_have_destructors),
      TEST(once_runs_once_and_holds_the_others_back), TEST(a_recursive_mutex_counts),
      TEST(an_error_checking_mutex_checks), TEST(a_condition_variable_passes_the_turn),
      TEST(a_timed_wait_ends_by_its_own_clock_with_the_mutex_held), TEST(a_semaphore_counts),
      TEST(the_allocator_keeps_contents_and_alignment),
      TEST(the_other_allocators_give_blocks_to_free), TEST(a_join_can_be_tried_or_timed),
      TEST(a_detached_thread_cannot_be_joined), TEST(a_signalled_condition_wakes_its_waiter))
