/* Reports that are totals or addresses, from scripted adapters. */
#include "tests/run/trial.h"

#include <signal.h>

/* Two ticks in main, and three in main;leaf. */
static const char calls[] = "functions: {main: [{signal: now}, {signal: now}, {call: leaf}],\n"
                            "  leaf: [{signal: now}, {signal: now}, {signal: now}]}\n"
                            "isolates: {app: [{call: main}]}\n";

static const struct profsim_frame frames[] = {{.name = "leaf"}, {.name = "main"}};
static const struct profsim_sample in_leaf = {.frames = frames, .depth = 2},
                                   in_main = {.frames = frames + 1, .depth = 1},
                                   leaf_alone = {.frames = frames, .depth = 1},
                                   leaf_cut = {.frames = frames, .depth = 1, .incomplete = true},
                                   main_cut = {
                                       .frames = frames + 1, .depth = 1, .incomplete = true};

struct script {
    struct {
        const struct profsim_sample *sample;
        uint64_t count;
    } totals[3];
    uint64_t counted_lost, counted_other, losses;
};

static struct script script;

static int report_script(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate, (void)title;
    for (size_t i = 0; i < SIM_COUNT(script.totals) && script.totals[i].sample; i++)
        profsim_report_total(script.totals[i].sample, script.totals[i].count);
    profsim_report_counter("lost_full", script.counted_lost);
    profsim_report_counter("other", script.counted_other);
    for (uint64_t i = 0; i < script.losses; i++)
        profsim_report_loss(NULL, "lost_full");
    return 0;
}

/* Returns the verdicts as four digits, followed by the checks that fired. */
static const char *outcome(const char *scenario, const struct profsim_adapter *adapter)
{
    static char text[128];
    struct run_result result = trial_run(scenario, adapter);
    int length = 0;

    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        text[length++] = (char)('0' + result.verdicts.all[verdict]);
    text[length] = '\0';
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (result.violations[check].count)
            length +=
                snprintf(text + length, sizeof text - (size_t)length, " %s", check_names[check]);
    run_result_free(&result);
    puts(text);
    return text;
}

static const char *outcome_of_totals(const char *scenario, struct script reported)
{
    static const char *const counters[] = {"lost_full", "other", NULL};
    struct profsim_adapter adapter = sound_adapter;

    script = reported;
    adapter.claims = PROFSIM_TOTALS;
    adapter.counters = counters;
    adapter.after_signal = NULL;
    adapter.stop = report_script;
    return outcome(scenario, &adapter);
}

#define ASSERT_TOTALS(expected, scenario, ...)                                                  \
    CU_ASSERT_STRING_EQUAL(outcome_of_totals(scenario, (struct script){.totals = __VA_ARGS__}), \
                           expected)

static void totals_are_matched_with_the_truths(void)
{
    ASSERT_TOTALS("5000", calls, {{&in_leaf, 1}, {&in_main, 2}, {&in_leaf, 2}});
    ASSERT_TOTALS("3200", calls, {{&leaf_cut, 2}, {&in_main, 2}, {&in_leaf, 1}});
    ASSERT_TOTALS("4001 wrong-sample", calls, {{&in_leaf, 2}, {&in_main, 2}, {&leaf_alone, 1}});
    ASSERT_TOTALS("4001 wrong-sample", calls, {{&in_leaf, 4}, {&in_main, 1}});
    ASSERT_TOTALS("5002 wrong-sample", calls, {{&in_leaf, 5}, {&in_main, 2}});
}

static void a_shortfall_needs_a_reason(void)
{
    ASSERT_TOTALS("3000 lost-tick", calls, {{&in_leaf, 3}}, .counted_other = 2);
    ASSERT_TOTALS("3020", calls, {{&in_leaf, 3}}, .counted_lost = 2);
    ASSERT_TOTALS("3020", calls, {{&in_leaf, 3}}, .counted_lost = 2, .losses = 2);
    ASSERT_TOTALS("3010 lost-tick", calls, {{&in_leaf, 3}}, .counted_lost = 1, .losses = 1);
}

/* The tick in main comes after the stop, so the one stack is owed to the tick in leaf. */
static void a_wrong_stack_does_not_pass_for_a_lost_one(void)
{
    static const char late[] = "functions: {leaf: [{signal: now}],\n"
                               "  main: [{start: p}, {call: leaf}, {stop: p}, {signal: now}]}\n"
                               "isolates: {app: [{call: main}]}\n";

    ASSERT_TOTALS("0011 wrong-sample", late, {{&in_main, 1}});
    ASSERT_TOTALS("1010", late, {{&in_main, 1}}, .counted_lost = 1);
}

/* main_cut is true of both ticks, and inner_cut only of the one that main_cut would take first. */
static void a_stack_that_fits_two_truths_gives_way(void)
{
    static const char nested[] = "functions: {leaf: [{call: main}], main: [{signal: now}],\n"
                                 "  other: [{call: main}]}\n"
                                 "isolates: {app: [{call: leaf}, {call: other}]}\n";
    static const struct profsim_frame inner[] = {{.name = "main"}, {.name = "leaf"}};
    static const struct profsim_sample inner_cut = {
        .frames = inner, .depth = 2, .incomplete = true};

    ASSERT_TOTALS("0200", nested, {{&main_cut, 1}, {&inner_cut, 1}});
}

