/* The core beside a host that has signals, threads and programs of its own, on the real kernel.
 * HOST_ROUNDS says how often each test goes round. Nothing here depends on when ticks fall. */
#include "suite.h"

#include "profcore.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define OFTEN_NS 50000
#define NEVER_NS UINT64_C(3600000000000)

static long rounds = 50;
static struct prof_isolate *isolate;
static struct prof_thread *self;

/* Run once, by the next tick, from inside the core's handler. */
static void (*_Atomic interruption)(void);
static atomic_bool interrupting;

static uint64_t counter(enum prof_counter which)
{
    return prof_counter(isolate, which);
}

static void await_more(enum prof_counter which)
{
    for (uint64_t before = counter(which); counter(which) == before;)
        usleep(20);
}

static void await(sem_t *semaphore)
{
    /* A collector's handler does park its thread so. NOLINTNEXTLINE(bugprone-signal-handler) */
    while (sem_wait(semaphore) != 0)
        continue;
}

static enum prof_supplied supply_frames(void *data, struct prof_own_frames *frames, bool in_handler)
{
    void (*interrupt)(void) = in_handler ? atomic_exchange(&interruption, NULL) : NULL;

    (void)data, (void)frames;
    if (interrupt) {
        interrupting = true;
        interrupt();
        interrupting = false;
    }
    return PROF_SUPPLIED_ALL;
}

static bool attach(struct prof_thread **thread)
{
    struct prof_thread_fields fields = {.supply_frames = supply_frames};

    return prof_thread_attach(isolate, &fields, thread) == PROF_OK;
}

static bool begin(struct prof_options options)
{
    self = NULL;
    return prof_isolate_create(&options, &isolate) == PROF_OK &&
           prof_profile_start(isolate, "p", NULL) == PROF_OK;
}

/* Every tick must be a hit or a loss. */
static void end(void)
{
    struct prof_profile *profile = NULL;

    prof_thread_detach(self);
    CU_ASSERT_FATAL(prof_profile_stop(isolate, "p", &profile) == PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count + prof_profile_info(profile)->lost_count,
                    counter(PROF_SIGNALS) + counter(PROF_WAITED) + counter(PROF_LOST_UNANSWERED));
    prof_profile_free(profile);
    prof_isolate_destroy(isolate);
    signal(SIGPROF, SIG_DFL);
}

/* A cancellation would leave AddressSanitizer's marks on the stack. */
#define MAY_BE_CANCELLED __attribute__((no_sanitize("address")))

MAY_BE_CANCELLED static void tick(pthread_t thread)
{
    pthread_sigqueue(thread, SIGPROF, (union sigval){.sival_ptr = prof_signal_value()});
}

/* A code event waits for every handler that runs, so it would never return from a cut one. */
static void change_code(void)
{
    struct prof_code code = {.start = 0x1000, .size = 1, .function.name = "f"};

    CU_ASSERT_FATAL(!interrupting);
    CU_ASSERT_EQUAL(prof_code_created(isolate, &code), PROF_OK);
    prof_code_freed(isolate, code.start);
}

/* ---- Other handlers ---- */

static sem_t wanted, parked, resumed;
static sigjmp_buf timeout;

static void raise_other(void)
{
    raise(SIGUSR1);
}

static void park(int signal)
{
    (void)signal;
    sem_post(&parked);
    await(&resumed);
}

static void *mutate(void *unused)
{
    struct prof_thread *thread = NULL;

    attach(&thread);
    for (long round = 0; round < rounds; round++) {
        await(&wanted);
        interruption = raise_other;
        tick(pthread_self());
    }
    prof_thread_detach(thread);
    return unused;
}

static void a_collector_may_park_a_thread_by_a_signal(void)
{
    pthread_t mutator;

    signal(SIGUSR1, park);
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}));
    CU_ASSERT_FATAL(pthread_create(&mutator, NULL, mutate, NULL) == 0);
    for (long round = 0; round < rounds; round++) {
        sem_post(&wanted);
        await(&parked);
        change_code();
        sem_post(&resumed);
    }
    pthread_join(mutator, NULL);
    end();
}

static void jump(int signal)
{
    siglongjmp(timeout, signal);
}

