/* What a valid scenario becomes. */
#include "loading.h"

#include <inttypes.h>

static void sections_have_defaults(void)
{
    struct sim_scenario *s = load("isolates: {app: }", NULL);

    CU_ASSERT(s->seed == 1 && !*s->about && !s->has_start && s->tag_count == 1);
    CU_ASSERT(s->sampler.interval_ns == 1000000 && !s->sampler.cpu_clock && !s->sampler.safepoints);
    CU_ASSERT(!s->profiler.name && s->profiler.max_depth == 1024 && s->profiler.ring == 64);
    CU_ASSERT(s->routines[0]->action_count == 0 && s->isolates[0].threads[0].depth_max == 1);
    sim_scenario_free(s);
}

static void sections_are_read(void)
{
    struct sim_scenario *s = load(every_feature, NULL);
    const struct sim_thread_script *threads = s->isolates[0].threads;

    CU_ASSERT(s->seed == 7 && s->has_start && s->vm.helper);
    CU_ASSERT(s->sampler.interval_ns == 2000000 && s->sampler.jitter_ns == 1000);
    CU_ASSERT(s->sampler.latency_ns == 2000 && s->sampler.granularity_ns == 3000);
    CU_ASSERT(s->sampler.cpu_clock && s->sampler.signal_first && s->sampler.safepoints);
    CU_ASSERT(s->profiler.max_depth == 9 && s->profiler.ring == 8 && s->profiler.caller_lines);
    CU_ASSERT_EQUAL(s->profiler.walker, SIM_WALKER_PC_ONLY);
    CU_ASSERT(s->vm.price_ns[SIM_STEP_CALL] == 1 && s->vm.price_ns[SIM_STEP_COMPILE] == 5000);
    CU_ASSERT(s->routines[2]->script_id == 1 && s->routines[2]->column == 2);
    CU_ASSERT(s->routines[3]->script_id == 2 && s->routines[3]->line == 0);
    CU_ASSERT(s->isolates[0].after_ns == 1000000000 && s->isolates[0].thread_count == 3);
    CU_ASSERT(threads[0].after_ns == 0 && threads[2].after_ns == 2000000000);
    CU_ASSERT_EQUAL(threads[2].depth_max, 6);
    assert_text(threads[2].name, "app/two");
    assert_text(s->routines[2]->bailout, "eval");
    sim_scenario_free(s);
}

static void options_are_read(void)
{
    struct sim_scenario *s = load(every_feature, NULL);
    const struct sim_action *a = s->routines[0]->actions, *native = a[8].routine->actions;
    const struct sim_action *start = s->isolates[0].threads[0].routine->actions;

    CU_ASSERT(a[0].duration_ns.min == 1000000 && a[0].duration_ns.max == 3000000);
    CU_ASSERT(a[1].optimize.osr && a[1].optimize.inlined_count == 2);
    CU_ASSERT(a[1].optimize.inlined[0]->index == 1 && a[1].optimize.inlined[1]->index == 2);
    CU_ASSERT(!a[2].routine && !a[2].deopt_walkable);
    CU_ASSERT(a[3].allocate.bytes == 48 && a[3].allocate.traced);
    CU_ASSERT(a[4].allocate.bytes == 16 && !a[4].allocate.traced);
    CU_ASSERT(a[5].dump.native && a[5].dump.reenter);
    CU_ASSERT(a[6].signal.time == SIM_SIGNAL_AT_STEP && a[6].signal.kind == SIM_STEP_PROLOGUE);
    CU_ASSERT(!a[7].free_announced && a[7].routine->kind == SIM_ROUTINE_STUB);
    CU_ASSERT(a[8].routine->junk_fp && native[0].routine == s->routines[0]);
    CU_ASSERT(native[1].corrupt.word == SIM_EXIT_FP && native[1].corrupt.damage == SIM_WITH_STALE);
    CU_ASSERT(a[14].call.tail && s->routines[0]->has_tail_call && s->routines[2]->recurses);
    CU_ASSERT(start->start.interval_ns == 4000000 && start->start.max_samples == 3);
    assert_text(s->tags[a[9].tag], "io");
    sim_scenario_free(s);
}

