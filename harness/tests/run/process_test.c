/* What a profiler meets when the program forks, executes, holds libc's locks or steps the clock. A
 * child is another process, so it tells what it has seen through the result. */
#include "adapters/adapters.h"
#include "trial.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define MS UINT64_C(1000000)
#define FORKS "isolates: {app: [{work: 1ms}, {fork: []}]}"
#define EXECUTES "isolates: {app: [{fork: [], then: exec}]}"

static struct profsim_adapter adapter;
static void (*before)(void), (*in_child)(void), (*after)(void);

static int setup(const struct profsim_settings *settings)
{
    int error = sound_adapter.setup(settings) || pthread_atfork(NULL, NULL, in_child);

    if (before)
        before();
    return error;
}

static void teardown(void)
{
    if (after && getppid() == getsid(0)) /* Only the first process has that parent. */
        after();
    sound_adapter.teardown();
}

static const struct profsim_adapter *with(void (*at_setup)(void), void (*after_fork)(void),
                                          void (*at_teardown)(void))
{
    static const char *const counters[] = {"seen", NULL};

    adapter = sound_adapter;
    adapter.claims = PROFSIM_SURVIVES_FORK;
    adapter.counters = counters;
    adapter.setup = setup;
    adapter.teardown = teardown;
    before = at_setup;
    in_child = after_fork;
    after = at_teardown;
    return &adapter;
}

static void see(uint64_t value)
{
    profsim_report_counter("seen", value);
}

/* The sum of what parent and child have seen. No check may fire. */
static uint64_t seen(const char *scenario, const struct profsim_adapter *profiler)
{
    struct run_result result = trial_run(scenario, profiler);
    uint64_t count = counters_find(&result.counters, "seen")->count;

    for (size_t check = 0; check < CHECK_COUNT; check++)
        CU_ASSERT(trial_says(&result.violations[check].message, ""));
    run_result_free(&result);
    return count;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000 * MS + (uint64_t)now.tv_nsec;
}

static void mask(int how, int signal)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(how, &set, NULL);
}

/* ---- fork ---- */

static pid_t parent;
static timer_t timer;

static void arm_and_raise(void)
{
    parent = getpid();
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    alarm(10);
    mask(SIG_BLOCK, SIGUSR1);
    kill(parent, SIGUSR1);
}

static void disarm(void)
{
    timer_delete(timer);
    alarm(0);
}

static void look_around(void)
{
    sigset_t pending, blocked;

    sigpending(&pending);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    see(!sigismember(&pending, SIGUSR1));
    see(sigismember(&blocked, SIGUSR1) == 1);
    see(alarm(0) == 0 && timer_delete(timer) == -1);
    see(read_clock(CLOCK_PROCESS_CPUTIME_ID) + read_clock(CLOCK_THREAD_CPUTIME_ID) == 0);
    see(read_clock(CLOCK_MONOTONIC) == MS);
    see(getppid() == parent && getpid() != parent && gettid() == getpid());
    see(tgkill(getpid(), parent, 0) == -1 && tgkill(getpid(), parent + 1, 0) == -1);
}

static void a_child_keeps_its_mask_and_loses_timers_signals_and_ids(void)
{
    CU_ASSERT_EQUAL(seen(FORKS, with(arm_and_raise, look_around, disarm)), 7);
}

static uint64_t digits;

static void one(void)
{
    digits = digits * 10 + 1;
}

static void two(void)
{
    digits = digits * 10 + 2;
}

static void see_digits(void)
{
    see(digits);
}

static void register_two(void)
{
    pthread_atfork(one, NULL, one);
    pthread_atfork(two, NULL, two);
    pthread_atfork(NULL, NULL, see_digits);
}

static void register_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    digits = 0;
    pthread_once(&once, register_two);
}

static void handlers_nest_and_each_run_registers_its_own(void)
{
    for (int run = 0; run < 2; run++)
        CU_ASSERT_EQUAL(seen(FORKS, with(register_once, NULL, NULL)), 2112);
}

static pthread_t waiter;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void *wait_for_change(void *unused)
{
    pthread_mutex_lock(&lock);
    pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return unused;
}

