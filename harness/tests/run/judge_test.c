/* Verdicts on made-up samples. Each scenario has one tick, at which the truth is plain. */
#include "trial.h"

#include <signal.h>
#include <time.h>

#define IN_SCRIPT(actions) "isolates: {app: [" actions "]}\n"
/* The actions stand at line 11 of `leaf`, which `mid` calls, which `main` calls. */
#define IN_LEAF(before, actions)                            \
    IN_SCRIPT(before "{call: main}")                        \
    "functions: {main: [{call: mid}], mid: [{call: leaf}]," \
    " inner: {kind: internal, body: [{signal: now}]},"      \
    " leaf: {line: 10, body: [" actions "]}}\n"
#define IN_NATIVE(actions) IN_LEAF("", "{native: read, do: [" actions "]}")

static const char outside[] = IN_SCRIPT("{signal: now}");
static const char idling[] = IN_SCRIPT("{idle: 1ms, do: [{signal: now}]}");
static const char in_leaf[] = IN_LEAF("", "{signal: now}");
static const char in_inlined[] = IN_LEAF("{optimize: mid, inline: [leaf]}, ", "{signal: now}");
static const char in_native[] = IN_NATIVE("{signal: now}");
static const char idling_in_native[] = IN_NATIVE("{idle: 1ms, do: [{signal: now}]}");
static const char in_internal[] = IN_NATIVE("{call: inner}");
static const char walked_natively[] = "profiler: {walker: native}\n" IN_NATIVE("{call: inner}");
static const char corrupted[] = IN_LEAF("", "{corrupt: fp, do: [{signal: now}]}");
static const char collecting[] = IN_LEAF("", "{native: collect, do: [{gc: 2ms}]}");

enum {
    FRAMES_MAX = 5
};

struct report {
    const char *scenario;
    const char *frames[FRAMES_MAX]; /* innermost first */
    unsigned claims;
    int32_t line;
    bool flagged;
};

static const struct report *current;

static void report(struct profsim_thread *thread)
{
    struct profsim_frame frames[FRAMES_MAX] = {{.line = current->line}};
    struct profsim_sample sample = {.frames = frames, .incomplete = current->flagged};

    for (; sample.depth < FRAMES_MAX && current->frames[sample.depth]; sample.depth++)
        frames[sample.depth].name = current->frames[sample.depth];
    profsim_report_sample(thread, &sample);
}

static timer_t timer;

/* No action can stand inside a collection, so a timer sends that tick. */
static int arm_timer(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)thread;
    (void)start;
    return timer_create(CLOCK_MONOTONIC,
                        &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF},
                        &timer) ||
           timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL);
}

static int delete_timer(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate;
    (void)title;
    return timer_delete(timer);
}

/* Returns VERDICT_COUNT unless exactly one sample was judged. */
static enum verdict verdict_on(struct report made_up)
{
    struct profsim_adapter adapter = sound_adapter;
    enum verdict given = VERDICT_COUNT;
    uint64_t judged = 0;

    adapter.claims = made_up.claims;
    adapter.after_signal = report;
    if (made_up.scenario == collecting) {
        adapter.start = arm_timer;
        adapter.stop = delete_timer;
    }
    current = &made_up;
    struct run_result result = trial_run(made_up.scenario, &adapter);
    current = NULL;

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        judged += result.verdicts.all[verdict];
        given = result.verdicts.all[verdict] ? verdict : given;
    }
    bool excused = given == VERDICT_WRONG && made_up.scenario == corrupted;
    CU_ASSERT_EQUAL(result.verdicts.excused, excused);
    CU_ASSERT_EQUAL(run_failed(&result), given == VERDICT_WRONG && !excused);
    run_result_free(&result);
    return judged == 1 ? given : VERDICT_COUNT;
}