static void time_out(void)
{
    if (sigsetjmp(timeout, true) == 0)
        for (interruption = raise_other;;)
            tick(pthread_self());
}

static void a_timeout_may_leave_its_handler_by_a_jump(void)
{
    signal(SIGUSR1, jump);
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
    for (long round = 0; round < rounds; round++) {
        time_out();
        change_code();
    }
    end();
}

/* ---- Threads that end ---- */

static void stay_until_resumed(void)
{
    sem_post(&parked);
    while (sem_trywait(&resumed) != 0)
        sched_yield();
    sched_yield(); /* Any signal that was sent has now come, unless it is blocked. */
}

/* As the C library has it during a call that blocks. */
MAY_BE_CANCELLED static void *wait_to_be_cancelled(void *unused)
{
    struct prof_thread *thread = NULL;

    attach(&thread);
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT */
    interruption = stay_until_resumed;
    tick(pthread_self());
    return unused;
}

static void a_thread_may_be_cancelled_during_a_tick(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}));
    for (long round = 0; round < rounds; round++) {
        pthread_t thread;

        CU_ASSERT_FATAL(pthread_create(&thread, NULL, wait_to_be_cancelled, NULL) == 0);
        await(&parked);
        pthread_cancel(thread);
        sem_post(&resumed);
        pthread_join(thread, NULL);
        change_code();
    }
    end();
}

static void *stop_with_a_cancellation_pending(void *stopped)
{
    pthread_cancel(pthread_self());
    prof_profile_stop(isolate, "p", stopped);
    return NULL;
}

static void a_stop_is_no_cancellation_point(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = NEVER_NS}));
    for (long round = 0; round < rounds; round++) {
        struct prof_profile *stopped = NULL;
        pthread_t thread;

        CU_ASSERT_FATAL(pthread_create(&thread, NULL, stop_with_a_cancellation_pending, &stopped) ==
                        0);
        pthread_join(thread, NULL);
        CU_ASSERT_FATAL(stopped && prof_profile_start(isolate, "p", NULL) == PROF_OK);
        prof_profile_free(stopped);
    }
    end();
}

/* The C library gives it the pthread_t of the last thread that was joined. */
static void *succeed_and_end_attached(void *is_right)
{
    struct prof_thread *thread = NULL;

    tick(pthread_self());
    *(bool *)is_right = prof_last_signal() == PROF_LOST_STRAY && attach(&thread);
    tick(pthread_self());
    return NULL;
}

static void a_thread_may_end_without_detaching(void)
{
    for (int cpu_time = 0; cpu_time < 2; cpu_time++) {
        CU_ASSERT_FATAL(
            begin((struct prof_options){.interval_ns = OFTEN_NS, .cpu_time = cpu_time}));
        for (long round = 0; round < rounds; round++) {
            pthread_t thread;
            bool is_right = false;

            CU_ASSERT_FATAL(pthread_create(&thread, NULL, succeed_and_end_attached, &is_right) ==
                            0);
            pthread_join(thread, NULL);
            CU_ASSERT_FATAL(is_right);
        }
        CU_ASSERT(counter(PROF_RESOLVED) >= (uint64_t)rounds);
        end();
    }
}

static pthread_key_t own_key;

static void detach(void *thread)
{
    prof_thread_detach(thread);
}

static void *leave_detaching_to_a_destructor(void *unused)
{
    struct prof_thread *thread = NULL;

    attach(&thread);
    pthread_setspecific(own_key, thread);
    return unused;
}

/* The core's key is the older, so its destructor runs first. */
static void a_thread_may_still_detach_in_a_destructor(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
    CU_ASSERT_FATAL(pthread_key_create(&own_key, detach) == 0);
    for (long round = 0; round < rounds; round++) {
        pthread_t thread;

        CU_ASSERT_FATAL(pthread_create(&thread, NULL, leave_detaching_to_a_destructor, NULL) == 0);
        pthread_join(thread, NULL);
    }
    pthread_key_delete(own_key);
    end();
}

/* ---- Another user of SIGPROF ---- */

static atomic_long theirs;

static void count(int signal)
{
    (void)signal;
    theirs++;
}