static struct profsim_thread *sampled_thread;
static uintptr_t first_pc;
static size_t tick_count;

static void keep_first_pc(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    if (tick_count++ == 0)
        first_pc = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

static int start_keeping(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)start;
    sampled_thread = thread;
    tick_count = 0;
    return sigaction(
        SIGPROF, &(struct sigaction){.sa_sigaction = keep_first_pc, .sa_flags = SA_SIGINFO}, NULL);
}

static bool as_totals;
static uintptr_t outer_addresses[2];
static size_t outer_count = 1;

static int report_first_pc(struct profsim_isolate *isolate, const char *title)
{
    uintptr_t addresses[] = {first_pc, outer_addresses[0], outer_addresses[1]};
    struct profsim_sample sample = {.addresses = addresses, .depth = 1 + outer_count};

    (void)isolate, (void)title;
    if (as_totals)
        profsim_report_total(&sample, 1);
    else
        profsim_report_sample(sampled_thread, &sample);
    return 0;
}

static const char *outcome_of_address(const char *scenario, unsigned claims)
{
    struct profsim_adapter adapter = sound_adapter;

    as_totals = claims & PROFSIM_TOTALS;
    adapter.claims = claims;
    adapter.after_signal = NULL;
    adapter.start = start_keeping;
    adapter.stop = report_first_pc;
    return outcome(scenario, &adapter);
}

static void an_address_is_named_as_of_its_delivery_if_that_is_known(void)
{
    static const char reuse[] = "functions: {old: [{signal: now}], new: [{work: 1ms}]}\n"
                                "isolates: {app: [{call: old}, {free: old}, {call: new}]}\n";

    CU_ASSERT_STRING_EQUAL(outcome_of_address(reuse, PROFSIM_ADDRESSES), "1000");
    CU_ASSERT_STRING_EQUAL(outcome_of_address(reuse, PROFSIM_ADDRESSES | PROFSIM_TOTALS),
                           "0001 wrong-sample");
    CU_ASSERT_STRING_EQUAL(outcome_of_address(reuse, 0), "0010 profiler-error");
}

static void an_address_in_no_code_is_an_invented_frame(void)
{
    static const char plain[] = "functions: {f: [{signal: now}]}\nisolates: {app: [{call: f}]}\n";
    static const char in_script[] = "isolates: {app: [{signal: now}]}\n";

    CU_ASSERT_STRING_EQUAL(outcome_of_address(plain, PROFSIM_ADDRESSES), "1000");
    CU_ASSERT_STRING_EQUAL(outcome_of_address(in_script, PROFSIM_ADDRESSES), "1000");
    outer_count = 2; /* Only the last zero ends the stack. */
    CU_ASSERT_STRING_EQUAL(outcome_of_address(plain, PROFSIM_ADDRESSES), "0001 wrong-sample");
    outer_count = 1;
    outer_addresses[0] = 0x1234;
    CU_ASSERT_STRING_EQUAL(outcome_of_address(plain, PROFSIM_ADDRESSES), "0001 wrong-sample");
    outer_addresses[0] = 0;
}

static void inlining_and_lines_come_from_the_tables(void)
{
    static const char inlined[] =
        "functions:\n  main: [{call: f}]\n  f: [{call: g}]\n"
        "  g: [{signal: now, line: 42}]\n"
        "isolates: {app: [{optimize: main, inline: [f, g]}, {call: main}]}\n";

    CU_ASSERT_STRING_EQUAL(outcome_of_address(inlined, PROFSIM_ADDRESSES), "1000");
    CU_ASSERT_STRING_EQUAL(
        outcome_of_address(inlined, PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_LINES), "1000");
}

static uint64_t true_ns(const char *clock, unsigned claims)
{
    struct profsim_adapter adapter = sound_adapter;
    char scenario[128];
    uint64_t ns = 0;

    snprintf(scenario, sizeof scenario,
             "sampler: {clock: %s}\nisolates: {app: [{work: 3ns}, {idle: 4ns}]}\n", clock);
    adapter.claims = claims;

    struct run_result result = trial_run(scenario, &adapter);
    const struct report_profile *truth = result.profiles.items[0].truth;
    for (uint32_t node = 0; node < truth->node_count; node++)
        ns += truth->nodes[node].self;
    run_result_free(&result);
    return ns;
}

static void true_time_follows_the_claim(void)
{
    CU_ASSERT_EQUAL(true_ns("wall", 0), 7);
    CU_ASSERT_EQUAL(true_ns("wall", PROFSIM_CPU_TIME), 3);
    CU_ASSERT_EQUAL(true_ns("cpu", 0), 3);
    CU_ASSERT_EQUAL(true_ns("cpu", PROFSIM_WALL_TIME), 7);
}

SUITE(TEST(totals_are_matched_with_the_truths), TEST(a_shortfall_needs_a_reason),
      TEST(a_wrong_stack_does_not_pass_for_a_lost_one),
      TEST(a_stack_that_fits_two_truths_gives_way),
      TEST(an_address_is_named_as_of_its_delivery_if_that_is_known),
      TEST(an_address_in_no_code_is_an_invented_frame),
      TEST(inlining_and_lines_come_from_the_tables), TEST(true_time_follows_the_claim))