#define JUDGED(verdict, ...) \
    CU_ASSERT_EQUAL(verdict_on((struct report){.scenario = __VA_ARGS__}), VERDICT_##verdict)

static void only_the_true_frames_in_order_are_exact(void)
{
    JUDGED(EXACT, in_leaf, {"leaf", "mid", "main"});
    JUDGED(WRONG, in_leaf, {"leaf", "main", "mid"});
    JUDGED(WRONG, in_leaf, {"leaf", "mid"});
    JUDGED(WRONG, in_leaf, {"leaf", "main"});
    JUDGED(WRONG, in_leaf, {"mid", "main"});
    JUDGED(WRONG, in_leaf, {"leaf", "mid", "main", "main"});
    JUDGED(WRONG, in_leaf, {NULL});
    JUDGED(WRONG, outside, {"main"});
}

static void a_flag_excuses_only_missing_outer_frames(void)
{
    JUDGED(PARTIAL, in_leaf, {"leaf"}, .flagged = true);
    JUDGED(PARTIAL, in_leaf, {"leaf", "mid", "main"}, .flagged = true);
    JUDGED(DECLINED, in_leaf, {NULL}, .flagged = true);
    JUDGED(WRONG, in_leaf, {"leaf", "main"}, .flagged = true);
    JUDGED(WRONG, in_leaf, {"mid", "main"}, .flagged = true);
    JUDGED(WRONG, in_leaf, {"(program)"}, .flagged = true);
}

static void lines_count_if_claimed(void)
{
    JUDGED(EXACT, in_leaf, {"leaf", "mid", "main"}, PROFSIM_LINES, .line = 11);
    JUDGED(WRONG, in_leaf, {"leaf", "mid", "main"}, PROFSIM_LINES, .line = 10);
    JUDGED(WRONG, in_leaf, {"leaf"}, PROFSIM_LINES, .line = 10, .flagged = true);
    JUDGED(EXACT, in_leaf, {"leaf", "mid", "main"}, .line = 10);
}

static void inlined_frames_count_if_claimed(void)
{
    JUDGED(EXACT, in_inlined, {"leaf", "mid", "main"}, PROFSIM_INLINING);
    JUDGED(WRONG, in_inlined, {"mid", "main"}, PROFSIM_INLINING);
    JUDGED(EXACT, in_inlined, {"mid", "main"});
}

static void natives_count_if_claimed(void)
{
    JUDGED(EXACT, in_native, {"read", "leaf", "mid", "main"}, PROFSIM_NATIVES);
    JUDGED(WRONG, in_native, {"leaf", "mid", "main"}, PROFSIM_NATIVES);
    JUDGED(EXACT, in_native, {"leaf", "mid", "main"});
}

static void vm_frames_count_if_claimed_under_the_native_walker(void)
{
    const unsigned both = PROFSIM_NATIVES | PROFSIM_VM_FRAMES;

    JUDGED(EXACT, walked_natively, {"inner", "read", "leaf", "mid", "main"}, both);
    JUDGED(WRONG, walked_natively, {"read", "leaf", "mid", "main"}, both);
    JUDGED(EXACT, walked_natively, {"read", "leaf", "mid", "main"}, PROFSIM_NATIVES);
    JUDGED(EXACT, in_internal, {"read", "leaf", "mid", "main"}, both);
}

static void program_and_idle_need_an_empty_stack(void)
{
    JUDGED(EXACT, outside, {"(program)"}, PROFSIM_STATES);
    JUDGED(WRONG, outside, {"(idle)"}, PROFSIM_STATES);
    JUDGED(EXACT, idling, {"(idle)"}, PROFSIM_STATES);
    JUDGED(WRONG, idling, {"(program)"}, PROFSIM_STATES);
    JUDGED(EXACT, idling, {"(program)"});
    JUDGED(WRONG, in_leaf, {"(program)"});
    JUDGED(WRONG, idling_in_native, {"(idle)"}, PROFSIM_STATES);
}

static void the_collector_needs_a_collection(void)
{
    JUDGED(EXACT, collecting, {"(garbage collector)"}, PROFSIM_STATES);
    JUDGED(EXACT, collecting, {"leaf", "mid", "main"}, PROFSIM_STATES);
    JUDGED(WRONG, collecting, {"(program)"}, PROFSIM_STATES);
    JUDGED(EXACT, collecting, {"(program)"});
    JUDGED(WRONG, in_leaf, {"(garbage collector)"}, PROFSIM_STATES);
}

static void under_corruption_a_wrong_sample_fires_no_check(void)
{
    JUDGED(WRONG, corrupted, {"leaf", "main"});
    JUDGED(PARTIAL, corrupted, {"leaf"}, .flagged = true);
}

/* A name is compared as a word only if it is aligned, which a literal need not be. */
static void a_name_counts_up_to_its_end_and_no_further(void)
{
    static const _Alignas(8) char names[][8] = {"mid\0xyz", "mi", "midst", "mie"};

    JUDGED(EXACT, in_leaf, {"leaf", names[0], "main"});
    for (size_t i = 1; i < SIM_COUNT(names); i++)
        JUDGED(WRONG, in_leaf, {"leaf", names[i], "main"});
}

SUITE(TEST(only_the_true_frames_in_order_are_exact), TEST(a_flag_excuses_only_missing_outer_frames),
      TEST(lines_count_if_claimed), TEST(inlined_frames_count_if_claimed),
      TEST(natives_count_if_claimed), TEST(vm_frames_count_if_claimed_under_the_native_walker),
      TEST(program_and_idle_need_an_empty_stack), TEST(the_collector_needs_a_collection),
      TEST(under_corruption_a_wrong_sample_fires_no_check),
      TEST(a_name_counts_up_to_its_end_and_no_further))
