/* When ticks are sent, and what the raw log says of them. Each test spoils one thing in a profiler
 * that has a timer, and that knows that only `main` ever runs. */
#include "trial.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    MS = 1000000
};

static const char scenario[] = "functions: {main: [{log: on}, {work: 4500us}, {log: off}]}\n"
                               "isolates: {app: [{call: main}]}\n";

struct habits {
    long first_ns, interval_ns;
    uint64_t counted_losses;
    unsigned entries; /* in the log, for each tick */
    uintptr_t pc_offset, top;
    uint64_t late_ns;
    uint8_t state;
    bool idle, empty;
};

static const struct habits right = {MS, MS, .entries = 1, .state = SIM_STATE_MANAGED};
static struct habits habits;
static timer_t timer;
static uintptr_t main_start;

static int code_event(struct profsim_thread *thread, const struct sim_code_event *event)
{
    (void)thread;
    if (strcmp(event->code->function.name, "main") == 0)
        main_start = event->code->start;
    return 0;
}

static int start(struct profsim_thread *thread, const struct profsim_start *profile)
{
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, ._sigev_un._tid = gettid()};

    (void)thread;
    (void)profile;
    return timer_create(CLOCK_MONOTONIC, &event, &timer) ||
           timer_settime(timer, 0,
                         &(struct itimerspec){{0, habits.interval_ns}, {0, habits.first_ns}}, NULL);
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate;
    (void)title;
    profsim_report_counter("lost_late", habits.counted_losses);
    return timer_delete(timer);
}

static void report(struct profsim_thread *thread)
{
    static const struct profsim_frame frame = {.name = "main"};
    uintptr_t pc = main_start + habits.pc_offset;

    for (unsigned i = 0; i < habits.entries; i++)
        profsim_report_raw(
            thread, &(struct profsim_raw_tick){sim_now() + habits.late_ns, &pc, !habits.empty,
                                               .incomplete = habits.empty, .idle = habits.idle,
                                               .state = habits.state, .top = {habits.top}});
    profsim_report_sample(thread, &(struct profsim_sample){.frames = &frame, .depth = 1});
}

static bool fires(enum check check, const char *message)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.claims = PROFSIM_STEADY_RATE | PROFSIM_TICK_LOG | PROFSIM_RAW_TICKS | PROFSIM_LABELS |
                     PROFSIM_STATES;
    adapter.counters = (const char *const[]){"lost_late", NULL};
    adapter.code_event = code_event;
    adapter.start = start;
    adapter.stop = stop;
    adapter.after_signal = report;

    return trial_fires(scenario, &adapter, check, message);
}

#define SPOIL(change, check, message) \
    CU_ASSERT((habits = right, habits.change, fires(check, message)))

static void a_steady_timer_and_a_true_log_pass(void)
{
    habits = right;
    CU_ASSERT(fires(CHECK_TICK_RATE, ""));
    CU_ASSERT(fires(CHECK_WRONG_LOG, ""));
}

static void no_tick_is_early_or_drifts(void)
{
    SPOIL(first_ns--, CHECK_TICK_RATE, "1ns before its next interval");
    SPOIL(interval_ns /= 2, CHECK_TICK_RATE, "500us before its next interval");
    SPOIL(interval_ns++, CHECK_TICK_RATE, "1ns after an interval was due");
}

/* At every other millisecond, those at 2 and 4 ms are left out. */
static void a_tick_that_is_left_out_must_be_counted(void)
{
    SPOIL(interval_ns *= 2, CHECK_TICK_RATE, "2 of a thread's signals were never sent");
    habits.counted_losses = 1;
    CU_ASSERT(fires(CHECK_TICK_RATE, "account for only 1"));
    habits.counted_losses = 2;
    CU_ASSERT(fires(CHECK_TICK_RATE, ""));
}

static void each_part_of_a_raw_tick_is_judged(void)
{
    SPOIL(entries = 0, CHECK_WRONG_LOG, "sampled but not logged");
    SPOIL(entries = 2, CHECK_WRONG_LOG, "logged twice");
    SPOIL(late_ns = 1, CHECK_WRONG_LOG, "the wrong time");
    SPOIL(state = SIM_STATE_GC, CHECK_WRONG_LOG, "the wrong state");
    SPOIL(idle = true, CHECK_WRONG_LOG, "the wrong flag for idleness");
    SPOIL(empty = true, CHECK_WRONG_LOG, "logged with no address");
    SPOIL(top = 1, CHECK_WRONG_LOG, "the wrong word");
    SPOIL(pc_offset = 1 << 20, CHECK_WRONG_LOG, "the wrong addresses");
}

SUITE(TEST(a_steady_timer_and_a_true_log_pass), TEST(no_tick_is_early_or_drifts),
      TEST(a_tick_that_is_left_out_must_be_counted), TEST(each_part_of_a_raw_tick_is_judged))
