/* A sanitizer, where the build has one, must report each faulty guest and no correct one. Each runs
 * in a child, and without a sanitizer the child must simply succeed. */
#include "../../os/sanitizers.h"
#include "rig.h"
#include "suite.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

/* Every build's guests are instrumented, but only one has ThreadSanitizer itself. */
void *__tsan_get_current_fiber(void) __attribute__((weak));
#define RACE (__tsan_get_current_fiber ? "data race" : NULL)

static char report[1 << 14];

/* A NULL complaint means that there must be none. */
static void assert_verdict(void (*guest)(void), const char *complaint)
{
    FILE *output = tmpfile();
    int status;

    CU_ASSERT_PTR_NOT_NULL_FATAL(output);
    fflush(NULL);
    if (fork() == 0) {
        dup2(fileno(output), STDERR_FILENO);
        rig_run_guest((struct sim_os_config){0}, guest);
        exit(!rig.result.finished);
    }
    wait(&status);
    rewind(output);
    report[fread(report, 1, sizeof report - 1, output)] = 0;
    fclose(output);
    CU_ASSERT(complaint ? status != 0 && strstr(report, complaint) : status == 0 && !*report);
}

static volatile long message; /* a whole word, since ThreadSanitizer remembers few uses of each */
static atomic_bool published;
static bool relaxed;

static void *publish(void *unused)
{
    pthread_setname_np(pthread_self(), "publisher");
    message = 1;
    if (relaxed)
        atomic_store_explicit(&published, true, memory_order_relaxed);
    else
        atomic_store_explicit(&published, true, memory_order_release);
    return unused;
}

static void receive(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, publish, NULL);
    while (!atomic_load_explicit(&published, memory_order_acquire))
        usleep(1);
    message++;
    pthread_join(thread, NULL);
}

static void a_relaxed_store_is_a_race_and_a_release_is_not(void)
{
    const char *complaint = RACE;

    relaxed = false;
    assert_verdict(receive, NULL);
    relaxed = true;
    assert_verdict(receive, complaint);
    CU_ASSERT(!complaint || strstr(report, "'publisher'"));
}

static void use_message(int signal)
{
    message += signal;
}

static void *write_and_signal(void *target)
{
    message = 1;
    pthread_kill(*(pthread_t *)target, SIGPROF);
    return NULL;
}

static void take_message_by_signal(void)
{
    pthread_t self = pthread_self(), thread;

    signal(SIGPROF, use_message);
    pthread_create(&thread, NULL, write_and_signal, &self);
    pthread_join(thread, NULL);
}

static void sending_a_signal_orders_nothing(void)
{
    assert_verdict(take_message_by_signal, RACE);
}

static int mixed;

static void *add_atomically(void *unused)
{
    __atomic_fetch_add(&mixed, 1, __ATOMIC_RELAXED);
    return unused;
}
static const int line_of_the_addition = __LINE__ - 3;

static void mix_plain_and_atomic(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, add_atomically, NULL);
    mixed = 1;
    pthread_join(thread, NULL);
}

static void a_report_has_the_line_of_an_atomic_operation(void)
{
    const char *complaint = RACE;
    char place[64];

    assert_verdict(mix_plain_and_atomic, complaint);
    snprintf(place, sizeof place, "sanitizer_test.c:%d", line_of_the_addition);
    if (complaint) {
        const char *summary = strstr(report, "SUMMARY");

        CU_ASSERT(summary && strstr(summary, place));
    }
}

static void *use_stack_and_heap(void *unused)
{
    char local[64], *volatile escaped = local, *volatile block = malloc(64);

    escaped[0] = block[0] = 1;
    free(block);
    return unused;
}

static void start_unrelated_threads(void)
{
    for (int i = 0; i < 5; i++) {
        pthread_t thread;

        pthread_create(&thread, NULL, use_stack_and_heap, NULL);
        pthread_detach(thread);
        usleep(1);
    }
}

static void reused_stacks_and_blocks_are_no_race(void)
{
    assert_verdict(start_unrelated_threads, NULL);
}

static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;

static void *write_as_a_reader(void *unused)
{
    pthread_rwlock_rdlock(&rwlock);
    message++;
    pthread_rwlock_unlock(&rwlock);
    return unused;
}

static void write_as_two_readers(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, write_as_a_reader, NULL);
    write_as_a_reader(NULL);
    pthread_join(thread, NULL);
}

static void a_read_lock_orders_nothing_between_readers(void)
{
    assert_verdict(write_as_two_readers, RACE);
}

static int slot_from_sp;

static void read_stack(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    message = ((int *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP])[slot_from_sp];
}

static void sample_self(void)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = read_stack, .sa_flags = SA_SIGINFO},
              NULL);
    raise(SIGPROF);
}

/* As the command does. */
__attribute__((visibility("default"))) void __asan_on_error(void);
void __asan_on_error(void)
{
    sim_os_show_real_callers();
}

static void the_stack_below_the_red_zone_is_poisoned_in_a_handler(void)
{
    const char *complaint = NULL;

    SIM_IF_ASAN(complaint = "use-after-poison";)
    slot_from_sp = -SIM_RED_ZONE_BYTES / (int)sizeof(int);
    assert_verdict(sample_self, NULL);
    slot_from_sp--;
    assert_verdict(sample_self, complaint);
    CU_ASSERT(!complaint || strstr(report, "in sample_self")); /* what the signal interrupted */
}

SUITE(TEST(a_relaxed_store_is_a_race_and_a_release_is_not), TEST(sending_a_signal_orders_nothing),
      TEST(a_read_lock_orders_nothing_between_readers), TEST(reused_stacks_and_blocks_are_no_race),
      TEST(a_report_has_the_line_of_an_atomic_operation),
      TEST(the_stack_below_the_red_zone_is_poisoned_in_a_handler))
