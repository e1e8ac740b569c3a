/* The other ways to sample: on request, with the target parked, and by a flag. */
#include "tests/run/trial.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#define SIGNALS_IN_MAIN \
    "functions: {main: [{signal: now}, {signal: now}]}\nisolates: {app: [{call: main}]}\n"

/* The first safepoint after the two ticks is in leaf, and none follows the third. */
#define TICKS_BEFORE_LEAF                                                                         \
    "functions: {main: [{signal: now}, {work: 1ms}, {signal: now}, {work: 1ms}, {call: leaf}],\n" \
    "  leaf: [{signal: now}]}\n"                                                                  \
    "isolates: {app: [{call: main}]}\n"

static const struct profsim_frame frames[] = {{.name = "leaf"}, {.name = "main"}};
static const struct profsim_sample in_leaf = {.frames = frames, .depth = 2},
                                   in_main = {.frames = frames + 1, .depth = 1};

static struct run_result swept(const char *text, const struct profsim_adapter *adapter)
{
    struct subject subject = trial_subject(adapter, "%s", text);
    struct run_result result;

    run_scenario(
        &(struct run_request){
            .scenario = subject.scenario, .adapter = adapter, .checks_only = true, .sweep = true},
        &result);
    subject_free(&subject);
    return result;
}

/* Says whether the run has these verdicts and fired no check but `allowed`, and frees it. */
static bool passed_with(struct run_result result, uint64_t exact, uint64_t declined,
                        enum check allowed)
{
    bool passed = result.verdicts.all[VERDICT_EXACT] == exact &&
                  result.verdicts.all[VERDICT_DECLINED] == declined;

    for (enum check check = 0; check < CHECK_COUNT; check++)
        passed &= check == allowed || trial_says(&result.violations[check].message, "");
    run_result_free(&result);
    return passed;
}

/* ---- On request ---- */

static bool asked;

static void ask(struct profsim_thread *thread)
{
    (void)thread;
    asked = true;
    raise(SIGPROF);
}

static void do_not_ask(struct profsim_thread *thread)
{
    (void)thread;
}

static void report_if_asked(struct profsim_thread *thread)
{
    if (asked)
        profsim_report_sample(thread, &in_main);
    else
        profsim_report_loss(thread, "not asked for");
    asked = false;
}

static void a_scripted_signal_becomes_a_request(void)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.after_signal = report_if_asked;
    CU_ASSERT(passed_with(trial_run(SIGNALS_IN_MAIN, &adapter), 0, 2, CHECK_COUNT));
    adapter.request_sample = ask;
    CU_ASSERT(passed_with(trial_run(SIGNALS_IN_MAIN, &adapter), 2, 0, CHECK_COUNT));
    CU_ASSERT(
        passed_with(trial_run("isolates: {app: [{start: p}, {stop: p}, {signal: now}]}", &adapter),
                    0, 0, CHECK_COUNT));
}

static void a_sweep_requests_a_sample_at_every_step(void)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.after_signal = report_if_asked;
    adapter.request_sample = ask;

    /* The answer is always main, which is wrong on the way there and back. */
    struct run_result result =
        swept("functions: {main: []}\nisolates: {app: [{call: main}]}", &adapter);
    const uint64_t *verdicts = result.verdicts.all;

    CU_ASSERT_EQUAL(result.verdicts.by_step[SIM_STEP_PROLOGUE][VERDICT_EXACT], 4);
    CU_ASSERT_EQUAL(verdicts[VERDICT_EXACT] + verdicts[VERDICT_WRONG], result.sweep_steps);
    CU_ASSERT_EQUAL(result.violations[CHECK_WRONG_SAMPLE].sweep_step, 1);
    run_result_free(&result);
}

static void a_request_that_comes_to_nothing_is_a_lost_tick(void)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.request_sample = do_not_ask;
    CU_ASSERT(trial_fires(SIGNALS_IN_MAIN, &adapter, CHECK_LOST_TICK, "neither raised its signal"));
}

/* ---- With a realtime signal ---- */

static void do_nothing(int signal)
{
    (void)signal;
}

static int handle_realtime(const struct profsim_settings *settings)
{
    (void)settings;
    return signal(SIGRTMIN + 2, do_nothing) == SIG_ERR;
}

static void ignore_realtime(void)
{
    signal(SIGRTMIN + 2, SIG_IGN);
}

static void report_main(struct profsim_thread *thread)
{
    profsim_report_sample(thread, &in_main);
}

