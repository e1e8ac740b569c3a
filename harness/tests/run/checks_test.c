/* Each check fires, and fires alone, on a profiler that is sound but for one bug. */
#include "adapters/adapters.h"
#include "trial.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    SIGNAL_LINE = 3,
    SIGNAL_NS = 2000000,
    END_NS = 3000000
};

static const char scenario[] = "functions: {main: [\n"
                               "  {work: 2ms},\n"
                               "  {signal: now}]}\n"
                               "isolates: {app: [{call: main}, {work: 1ms}]}\n";
static const char no_tick[] = "isolates: {app: []}";

/* ---- Bugs in what is reported of a tick ---- */

static void report_frame(struct profsim_thread *thread, const char *name)
{
    struct profsim_frame frame = {.name = name};

    profsim_report_sample(thread, &(struct profsim_sample){.frames = &frame, .depth = 1});
}

static void tell_truth(struct profsim_thread *thread)
{
    report_frame(thread, "main");
}

static struct profsim_thread *starter;

static void tell_truth_in_handler(void)
{
    tell_truth(starter);
}

static void tell_lie(struct profsim_thread *thread)
{
    report_frame(thread, "other");
}

static void tell_nothing(struct profsim_thread *thread)
{
    (void)thread;
}

static void tell_twice(struct profsim_thread *thread)
{
    tell_truth(thread);
    tell_truth(thread);
}

static void lose_uncounted(struct profsim_thread *thread)
{
    profsim_report_loss(thread, "dropped");
}

/* ---- Bugs that may be committed anywhere ---- */

static void lock(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
}

static void *volatile block;

static void leak(void)
{
    block = malloc(24);
}

static void allocate(void)
{
    leak();
    free(block);
}

static void overrun(void)
{
    leak();
    ((volatile char *)block)[24] = 0;
    free(block);
}

static void read_environment(void)
{
    block = getenv("HOME");
}

static void spoil_errno(void)
{
    errno = EDOM;
}

static void wait_for_ever(void)
{
    sem_t never;

    sem_init(&never, 0, 0);
    sem_wait(&never);
}

static void yield_for_ever(void)
{
    for (;;)
        sched_yield();
}

static void restore_default(void)
{
    handle_sigprof(SIG_DFL);
}

static void ignore_signal(void)
{
    handle_sigprof(SIG_IGN);
}

static void *end_at_once(void *argument)
{
    return argument;
}

static pthread_t start_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, end_at_once, NULL);
    return thread;
}

static void forget_thread(void)
{
    start_thread();
}

static void start_and_join(void)
{
    pthread_join(start_thread(), NULL);
}

/* What the compiler would call before a plain write, had this file the flags for it. */
void __tsan_write8(volatile void *address);

static void *write_block(void *argument)
{
    __tsan_write8(&block);
    return argument;
}

static void write_beside_a_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, write_block, NULL);
    write_block(NULL);
    pthread_join(thread, NULL);
}

static void signal_joined_thread(void)
{
    pthread_t thread = start_thread();

    pthread_join(thread, NULL);
    pthread_kill(thread, SIGPROF);
}

static void forget_handler(void)
{
    struct sigaction action;

    sigaction(SIGPROF, NULL, &action);
    sigaction(SIGUSR1, &action, NULL);
}

static void install_again(int flags, int (*make_mask)(sigset_t *))
{
    struct sigaction action;

    sigaction(SIGPROF, NULL, &action);
    action.sa_flags = flags;
    make_mask(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
}

static void forget_restart(void)
{
    install_again(SA_ONSTACK, sigemptyset);
}

static void forget_altstack(void)
{
    install_again(SA_RESTART, sigemptyset);
}

static void block_every_signal(void)
{
    install_again(SA_RESTART | SA_ONSTACK, sigfillset);
}

static void forget_timer(void)
{
    timer_t timer;

    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer);
}

static void delete_timer_twice(void)
{
    timer_t timer;

    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer);
    timer_delete(timer);
    timer_delete(timer);
}

static void report_unlisted_counter(void)
{
    profsim_report_counter("unlisted", 1);
}

static void unlock_unheld(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_unlock(&mutex);
}

static void call_fork(void)
{
    fork();
}

static void log_unasked(struct profsim_thread *thread)
{
    profsim_report_raw(thread, &(struct profsim_raw_tick){.time_ns = SIGNAL_NS});
    tell_truth(thread);
}

/* ---- Bugs in the profile that is handed over ---- */

