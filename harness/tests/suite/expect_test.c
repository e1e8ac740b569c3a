#include "adapters/adapters.h"
#include "suite/expect.h"
#include "tests/run/trial.h"

/* Holds a run to the entries, which begin on a line of their own. `failure` is "" if all hold. */
static bool comes_to(const struct profsim_adapter *adapter, const char *scenario,
                     const char *entries, const char *failure)
{
    struct subject subject = trial_subject(adapter, "%sexpect: [\n  %s]", scenario, entries);
    struct run_request request = {.list_samples = expect_needs_samples(subject.scenario)};
    struct sim_text failures = {0};
    struct run_result result;

    CU_ASSERT(expect_validate(&subject, &failures));
    subject_run(&subject, request, "", &result);

    bool held = expect_evaluate(&subject, &result, &failures);
    bool right = trial_says(&failures, failure) && held == !*failure;

    sim_text_free(&failures);
    run_result_free(&result);
    subject_free(&subject);
    return right;
}

/* main calls one function from two lines. */
#define LINES                                                                \
    "profiler: {lines: caller}\n"                                            \
    "functions:\n"                                                           \
    "  main: [{call: \"a;b\\nc\", line: 2}, {call: \"a;b\\nc\", line: 3}]\n" \
    "  \"a;b\\nc\": [{work: 1ms, line: 7}, {work: 2ms, line: 8}]\n"          \
    "isolates: {app: [{call: main}]}\n"

#define NOTICES                                                           \
    "functions:\n"                                                        \
    "  f: [{allocate: A}, {allocate: A}, {allocate: B}, {sample: now},\n" \
    "      {tag: io, do: [{work: 2ms}]}, {work: 1ms}]\n"                  \
    "  ff: {bailout: large, body: [{work: 1ms}]}\n"                       \
    "  g: {script: g.js, body: [{deopt: map, line: 4}, {work: 1ms}]}\n"   \
    "isolates: {app: [{call: f}, {call: ff}, {optimize: g}, {call: g}, {gc: 3ms}]}\n"

static void true_expectations_hold(void)
{
    static const char *const cases[][2] = {
        {MAIN_AND_PARSE, "{stack: main, self: 2, total: 5, nodes: 1, requests: 0, allocations: 0}"},
        {MAIN_AND_PARSE, "{stack: 'main;parse', self: 2..4, total: 3.., nodes: ..1}"},
        {MAIN_AND_PARSE, "{stack: parse, absent: true}"},
        {MAIN_AND_PARSE, "{samples: 5}"},
        {MAIN_AND_PARSE, "{verdict: exact, count: 5}, {counter: os_raised, count: 5}"},
        /* In one list, since each needs another sum of the profiles than the one before it. */
        {TWO_TITLES, "{stack: f, self: 6}, {stack: 'outer;f', self: 4}, "
                     "{stack: f, profile: inner, self: 2}, {stack: f, profile: outer, self: 4}, "
                     "{stack: inner, total: 2}"},
        {TWO_TITLES, "{samples: 4, profile: outer}, {samples: 6}"},
        {LINES, "{stack: 'main;a:b c', self: 6, nodes: 2}"},
        {LINES, "{stack: 'main;a:b c', line: 8, self: 4}"},
        {LINES, "{stack: 'main;a:b c', call_line: 3, self: 3, total: 3}"},
        {NOTICES, "{stack: f, self: 3, requests: 1, allocations: 3}"},
        {NOTICES, "{stack: f, class: A, allocations: 2}"},
        {NOTICES, "{stack: ff, self: 1, bailout: large}"},
        {NOTICES, "{stack: g, deopts: 1, reason: map, frames: 'g.js:4'}"},
        {NOTICES, "{stack: g, deopts: 0, reason: map, frames: 'g.js:5'}"},
        {NOTICES, "{tag: io, count: 2}, {state: gc, count: 3}, {state: managed, count: 5}"},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++)
        CU_ASSERT(comes_to(&core_adapter, cases[i][0], cases[i][1], ""));
}