/* Three of any other signal would merge into one tick. */
static void ask_thrice(struct profsim_thread *thread)
{
    sigset_t all, before;

    (void)thread;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (int i = 0; i < 3; i++)
        raise(SIGRTMIN + 2);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void each_queued_realtime_signal_is_a_tick(void)
{
    struct profsim_adapter adapter = {.name = "realtime",
                                      .signal = SIGRTMIN + 2,
                                      .setup = handle_realtime,
                                      .teardown = ignore_realtime,
                                      .after_signal = report_main};

    CU_ASSERT(passed_with(trial_run(SIGNALS_IN_MAIN, &adapter), 2, 0, CHECK_COUNT));
    adapter.request_sample = ask_thrice;
    CU_ASSERT(passed_with(trial_run(SIGNALS_IN_MAIN, &adapter), 6, 0, CHECK_COUNT));
}

/* ---- With the target parked ---- */

static struct parking {
    const struct profsim_sample *answer; /* NULL for no report */
    bool target_locks, walker_locks;
    pthread_mutex_t lock;
    sem_t parked, resumed;
    pthread_t target;
    struct profsim_thread *thread;
} parking;

static void park(int signal)
{
    (void)signal;
    sem_post(&parking.parked);
    sem_wait(&parking.resumed);
}

static void *walk_parked(void *unused)
{
    pthread_kill(parking.target, SIGPROF);
    sem_wait(&parking.parked);
    if (parking.walker_locks)
        pthread_mutex_lock(&parking.lock);
    if (parking.answer)
        profsim_report_sample(parking.thread, parking.answer);
    if (parking.walker_locks)
        pthread_mutex_unlock(&parking.lock);
    sem_post(&parking.resumed);
    return unused;
}

static void request_walker(struct profsim_thread *thread)
{
    pthread_t walker;

    parking.thread = thread;
    parking.target = pthread_self();
    if (parking.target_locks)
        pthread_mutex_lock(&parking.lock);
    pthread_create(&walker, NULL, walk_parked, NULL);
    pthread_join(walker, NULL);
    if (parking.target_locks)
        pthread_mutex_unlock(&parking.lock);
}

static int set_parking_up(const struct profsim_settings *settings)
{
    (void)settings;
    return sem_init(&parking.parked, 0, 0) || sem_init(&parking.resumed, 0, 0) ||
           pthread_mutex_init(&parking.lock, NULL) || handle_sigprof(park);
}

static struct run_result run_parked(struct parking how)
{
    const struct profsim_adapter adapter = {.name = "parked",
                                            .setup = set_parking_up,
                                            .teardown = sound_adapter.teardown,
                                            .request_sample = request_walker};

    parking = how;
    return trial_run(SIGNALS_IN_MAIN, &adapter);
}

static bool parked_fires(struct parking how, enum check check, const char *message)
{
    struct run_result result = run_parked(how);
    bool fires = trial_says(&result.violations[check].message, message);

    run_result_free(&result);
    return fires;
}

static void another_thread_reports_on_a_parked_one(void)
{
    CU_ASSERT(passed_with(run_parked((struct parking){&in_main, .walker_locks = true}), 2, 0,
                          CHECK_HANDLER_LOCK));
    CU_ASSERT(parked_fires((struct parking){.answer = &in_leaf}, CHECK_WRONG_SAMPLE, "tick 1"));
    CU_ASSERT(parked_fires((struct parking){.answer = NULL}, CHECK_LOST_TICK, "tick 1"));
}

static void a_walker_that_wants_the_parked_threads_lock_deadlocks(void)
{
    CU_ASSERT(parked_fires((struct parking){&in_main, .target_locks = true, .walker_locks = true},
                           CHECK_DEADLOCK, "pthread_mutex_lock"));
}

/* ---- By a flag ---- */

static struct flagging {
    struct profsim_sample answer;
    bool forgets; /* the ticks that wait when the thread ends */
    unsigned extra, waiting;
} flagging;

static void count_tick(struct profsim_thread *thread)
{
    (void)thread;
    flagging.waiting++;
}

static void *flag(void *thread)
{
    profsim_report_tick(thread);
    count_tick(thread);
    return NULL;
}

static void flag_from_another_thread(struct profsim_thread *thread)
{
    pthread_t other;

    pthread_create(&other, NULL, flag, thread);
    pthread_join(other, NULL);
}

static void poll_flag(struct profsim_thread *thread)
{
    for (unsigned i = 0; flagging.waiting && i < flagging.waiting + flagging.extra; i++)
        profsim_report_sample(thread, &flagging.answer);
    flagging.waiting = 0;
}

static void lose_the_rest(struct profsim_thread *thread)
{
    for (; flagging.waiting > 0 && !flagging.forgets; flagging.waiting--)
        profsim_report_loss(thread, "no safepoint came");
}

static struct profsim_adapter flag_adapter(bool by_signal, struct flagging how)
{
    struct profsim_adapter adapter = sound_adapter;

    flagging = how;
    adapter.after_signal = count_tick;
    adapter.request_sample = by_signal ? NULL : flag_from_another_thread;
    adapter.safepoint = poll_flag;
    adapter.thread_ending = lose_the_rest;
    return adapter;
}

static struct profsim_sample deferred(struct profsim_sample sample)
{
    sample.deferred = true;
    return sample;
}

static void a_deferred_sample_is_judged_at_the_walk(void)
{
    for (int by_signal = 0; by_signal < 2; by_signal++) {
        struct profsim_adapter adapter =
            flag_adapter(by_signal, (struct flagging){.answer = deferred(in_leaf)});
        struct run_result result = trial_run(TICKS_BEFORE_LEAF, &adapter);

        CU_ASSERT_EQUAL(result.ticks, 3);
        CU_ASSERT_EQUAL(result.counters.items[OS_DELIVERED].count, by_signal ? 3 : 0);
        CU_ASSERT(result.delays.samples == 2 && result.delays.displaced == 2);
        CU_ASSERT(result.delays.total_ns == 3000000 && result.delays.max_ns == 2000000);
        CU_ASSERT(passed_with(result, 2, 1, CHECK_COUNT));

        adapter = flag_adapter(by_signal, (struct flagging){.answer = deferred(in_main)});
        CU_ASSERT(trial_fires(TICKS_BEFORE_LEAF, &adapter, CHECK_WRONG_SAMPLE, "tick 1"));
    }
}

static void any_other_sample_is_judged_at_the_flag(void)
{
    struct profsim_adapter adapter = flag_adapter(false, (struct flagging){.answer = in_main});

    CU_ASSERT(passed_with(trial_run(TICKS_BEFORE_LEAF, &adapter), 2, 1, CHECK_COUNT));
    adapter = flag_adapter(false, (struct flagging){.answer = in_leaf});
    CU_ASSERT(trial_fires(TICKS_BEFORE_LEAF, &adapter, CHECK_WRONG_SAMPLE, "tick 1"));
}

static void each_flag_needs_one_report(void)
{
    struct profsim_adapter adapter =
        flag_adapter(false, (struct flagging){deferred(in_leaf), .forgets = true});

    CU_ASSERT(trial_fires(TICKS_BEFORE_LEAF, &adapter, CHECK_LOST_TICK, "tick 3"));
    adapter = flag_adapter(false, (struct flagging){deferred(in_leaf), .extra = 1});
    CU_ASSERT(trial_fires(TICKS_BEFORE_LEAF, &adapter, CHECK_LOST_TICK, "more ticks"));
    adapter.claims = PROFSIM_TOTALS;
    CU_ASSERT(trial_fires(SIGNALS_IN_MAIN, &adapter, CHECK_PROFILER_ERROR, "PROFSIM_TOTALS"));
}

static void only_ticks_that_met_a_safepoint_must_give_a_sample(void)
{
    static const char format[] =
        "functions: {main: [{signal: now}, {signal: now}, {signal: now}%s], leaf: []}\n"
        "isolates: {app: [{call: main}]}\n";
    struct profsim_adapter adapter = flag_adapter(false, (struct flagging){0});
    char text[sizeof format + 16];

    adapter.safepoint = do_not_ask;
    snprintf(text, sizeof text, format, "");
    CU_ASSERT(trial_fires(text, &adapter, CHECK_NEVER_SAMPLED, ""));
    snprintf(text, sizeof text, format, ", {call: leaf}");
    CU_ASSERT(trial_fires(text, &adapter, CHECK_NEVER_SAMPLED, "declined every tick"));
}

SUITE(TEST(a_scripted_signal_becomes_a_request), TEST(a_sweep_requests_a_sample_at_every_step),
      TEST(a_request_that_comes_to_nothing_is_a_lost_tick),
      TEST(each_queued_realtime_signal_is_a_tick), TEST(another_thread_reports_on_a_parked_one),
      TEST(a_walker_that_wants_the_parked_threads_lock_deadlocks),
      TEST(a_deferred_sample_is_judged_at_the_walk), TEST(any_other_sample_is_judged_at_the_flag),
      TEST(each_flag_needs_one_report), TEST(only_ticks_that_met_a_safepoint_must_give_a_sample))