static void hand_over(struct profsim_isolate *isolate, const char *name, uint64_t listed_ns)
{
    profsim_report_profile(isolate, &(struct profsim_profile){.end_ns = END_NS});
    profsim_report_node(isolate, &(struct profsim_node){.function.name = name, .hits = 1});
    if (listed_ns)
        profsim_report_listed(isolate, &(struct profsim_listed){listed_ns, .node = 1});
}

static int misplace_hit(struct profsim_isolate *isolate, const char *title)
{
    (void)title;
    hand_over(isolate, "(program)", 0);
    return 0;
}

static int mistime_hit(struct profsim_isolate *isolate, const char *title)
{
    (void)title;
    hand_over(isolate, "main", SIGNAL_NS + 1);
    return 0;
}

/* ---- The faulty profiler ---- */

static void tick_every_ms(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

struct bug {
    enum check check;
    void (*at_start)(void);
    void (*in_handler)(void);
    void (*report)(struct profsim_thread *thread);
    int (*stop)(struct profsim_isolate *isolate, const char *title);
    const char *scenario; /* if not the usual one */
    unsigned claims;
    int start_error;
};

static const struct bug bugs[] = {
    {CHECK_WRONG_SAMPLE, .report = tell_lie},
    {CHECK_LOST_TICK, .report = tell_nothing},
    {CHECK_LOST_TICK, .report = tell_twice},
    {CHECK_LOST_TICK, .report = lose_uncounted},
    {CHECK_IGNORED_SIGNAL, .at_start = ignore_signal},
    /* It reports a sample, and then hands over no profile with it. */
    {CHECK_PROFILE_TOTAL, .report = tell_truth, .claims = PROFSIM_PROFILES},
    {CHECK_PROFILE_TOTAL, .report = tell_truth, .claims = PROFSIM_PROFILES,
     .scenario = "functions: {main: [{repeat: 8, do: [{signal: now}]}]}\n"
                 "isolates: {app: [{start: p, interval: 2ms}, {call: main}]}"},
    {CHECK_PROFILE_TOTAL, .report = tell_truth, .at_start = allocate, .claims = PROFSIM_PROFILES,
     .scenario = "functions: {main: [{signal: now}]}\n"
                 "isolates: {app: [{memory: off}, {start: p}, {call: main}]}"},
    {CHECK_PROFILE_TOTAL, .in_handler = tell_truth_in_handler, .report = tell_nothing,
     .claims = PROFSIM_PROFILES},
    {CHECK_WRONG_PROFILE, .report = tell_truth, .stop = misplace_hit, .claims = PROFSIM_PROFILES},
    {CHECK_WRONG_LIST, .report = tell_truth, .stop = mistime_hit, .claims = PROFSIM_PROFILES},
    {CHECK_WRONG_LOG, .report = log_unasked, .claims = PROFSIM_RAW_TICKS},
    /* It has no timer. */
    {CHECK_TICK_RATE, .claims = PROFSIM_STEADY_RATE},
    {CHECK_NEVER_SAMPLED, .scenario = "isolates: {app: [{work: 4ms}]}"},
    {CHECK_NEVER_SAMPLED, .scenario =
                              "functions: {main: [{repeat: 3, do: [{work: 1ms}, {signal: now}]}]}\n"
                              "isolates: {app: [{call: main}]}"},
    {CHECK_HANDLER_LOCK, .in_handler = lock},
    {CHECK_HANDLER_ALLOCATION, .in_handler = allocate},
    {CHECK_HANDLER_UNSAFE, .in_handler = read_environment},
    {CHECK_HANDLER_ERRNO, .in_handler = spoil_errno},
    {CHECK_HANDLER_ACTION, .at_start = forget_restart, .claims = PROFSIM_DOES_NO_HARM},
    {CHECK_HANDLER_ACTION, .at_start = forget_altstack, .claims = PROFSIM_DOES_NO_HARM},
    {CHECK_HANDLER_ACTION, .at_start = block_every_signal, .claims = PROFSIM_DOES_NO_HARM},
    {CHECK_THREAD_MASK, .at_start = start_and_join, .claims = PROFSIM_DOES_NO_HARM,
     .scenario = no_tick},
    {CHECK_UNKNOWN_TIMER, .at_start = delete_timer_twice, .claims = PROFSIM_DOES_NO_HARM,
     .scenario = no_tick},
    {CHECK_DEADLOCK, .at_start = wait_for_ever},
    {CHECK_SPIN, .at_start = yield_for_ever},
    {CHECK_LIVELOCK, .at_start = tick_every_ms,
     .scenario = "isolates: {app: [{work: 1001us, restarts: true}]}"},
    {CHECK_DEFAULT_ACTION, .at_start = restore_default},
    {CHECK_DEAD_THREAD, .at_start = signal_joined_thread},
    {CHECK_HANDLER_LEFT, .at_start = forget_handler},
    {CHECK_THREAD_LEFT, .at_start = forget_thread},
    {CHECK_TIMER_LEFT, .at_start = forget_timer},
    {CHECK_MEMORY_LEFT, .at_start = leak},
    {CHECK_HEAP_OVERRUN, .at_start = overrun},
    {CHECK_DATA_RACE, .at_start = write_beside_a_thread,
     .scenario = "{profiler: {check_races: true}, isolates: {app: []}}"},
    {CHECK_PROFILER_ERROR, .start_error = 1},
    {CHECK_PROFILER_ERROR, .at_start = report_unlisted_counter},
    {CHECK_MISUSE, .at_start = unlock_unheld},
    {CHECK_UNMODELLED, .at_start = call_fork},
};

static const struct bug *current;

static void on_sigprof(int signal)
{
    (void)signal;
    current->in_handler();
}

static int start(struct profsim_thread *thread, const struct profsim_start *profile)
{
    (void)profile;
    starter = thread;
    if (current->in_handler)
        handle_sigprof(on_sigprof);
    if (current->at_start)
        current->at_start();
    return current->start_error;
}

static struct run_result run_with(const struct bug *bug)
{
    static const char *const counters[] = {"dropped", NULL};
    struct profsim_adapter adapter = sound_adapter;

    adapter.claims = bug->claims;
    adapter.counters = counters;
    adapter.start = start;
    adapter.stop = bug->stop;
    if (bug->report)
        adapter.after_signal = bug->report;
    current = bug;

    struct run_result result = trial_run(bug->scenario ? bug->scenario : scenario, &adapter);
    current = NULL;
    return result;
}

/* ---- Tests ---- */

static void a_sound_profiler_fires_none(void)
{
    /* What a handler may not do is harmless outside one. */
    static const struct bug harmless[] = {{.report = tell_truth},
                                          {.at_start = lock},
                                          {.at_start = allocate},
                                          {.at_start = read_environment},
                                          {.at_start = spoil_errno},
                                          /* And these matter only under a claim. */
                                          {.at_start = start_and_join},
                                          {.at_start = delete_timer_twice}};

    for (size_t i = 0; i < sizeof harmless / sizeof harmless[0]; i++) {
        struct run_result result = run_with(&harmless[i]);

        CU_ASSERT(result.finished);
        CU_ASSERT_FALSE(run_failed(&result));
        CU_ASSERT_EQUAL(result.verdicts.all[harmless[i].report ? VERDICT_EXACT : VERDICT_DECLINED],
                        1);
        run_result_free(&result);
    }
}

static void assert_fires_alone(const struct bug *bug)
{
    struct run_result result = run_with(bug);

    CU_ASSERT(run_failed(&result));
    CU_ASSERT_STRING_NOT_EQUAL(sim_text_string(&result.violations[bug->check].message), "");
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        bool fired = result.violations[check].count > 0;

        if (fired != (check == bug->check))
            printf("\nwith bug %td, %s %s", bug - bugs, check_names[check],
                   fired ? "fired" : "did not fire");
        CU_ASSERT_EQUAL(fired, check == bug->check);
    }
    run_result_free(&result);
}