static void start_waiter(void)
{
    pthread_create(&waiter, NULL, wait_for_change, NULL);
}

static void join_waiter(void)
{
    pthread_cond_signal(&changed);
    pthread_join(waiter, NULL);
}

static void signal_waiter(void)
{
    pthread_kill(waiter, SIGPROF);
}

static void destroy_condition(void)
{
    pthread_cond_destroy(&changed);
}

static void the_other_threads_are_gone_but_have_left_their_traces(void)
{
    CU_ASSERT(trial_fires(FORKS, with(start_waiter, NULL, join_waiter), CHECK_MISUSE, ""));
    CU_ASSERT(trial_fires(FORKS, with(start_waiter, join_waiter, join_waiter), CHECK_MISUSE,
                          "in the child of a fork, 'app (child)' called pthread_join"));
    CU_ASSERT(trial_fires(FORKS, with(start_waiter, signal_waiter, join_waiter), CHECK_DEAD_THREAD,
                          "in the child of a fork"));
    CU_ASSERT(trial_fires(FORKS, with(start_waiter, destroy_condition, join_waiter), CHECK_MISUSE,
                          "that a thread waits on"));
    CU_ASSERT(trial_fires(FORKS, with(NULL, start_waiter, NULL), CHECK_THREAD_LEFT,
                          "in the child of a fork"));
}

static void lie(struct profsim_thread *thread)
{
    profsim_report_sample(
        thread, &(struct profsim_sample){&(struct profsim_frame){.name = "other"}, .depth = 1});
}

static void a_child_is_judged_if_the_profiler_claims_to_survive(void)
{
    static const char scenario[] = "isolates: {app: [{fork: [{signal: now}]}]}";

    with(NULL, NULL, NULL);
    adapter.after_signal = lie;
    CU_ASSERT(trial_fires(scenario, &adapter, CHECK_WRONG_SAMPLE, "in the child of a fork"));
    adapter.claims = 0;
    CU_ASSERT(trial_fires(scenario, &adapter, CHECK_WRONG_SAMPLE, ""));
    CU_ASSERT(trial_fires("isolates: {app: [{fork: [{work: 4ms}]}]}", with(NULL, NULL, NULL),
                          CHECK_NEVER_SAMPLED, "in the child of a fork"));
}

/* ---- exec ---- */

