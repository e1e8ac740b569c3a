/* What a guest asks for, is refused, and leaves behind; and what a run leaves to the next. */
#include "rig.h"
#include "suite.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static const struct sim_os_config plain;
static void *volatile blocks[3];

static void *rest(void *seconds)
{
    sleep((unsigned)(uintptr_t)seconds);
    return NULL;
}

static void leave_threads(void)
{
    pthread_t unjoined, asleep, detached;

    pthread_create(&unjoined, NULL, rest, NULL);
    pthread_create(&asleep, NULL, rest, (void *)5);
    pthread_create(&detached, NULL, rest, NULL);
    CU_ASSERT_EQUAL(pthread_detach(detached), 0);
    CU_ASSERT_EQUAL(pthread_detach(asleep), 0);
}

static void ready_threads_finish_after_main_and_the_rest_are_counted(void)
{
    rig_run_guest(plain, leave_threads);
    CU_ASSERT(rig.result.finished && rig.result.end_ns == 0);
    CU_ASSERT(rig.result.threads_left == 2 && rig.counts[SIM_THREAD_ENDED] == 3);
}

static void leave_timers_and_a_handler(void)
{
    timer_t kept, deleted;

    rig_handle(NULL);
    GUEST(timer_create(CLOCK_MONOTONIC, NULL, &kept); timer_create(CLOCK_MONOTONIC, NULL, &deleted);
          timer_delete(deleted);
          setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {1, 0}}, NULL));
}

static void restore_the_actions(void)
{
    rig_handle(NULL);
    GUEST(signal(SIGPROF, SIG_DFL); signal(SIGALRM, SIG_IGN));
}

static void timers_and_handlers_are_counted(void)
{
    rig_run(plain, leave_timers_and_a_handler);
    CU_ASSERT(rig.result.timers_left == 2 && rig.result.signal_left == SIGPROF);
    rig_run(plain, restore_the_actions);
    CU_ASSERT(rig.result.timers_left == 0 && rig.result.signal_left == 0);
}

static const void *calloc_site;

static size_t note_calloc(void *data, const struct sim_choice *choice)
{
    (void)data;
    if (strcmp(choice->what, "calloc") == 0)
        calloc_site = choice->site;
    return 0;
}

static void leak(void)
{
    void *volatile from_host = malloc(1000);

    GUEST(blocks[0] = malloc(100); blocks[1] = calloc(2, 10); blocks[2] = malloc(1);
          blocks[2] = realloc(blocks[2], 3); free(from_host));
    free(blocks[0]);
    blocks[0] = blocks[1] = blocks[2] = NULL;
}

static void blocks_are_counted_whoever_frees_them(void)
{
    rig_run((struct sim_os_config){.choose = note_calloc}, leak);
    CU_ASSERT(rig.result.blocks_left == 2 && rig.result.bytes_left == 23);
    CU_ASSERT(calloc_site && rig.result.block_site == calloc_site);
}

static size_t excess;

/* It uses all that it may, and `excess` bytes more. */
static void *fill_up(void *block)
{
    for (size_t i = malloc_usable_size(block) + excess; i-- > 0;)
        ((volatile char *)block)[i] = 0;
    return block;
}

static void fill_blocks(void)
{
    void *aligned = NULL;

    free(fill_up(malloc(1)));
    free(fill_up(calloc(3, 7)));
    free(fill_up(aligned_alloc(64, 64)));
    CU_ASSERT_EQUAL(posix_memalign(&aligned, 64, 5), 0);
    free(fill_up(aligned));
    blocks[0] = realloc(fill_up(malloc(3)), 9000);
    free(fill_up(realloc(fill_up(blocks[0]), 10)));
}

static void a_write_past_a_block_is_told(void)
{
    excess = 0;
    rig_run_guest(plain, fill_blocks);
    CU_ASSERT_EQUAL(rig.counts[SIM_HEAP_OVERRUN], 0);
    if (sim_has_tool())
        return;
    excess = 1;
    rig_run_guest(plain, fill_blocks);
    CU_ASSERT_EQUAL(rig.counts[SIM_HEAP_OVERRUN], 7);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_HEAP_OVERRUN], "at offset 10 of a block of 10 bytes");
}

static int errors[4];

static void ask_for_four_things(void)
{
    pthread_t thread;
    timer_t timer;

    errors[0] = (blocks[0] = malloc(1)) ? 0 : errno;
    errors[1] = (blocks[1] = realloc(blocks[0], 64)) ? 0 : errno;
    free(blocks[1] ? blocks[1] : blocks[0]);
    if (!(errors[2] = pthread_create(&thread, NULL, rest, NULL)))
        pthread_join(thread, NULL);
    if (!(errors[3] = timer_create(CLOCK_MONOTONIC, NULL, &timer) ? errno : 0))
        timer_delete(timer);
}

static void each_resource_can_be_refused(void)
{
    static const char *const calls[] = {"malloc", "realloc", "pthread_create", "timer_create"};

    for (size_t refused = 0; refused < 4; refused++) {
        rig_run_guest((struct sim_os_config){.refuse_resource = refused + 1}, ask_for_four_things);
        for (size_t i = 0; i < 4; i++)
            CU_ASSERT_EQUAL(errors[i], i != refused ? 0 : i < 2 ? ENOMEM : EAGAIN);
        CU_ASSERT_STRING_EQUAL(rig.texts[SIM_RESOURCE_REFUSED], calls[refused]);
        CU_ASSERT(rig.result.resources == 4 && rig.result.blocks_left == 0);
    }
}

static struct ids {
    pthread_t thread;
    timer_t timer;
    void *memory;
    uintptr_t stack, key;
} ids;