static void every_check_fires_alone(void)
{
    bool tried[CHECK_COUNT] = {0};

    for (size_t i = 0; i < sizeof bugs / sizeof bugs[0]; i++) {
        /* These two are left to a sanitizer or Valgrind. */
        if ((bugs[i].check != CHECK_HEAP_OVERRUN && bugs[i].check != CHECK_DATA_RACE) ||
            !sim_has_tool())
            assert_fires_alone(&bugs[i]);
        tried[bugs[i].check] = true;
    }
    for (size_t check = 0; check < CHECK_COUNT; check++)
        CU_ASSERT(tried[check]);
}

/* Even one that is found only when the run is over. */
static void a_violation_has_the_time_and_line_of_its_tick(void)
{
    static const struct bug at_tick[] = {{CHECK_WRONG_SAMPLE, .report = tell_lie},
                                         {CHECK_LOST_TICK, .report = tell_nothing},
                                         {CHECK_HANDLER_LOCK, .in_handler = lock}};

    for (size_t i = 0; i < sizeof at_tick / sizeof at_tick[0]; i++) {
        struct run_result result = run_with(&at_tick[i]);

        CU_ASSERT_EQUAL(result.violations[at_tick[i].check].time_ns, SIGNAL_NS);
        CU_ASSERT_EQUAL(result.violations[at_tick[i].check].place.line, SIGNAL_LINE);
        run_result_free(&result);
    }
}