static void expectations_are_read(void)
{
    struct sim_scenario *s = load(every_feature, NULL);
    const struct sim_expectation *e = s->expectations;

    CU_ASSERT_EQUAL_FATAL(s->expectation_count, 6);
    CU_ASSERT(e[0].subject == SIM_EXPECT_SELF && e[0].line == 5 && e[0].count.max == 2);
    CU_ASSERT(e[1].subject == SIM_EXPECT_TOTAL && e[1].line == 0 && e[1].call_line == 12);
    CU_ASSERT(e[1].count.min == 3 && e[1].count.max == UINT64_MAX);
    CU_ASSERT(e[2].subject == SIM_EXPECT_NODES && e[2].count.max == 0);
    CU_ASSERT(e[3].subject == SIM_EXPECT_DEOPTS && e[3].count.min == 0 && e[3].count.max == 4);
    CU_ASSERT(e[4].subject == SIM_EXPECT_TAG && e[4].count.min == 6 && e[4].count.max == 6);
    assert_text(e[1].profile, "p");
    assert_text(e[3].name, "wrong map");
    assert_text(e[5].name, "no-wrong-sample");
    sim_scenario_free(s);
}

static void blocks_are_flat_and_lines_follow_on(void)
{
    struct sim_scenario *s = load(IN_FUNCTION("work: 1s, {repeat: 2, do: [{gc: 1s, line: 40}]},"
                                              "{native: n, do: [{idle: 1s, line: 9}]}, work: 1s"),
                                  NULL);
    struct sim_text listing = {0};

    for (uint32_t index = 3; index <= 4; index++) {
        for (uint32_t i = 0; i < s->routines[index]->action_count; i++) {
            const struct sim_action *action = &s->routines[index]->actions[i];

            sim_text_printf(&listing, "%s@%" PRId32, sim_verb_name(action->verb), action->line);
            if (action->verb >= SIM_REPEAT)
                sim_text_printf(&listing, ">%" PRIu32, action->partner);
            sim_text_add(&listing, " ");
        }
    }
    assert_text(sim_text_string(&listing),
                "work@2 repeat@3>3 gc@40 end@3>1 native@41 work@42 idle@0>1 end@0>0 ");
    sim_text_free(&listing);
    sim_scenario_free(s);
}

static void only_what_runs_can_throw_or_recurse(void)
{
    static const bool throws[] = {true, true, false, false, false, true};
    struct sim_scenario *s =
        load("functions:\n"
             " fails: [throw: up, call: fails]\n"
             " passes: [{repeat: 99999999999, do: [{native: n, do: [call: fails]}]}]\n"
             " catches: [try: [call: passes, call: catches]]\n"
             " skips: [{repeat: 0, do: [call: skips, throw: up]}]\n"
             " unused: [call: unused]\n"
             "isolates: {app: [call: catches, call: skips]}",
             NULL);

    for (size_t i = 0; i < SIM_COUNT(throws); i++)
        CU_ASSERT_EQUAL(s->routines[i]->throws, throws[i]);
    CU_ASSERT_EQUAL(s->isolates[0].threads[0].depth_max, 5);
    sim_scenario_free(s);
}

static void durations_are_exact(void)
{
    static const struct {
        const char *text;
        uint64_t ns;
    } cases[] = {{"0s", 0},
                 {"1.5 ms", 1500000},
                 {".5us", 500},
                 {"2\xc2\xb5s", 2000},
                 {"2\xce\xbcs", 2000},
                 {"1.000ns", 1},
                 {"3000000000.000000001s", 3000000000000000001}};

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        uint64_t ns = 7;

        CU_ASSERT_PTR_NULL(sim_parse_duration(cases[i].text, &ns));
        CU_ASSERT_EQUAL(ns, cases[i].ns);
    }
}

static void settings_override_the_file(void)
{
    static const char *const settings[] = {"profiler.ring=4",
                                           "profiler=core",
                                           "seed=2",
                                           "seed=3",
                                           "vm.prices.step=1us",
                                           "isolates.app.after=1s",
                                           "profiler.allocations=[A]"};
    struct sim_load_options options = {.settings = settings, .setting_count = SIM_COUNT(settings)};
    struct sim_scenario *s = load("profiler: naive\nisolates: {app: [allocate: B]}", &options);

    assert_text(s->profiler.name, "core");
    CU_ASSERT(s->profiler.ring == 4 && s->seed == 3 && s->vm.price_ns[SIM_STEP_OSR] == 1000);
    CU_ASSERT(s->isolates[0].after_ns == 1000000000 && !s->routines[0]->actions[0].allocate.traced);
    sim_scenario_free(s);
}

SUITE(TEST(sections_have_defaults), TEST(sections_are_read), TEST(options_are_read),
      TEST(expectations_are_read), TEST(blocks_are_flat_and_lines_follow_on),
      TEST(only_what_runs_can_throw_or_recurse), TEST(durations_are_exact),
      TEST(settings_override_the_file))