static void arm_itimer(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

static void arm_timer(void)
{
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
}

static void block(void)
{
    mask(SIG_BLOCK, SIGPROF);
}

static void ignore(void)
{
    handle_sigprof(SIG_IGN);
}

static void a_new_program_inherits_itimers_the_mask_and_what_is_ignored(void)
{
    CU_ASSERT(trial_fires(EXECUTES, with(NULL, arm_timer, NULL), CHECK_DEFAULT_ACTION, ""));
    CU_ASSERT(trial_fires(EXECUTES, with(NULL, arm_itimer, NULL), CHECK_DEFAULT_ACTION, "SIGPROF"));
    CU_ASSERT(trial_fires(EXECUTES, with(NULL, block, NULL), CHECK_HANDLER_LEFT, "finds SIGPROF"));
    CU_ASSERT(trial_fires(EXECUTES, with(NULL, ignore, NULL), CHECK_HANDLER_LEFT, "finds SIGPROF"));
}

/* ---- Restarts, locks and the clock ---- */

static uint64_t end_ns_under_the_core(const char *scenario)
{
    struct run_result result = trial_run(scenario, &core_adapter);
    uint64_t end_ns = run_failed(&result) ? 0 : result.end_ns;

    run_result_free(&result);
    return end_ns;
}

/* The tick at 1 ms restarts it, and that at 2 ms falls on its last instant. */
static void a_call_restarts_until_it_fits_between_two_ticks(void)
{
    CU_ASSERT_EQUAL(
        end_ns_under_the_core("isolates: {app: [{work: 300us}, {work: 1ms, restarts: true}]}"),
        2 * MS);
    CU_ASSERT(trial_fires("isolates: {app: [{idle: 1001us, restarts: true}]}", &core_adapter,
                          CHECK_LIVELOCK, "takes 1.001ms"));
}

static void (*chore)(void);

static void *do_chore(void *unused)
{
    usleep(100);
    chore();
    see(read_clock(CLOCK_MONOTONIC));
    return unused;
}

static void start_chore(void)
{
    pthread_create(&waiter, NULL, do_chore, NULL);
}

static void join_chore(void)
{
    pthread_join(waiter, NULL);
}

static uint64_t ends_at_ns(void (*work)(void), const char *actions)
{
    char scenario[200];

    chore = work;
    snprintf(scenario, sizeof scenario, "isolates: {app: [%s]}", actions);
    return seen(scenario, with(start_chore, NULL, join_chore));
}

static void allocate(void)
{
    void *volatile block = malloc(1);

    free(block);
}

static void ask_loader(void)
{
    dladdr(&timer, &(Dl_info){0});
}

static void a_profilers_thread_waits_for_the_lock_that_its_call_needs(void)
{
    CU_ASSERT_EQUAL(ends_at_ns(allocate, "{work: 2ms, holds: malloc}"), 2 * MS);
    CU_ASSERT_EQUAL(ends_at_ns(allocate, "{work: 2ms, holds: loader}"), MS / 10);
    CU_ASSERT_EQUAL(ends_at_ns(ask_loader, "{work: 2ms, holds: loader}"), 2 * MS);
    CU_ASSERT_EQUAL(ends_at_ns(ask_loader, "{work: 2ms, holds: malloc}"), MS / 10);
}

static struct timespec real_time_in_5ms(void)
{
    uint64_t ns = read_clock(CLOCK_REALTIME) + 5 * MS;

    return (struct timespec){(time_t)(ns / (1000 * MS)), (long)(ns % (1000 * MS))};
}

static void wait_until_real_time(void)
{
    struct timespec deadline = real_time_in_5ms();

    pthread_mutex_lock(&lock);
    pthread_cond_timedwait(&changed, &lock, &deadline);
    pthread_mutex_unlock(&lock);
}

static void await_timer(int flags, struct timespec value)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    mask(SIG_BLOCK, SIGALRM);
    timer_create(CLOCK_REALTIME,
                 &(struct sigevent){.sigev_notify = SIGEV_THREAD_ID,
                                    .sigev_signo = SIGALRM,
                                    ._sigev_un._tid = gettid()},
                 &timer);
    timer_settime(timer, flags, &(struct itimerspec){.it_value = value}, NULL);
    sigwaitinfo(&set, NULL);
    timer_delete(timer);
}

static void await_real_time(void)
{
    await_timer(TIMER_ABSTIME, real_time_in_5ms());
}

static void await_duration(void)
{
    await_timer(0, (struct timespec){.tv_nsec = 5 * MS});
}

static void only_what_is_set_to_a_reading_follows_a_step(void)
{
    static const char back[] = "{work: 1ms}, {clock: back, by: 2ms}";
    static const char forward[] = "{work: 1ms}, {clock: forward, by: 1s}";

    CU_ASSERT_EQUAL(ends_at_ns(wait_until_real_time, back), 7 * MS + MS / 10);
    CU_ASSERT_EQUAL(ends_at_ns(wait_until_real_time, forward), MS);
    CU_ASSERT_EQUAL(ends_at_ns(await_real_time, back), 7 * MS + MS / 10);
    CU_ASSERT_EQUAL(ends_at_ns(await_real_time, forward), MS);
    CU_ASSERT_EQUAL(ends_at_ns(await_duration, back), 5 * MS + MS / 10);
    CU_ASSERT_EQUAL(ends_at_ns(await_duration, forward), 5 * MS + MS / 10);
}

SUITE(TEST(a_child_keeps_its_mask_and_loses_timers_signals_and_ids),
      TEST(handlers_nest_and_each_run_registers_its_own),
      TEST(the_other_threads_are_gone_but_have_left_their_traces),
      TEST(a_child_is_judged_if_the_profiler_claims_to_survive),
      TEST(a_new_program_inherits_itimers_the_mask_and_what_is_ignored),
      TEST(a_call_restarts_until_it_fits_between_two_ticks),
      TEST(a_profilers_thread_waits_for_the_lock_that_its_call_needs),
      TEST(only_what_is_set_to_a_reading_follows_a_step))