static void every_false_expectation_is_shown(void)
{
    static const char entries[] = "{stack: main, self: 3, total: 6..9},\n"
                                  "  {stack: 'main;parse', absent: true},\n"
                                  "  {stack: parse, self: 3},\n"
                                  "  {samples: 4}, {verdict: wrong, count: 1},\n"
                                  "  {counter: os_raised, count: 0}, {check: deadlock}";
    static const char *const failures[] = {
        "s:7:17: error: this expectation fails\n",
        "s:9:18: error: this expectation fails: the run has no such stack\n",
        "\n-self of 'main': 3\n+self of 'main': 2\ns:7:",
        "\n-total of 'main': 6..9\n+total of 'main': 5\ns:8:",
        "\n-nodes of 'main;parse': 0\n+nodes of 'main;parse': 1\ns:9:",
        "\n-self of 'parse': 3\n+self of 'parse': 0\ns:10:",
        "\n-samples: 4\n+samples: 5\ns:10:",
        "\n-verdict 'wrong': 1\n+verdict 'wrong': 0\ns:11:",
        "\n-counter 'os_raised': 0\n+counter 'os_raised': 5\ns:11:",
        "\n-check 'deadlock': 1 or more\n+check 'deadlock': 0\n",
    };

    for (size_t i = 0; i < SIM_COUNT(failures); i++)
        CU_ASSERT(comes_to(&core_adapter, MAIN_AND_PARSE, entries, failures[i]));
}

static void a_failure_says_what_narrows_it(void)
{
    static const char *const cases[][3] = {
        {LINES, "{stack: 'main;a:b c', line: 7, call_line: 2, self: 0}",
         "+self of 'main;a:b c' at line 7 called from line 2: 1\n"},
        {TWO_TITLES, "{stack: f, profile: inner, self: 0}", "+self of 'f' in profile 'inner': 2\n"},
        {NOTICES, "{stack: g, deopts: 0, reason: map, frames: 'g.js:4'}",
         "+deopts 'map' of 'g' at 'g.js:4': 1\n"},
        {NOTICES, "{stack: f, bailout: large}", "+bailout 'large' of 'f': 0\n"},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++)
        CU_ASSERT(comes_to(&core_adapter, cases[i][0], cases[i][1], cases[i][2]));
}

static void unknown_names_are_located(void)
{
    struct subject subject = trial_subject(
        &core_adapter, MAIN_AND_PARSE
        "expect:\n"
        "- {counter: os_riased, count: 0}\n- {verdict: exakt, count: 5}\n- {check: dedlock}");
    static const char *const messages[] = {
        "s:7:13: error: no counter named 'os_riased'; did you mean 'os_raised'?",
        "s:8:13: error: no verdict named 'exakt'; did you mean 'exact'?",
        "s:9:11: error: no check named 'dedlock'; did you mean 'deadlock'?",
    };
    struct sim_text errors = {0};

    CU_ASSERT_FALSE(expect_validate(&subject, &errors));
    for (size_t i = 0; i < SIM_COUNT(messages); i++)
        CU_ASSERT(trial_says(&errors, messages[i]));
    sim_text_free(&errors);
    subject_free(&subject);
}

static void another_profiler_skips_only_the_counters_that_it_lacks(void)
{
    CU_ASSERT(
        comes_to(&sound_adapter, MAIN_AND_PARSE, "{counter: only_in_the_core, count: 1}", ""));
    CU_ASSERT(comes_to(&sound_adapter, MAIN_AND_PARSE, "{counter: os_raised, count: 1}",
                       "+counter 'os_raised': 0\n"));
}

SUITE(TEST(true_expectations_hold), TEST(every_false_expectation_is_shown),
      TEST(a_failure_says_what_narrows_it), TEST(unknown_names_are_located),
      TEST(another_profiler_skips_only_the_counters_that_it_lacks))