static void count_queued(int signal, siginfo_t *info, void *context)
{
    theirs += signal == SIGPROF && info->si_value.sival_int == 7 && context;
}

/* These signals go to the process, and so never merge with a tick. */
static void the_displaced_handler_gets_its_own_signals_and_no_other(void)
{
    const struct sigaction actions[] = {{.sa_handler = count},
                                        {.sa_sigaction = count_queued, .sa_flags = SA_SIGINFO}};

    for (size_t i = 0; i < 2; i++) {
        theirs = 0;
        sigaction(SIGPROF, &actions[i], NULL);
        CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
        for (long round = 0; round < rounds; round++)
            sigqueue(getpid(), SIGPROF, (union sigval){.sival_int = 7});
        await_more(PROF_SIGNALS);
        prof_thread_detach(self);
        self = NULL;
        CU_ASSERT_EQUAL(theirs, rounds);
        CU_ASSERT_EQUAL(counter(PROF_PASSED_ON), (uint64_t)rounds);
        CU_ASSERT(counter(PROF_SIGNALS) <= counter(PROF_SENT_BY_PROCESSOR));
        end();
    }
}

/* With the default action, one tick would end the test. */
static void the_core_notices_that_it_is_displaced_and_goes_on_afterwards(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
    for (long round = 0; round < rounds; round++) {
        struct sigaction ours;

        prof_exec_begin(); /* No tick is on its way now. */
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = round % 2 ? count : SIG_DFL}, &ours);
        prof_exec_end();
        await_more(PROF_DISPLACED);
        sigaction(SIGPROF, &ours, NULL);
        await_more(PROF_QUEUED);
    }
    end();
}

static void another_signal_leaves_sigprof_alone(void)
{
    struct prof_options options = {.interval_ns = OFTEN_NS, .signal = SIGSEGV};

    CU_ASSERT_EQUAL(prof_isolate_create(&options, &isolate), PROF_INVALID);
    options.signal = SIGKILL;
    CU_ASSERT_EQUAL(prof_isolate_create(&options, &isolate), PROF_INVALID);
    options.signal = (uint8_t)SIGRTMIN;
    for (int cpu_time = 0; cpu_time < 2; cpu_time++) {
        theirs = 0;
        options.cpu_time = cpu_time;
        CU_ASSERT_FATAL(begin(options) && attach(&self));
        CU_ASSERT(signal(SIGPROF, count) == SIG_DFL);
        for (long round = 0; round < rounds; round++)
            raise(SIGPROF);
        while (counter(PROF_QUEUED) == 0)
            continue;
        CU_ASSERT_EQUAL(theirs, rounds);
        CU_ASSERT_EQUAL(counter(PROF_PASSED_ON) + counter(PROF_DISPLACED), 0);
        end();
    }
}

/* ---- Waits ---- */

static void only_an_announced_wait_runs_its_course(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
    CU_ASSERT(poll(NULL, 0, -1) == -1 && errno == EINTR);
    for (long round = 0; round < rounds; round++) {
        prof_wait_begin(self, NULL);

        uint64_t signals = counter(PROF_SIGNALS), waited = counter(PROF_WAITED);

        do {
            CU_ASSERT_FATAL(usleep(OFTEN_NS / 1000) == 0);
        } while (counter(PROF_WAITED) == waited);
        CU_ASSERT_EQUAL(counter(PROF_SIGNALS), signals);
        prof_wait_end(self);
    }
    await_more(PROF_SIGNALS);
    end();
}

/* ---- Other programs ---- */

static int status_of(pid_t child)
{
    int status = -1;

    CU_ASSERT_EQUAL(waitpid(child, &status, 0), child);
    return status;
}

static void exec_while_profiling_spares_the_new_program(void)
{
    for (long round = 0; round < rounds; round++) {
        bool cpu_time = round % 8 == 7;
        pid_t child = fork();

        if (child == 0) {
            if (!begin((struct prof_options){.interval_ns = OFTEN_NS, .cpu_time = cpu_time}) ||
                !attach(&self))
                _exit(1);
            if (!cpu_time)
                await_more(PROF_QUEUED);
            prof_exec_begin();
            execl("/bin/sh", "sh", "-c", "exit 7", NULL);
            _exit(1);
        }
        CU_ASSERT_FATAL(status_of(child) == W_EXITCODE(7, 0));
    }
}