static void lose_tick(int signal)
{
    (void)signal;
    profsim_report_loss(NULL, "dropped");
}

static void sample_with_sigalrm(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = lose_tick}, NULL);
    pthread_kill(pthread_self(), SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

static void sampling_with_an_undeclared_signal_is_named(void)
{
    struct run_result result = run_with(&(struct bug){.at_start = sample_with_sigalrm});
    const char *message = sim_text_string(&result.violations[CHECK_PROFILER_ERROR].message);

    CU_ASSERT(strstr(message, "SIGALRM") && strstr(message, ".signal"));
    run_result_free(&result);
}

static void accept_a_tick(void)
{
    sigset_t set, old;

    sigemptyset(&set);
    sigaddset(&set, SIGPROF);
    sigprocmask(SIG_BLOCK, &set, &old);
    raise(SIGPROF);
    CU_ASSERT_EQUAL(sigwaitinfo(&set, NULL), SIGPROF);
    sigprocmask(SIG_SETMASK, &old, NULL);
}

static void a_signal_that_sigwait_accepts_is_not_lost(void)
{
    struct run_result result = run_with(&(struct bug){.at_start = accept_a_tick});

    CU_ASSERT_EQUAL(result.counters.items[OS_RAISED].count,
                    result.counters.items[OS_DELIVERED].count + 1);
    CU_ASSERT_EQUAL(result.violations[CHECK_LOST_TICK].message.count, 0);
    run_result_free(&result);
}

static void leave_a_realtime_handler(void)
{
    sigaction(SIGRTMIN + 3, &(struct sigaction){.sa_handler = lose_tick}, NULL);
}

static void a_realtime_signal_is_named(void)
{
    struct run_result result = run_with(&(struct bug){.at_start = leave_a_realtime_handler});

    CU_ASSERT(trial_says(&result.violations[CHECK_HANDLER_LEFT].message, " SIGRTMIN+3 is"));
    run_result_free(&result);
}

/* The sound profiler leaves the signal ignored, which will not do here. */
static void the_programs_own_handler_must_be_back(void)
{
    struct run_result result = trial_run("vm: {handler: plain}\n" MAIN_AND_PARSE, &sound_adapter);

    CU_ASSERT(trial_says(&result.violations[CHECK_HANDLER_LEFT].message, "is not back"));
    run_result_free(&result);
}

#define LONG_WAIT "{idle: 4500us, announced: true}"

static void a_pause_excuses_no_wait_after_it_or_in_another_isolate(void)
{
    struct profsim_adapter silent = sound_adapter;

    silent.claims = PROFSIM_DOES_NO_HARM;
    CU_ASSERT(trial_fires("isolates: {app: [{drain: pause}, {drain: resume}, " LONG_WAIT "]}",
                          &silent, CHECK_NEVER_SAMPLED, "no signal was handled"));
    CU_ASSERT(trial_fires("isolates: {other: [{drain: pause}], app: [" LONG_WAIT "]}", &silent,
                          CHECK_NEVER_SAMPLED, "no signal was handled"));
}

/* In each, every tick falls in a wait under a pause, so the core takes no sample. */
static void a_pause_excuses_the_waits_that_it_overlaps(void)
{
    static const char *const scenarios[] = {
        "isolates: {app: {body: [{drain: pause}, " LONG_WAIT "], "
        "threads: {other: {after: 4200us, body: [{drain: resume}]}}}}",
        "isolates: {app: [{drain: pause}, {work: 100us}, {repeat: 5, do: [{work: 800us}, "
        "{idle: 200us, announced: true}]}]}",
        "isolates: {app: [{drain: pause}, {fork: [{start: child}, " LONG_WAIT "]}]}"};

    for (size_t i = 0; i < SIM_COUNT(scenarios); i++)
        CU_ASSERT(trial_fires(scenarios[i], &core_adapter, CHECK_NEVER_SAMPLED, ""));
}

SUITE(TEST(a_pause_excuses_no_wait_after_it_or_in_another_isolate),
      TEST(a_pause_excuses_the_waits_that_it_overlaps),
      TEST(a_signal_that_sigwait_accepts_is_not_lost), TEST(a_realtime_signal_is_named),
      TEST(the_programs_own_handler_must_be_back),
      TEST(sampling_with_an_undeclared_signal_is_named), TEST(a_sound_profiler_fires_none),
      TEST(every_check_fires_alone), TEST(a_violation_has_the_time_and_line_of_its_tick))