static void note_ids(void)
{
    pthread_key_t key;

    GUEST(pthread_create(&ids.thread, NULL, rest, NULL);
          timer_create(CLOCK_MONOTONIC, NULL, &ids.timer); pthread_key_create(&key, NULL));
    ids.key = key;
    ids.memory = sim_memory_map(1);
    ids.stack = sim_thread_cpu(sim_thread_self())->stack_low;
    CU_ASSERT_PTR_EQUAL(sim_memory_map(1 << 30), (char *)ids.memory + 4096);
    sim_memory_write_watched(ids.memory, 5);
    CU_ASSERT_EQUAL(*(uintptr_t *)ids.memory, 5);
    sim_memory_poison((uintptr_t)ids.memory, 4096);
}

static void ids_and_addresses_repeat_in_every_run(void)
{
    rig_run(plain, note_ids);

    struct ids first = ids;
    rig_run(plain, note_ids);
    CU_ASSERT_EQUAL(memcmp(&first, &ids, sizeof ids), 0);
}

enum {
    MANY = 1500 /* more than are remembered */
};

static uintptr_t lowest_stack;
static uint32_t highest_index;

static void *use_a_timer(void *argument)
{
    timer_t timer;

    timer_create(CLOCK_THREAD_CPUTIME_ID, NULL, &timer);
    timer_delete(timer);
    if (sim_thread_cpu(sim_thread_self())->stack_low < lowest_stack)
        lowest_stack = sim_thread_cpu(sim_thread_self())->stack_low;
    if (sim_thread_index(sim_thread_self()) > highest_index)
        highest_index = sim_thread_index(sim_thread_self());
    return argument;
}

static void churn(void)
{
    for (int i = 0; i < MANY; i++) {
        pthread_t thread;
        pthread_key_t key;

        pthread_key_create(&key, NULL);
        pthread_setspecific(key, &key);
        pthread_create(&thread, NULL, use_a_timer, NULL);
        if (i % 3 == 0)
            pthread_detach(thread);
        sleep(1);
        if (i % 3 == 1)
            pthread_detach(thread);
        if (i % 3 == 2)
            pthread_join(thread, NULL);
        pthread_key_delete(key);
    }
}

static void churn_twice(void)
{
    lowest_stack = UINTPTR_MAX;
    churn();
    churn();

    uintptr_t stack = lowest_stack;
    uint32_t index = highest_index;
    struct mallinfo2 before = mallinfo2();

    churn();
    churn();

    struct mallinfo2 after = mallinfo2();
    CU_ASSERT(lowest_stack == stack && highest_index == index);
    CU_ASSERT(after.uordblks + after.hblkhd < before.uordblks + before.hblkhd + MANY);
}

static void threads_timers_and_keys_that_are_gone_take_no_memory(void)
{
    rig_run_guest(plain, churn_twice);
    CU_ASSERT(rig.result.finished && rig.result.threads_left + rig.result.timers_left == 0);
}

static void use_stale_handles(void)
{
    pthread_t thread;
    timer_t timer;

    pthread_create(&thread, NULL, rest, NULL);
    pthread_join(thread, NULL);
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    timer_delete(timer);
    churn();
    CU_ASSERT_EQUAL(timer_delete(timer), -1);
    CU_ASSERT_EQUAL(pthread_kill(thread, SIGPROF), ESRCH);
    pthread_join(thread, NULL);
}

static void a_thread_that_is_long_gone_is_still_dead(void)
{
    rig_run_guest(plain, use_stale_handles);
    CU_ASSERT_EQUAL(rig.counts[SIM_DEAD_THREAD_SIGNALLED], 1);
    CU_ASSERT(strstr(rig.texts[SIM_MISUSE], "pthread_join on a thread that ended long ago") !=
              NULL);
}

static void *aim_timer_at_self(void *timer)
{
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, ._sigev_un._tid = gettid()};

    pthread_setname_np(pthread_self(), "target");
    timer_create(CLOCK_MONOTONIC, &event, timer);
    return NULL;
}

static int value_seen;

static void note_value(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    value_seen = info->si_value.sival_int;
}

static void outlive_a_target_and_a_timer(void)
{
    static const struct itimerspec soon = {.it_value.tv_nsec = 1};
    struct sigevent event = {.sigev_signo = SIGUSR1, .sigev_value.sival_int = 7};
    timer_t aimed, deleted;
    pthread_t thread;
    sigset_t set;

    pthread_create(&thread, NULL, aim_timer_at_self, &aimed);
    pthread_join(thread, NULL);
    sigfillset(&set);
    sigprocmask(SIG_BLOCK, &set, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = note_value, .sa_flags = SA_SIGINFO},
              NULL);
    timer_create(CLOCK_MONOTONIC, &event, &deleted);
    timer_settime(deleted, 0, &soon, NULL);
    sleep(1);
    timer_delete(deleted);
    churn();
    timer_settime(aimed, 0, &soon, NULL);
    sleep(1);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static void what_a_timer_or_a_signal_names_is_kept(void)
{
    rig_run_guest(plain, outlive_a_target_and_a_timer);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_DEAD_THREAD_SIGNALLED], "target");
    CU_ASSERT_EQUAL(value_seen, 7);
}

SUITE(TEST(threads_timers_and_keys_that_are_gone_take_no_memory),
      TEST(a_thread_that_is_long_gone_is_still_dead), TEST(what_a_timer_or_a_signal_names_is_kept),
      TEST(ready_threads_finish_after_main_and_the_rest_are_counted),
      TEST(timers_and_handlers_are_counted), TEST(blocks_are_counted_whoever_frees_them),
      TEST(a_write_past_a_block_is_told), TEST(each_resource_can_be_refused),
      TEST(ids_and_addresses_repeat_in_every_run))