static void a_program_spawned_after_a_stop_has_the_default_action(void)
{
    char name[] = "sh", flag[] = "-c", script[] = "kill -PROF $$";
    char *arguments[] = {name, flag, script, NULL};

    signal(SIGPROF, SIG_DFL);
    for (long round = 0; round < rounds; round++) {
        pid_t child = 0;

        CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS}) && attach(&self));
        prof_thread_detach(self);
        prof_isolate_destroy(isolate);
        prof_exec_begin();
        CU_ASSERT_EQUAL(posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ), 0);
        prof_exec_end();
        CU_ASSERT_FATAL(status_of(child) == W_EXITCODE(0, SIGPROF));
    }
}

static void await_pending(int signal)
{
    sigset_t pending;

    while (sigpending(&pending) == 0 && !sigismember(&pending, signal))
        continue;
}

/* A real-time signal is not sent again while one is unanswered, but a discarded one never will be.
 * The sender is held back from the pair on, so one period later a signal must have gone out. */
static void a_failed_exec_does_not_stall_a_real_time_signal(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    CU_ASSERT_FATAL(
        begin((struct prof_options){.interval_ns = OFTEN_NS, .signal = (uint8_t)SIGRTMIN}) &&
        attach(&self));
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    for (long round = 0; round < rounds; round++) {
        await_pending(SIGRTMIN);
        prof_exec_begin();

        uint64_t sent = counter(PROF_SENT_BY_PROCESSOR), lost = counter(PROF_LOST_UNANSWERED);

        prof_exec_end();
        while (counter(PROF_LOST_UNANSWERED) < lost + 2)
            sched_yield();
        CU_ASSERT_FATAL(counter(PROF_SENT_BY_PROCESSOR) > sent);
    }
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    end();
}

static void fail_an_exec_with_a_cpu_tick_pending(void)
{
    CU_ASSERT_FATAL(begin((struct prof_options){.interval_ns = OFTEN_NS, .cpu_time = true}) &&
                    attach(&self));
    prof_wait_begin(self, NULL);
    await_pending(SIGPROF);
    prof_exec_begin();
    prof_exec_end();
    prof_wait_end(self);
    for (uint64_t goal = counter(PROF_QUEUED) + 2; counter(PROF_QUEUED) < goal;)
        continue;
    end();
}

/* Beside an isolate on the wall clock, the timer's signal is discarded too. */
static void a_failed_exec_leaves_a_cpu_timer_running(void)
{
    struct prof_isolate *other = NULL;

    fail_an_exec_with_a_cpu_tick_pending();
    CU_ASSERT_FATAL(prof_isolate_create(&(struct prof_options){0}, &other) == PROF_OK);
    fail_an_exec_with_a_cpu_tick_pending();
    prof_isolate_destroy(other);
}

__attribute__((constructor)) static void set_up(void)
{
    const char *text = getenv("HOST_ROUNDS");

    if (text)
        rounds = strtol(text, NULL, 10);
    sem_init(&wanted, 0, 0);
    sem_init(&parked, 0, 0);
    sem_init(&resumed, 0, 0);
}

SUITE(TEST(a_collector_may_park_a_thread_by_a_signal),
      TEST(a_timeout_may_leave_its_handler_by_a_jump),
      TEST(a_thread_may_be_cancelled_during_a_tick), TEST(a_thread_may_end_without_detaching),
      TEST(a_thread_may_still_detach_in_a_destructor),
      TEST(the_displaced_handler_gets_its_own_signals_and_no_other),
      TEST(the_core_notices_that_it_is_displaced_and_goes_on_afterwards),
      TEST(another_signal_leaves_sigprof_alone), TEST(only_an_announced_wait_runs_its_course),
      TEST(exec_while_profiling_spares_the_new_program),
      TEST(a_program_spawned_after_a_stop_has_the_default_action),
      TEST(a_failed_exec_does_not_stall_a_real_time_signal), TEST(a_stop_is_no_cancellation_point),
      TEST(a_failed_exec_leaves_a_cpu_timer_running))
