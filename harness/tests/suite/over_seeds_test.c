#include "adapters/adapters.h"
#include "suite/over_seeds.h"
#include "tests/run/trial.h"

/* main and parse get a tick each, though parse has 60% of the time. The entries are on line 7. */
#define BIASED(entries) MAIN_AND_PARSE "sampler: {interval: 2ms}\nexpect: [" entries "]"
#define OF_PARSE(keys) BIASED("{stack: 'main;parse', " keys "}")

/* The naive profiler loses the caller of a function in its prologue. */
#define WRONG(entries)                                                         \
    "profiler: {name: naive}\n"                                                \
    "functions: {main: [{work: 2ms}, {signal: prologue}, {call: f}], f: []}\n" \
    "isolates: {app: [{call: main}]}\n"                                        \
    "expect: [{stack: main, seeds: 2, share: 0%..}" entries "]"

static void expectations_hold_and_fail(void)
{
    static const char *const cases[][2] = {
        {OF_PARSE("seeds: 2, share: 50%, bias: -10%..-9.5%, spread: ..0%"), ""},
        {OF_PARSE("seeds: 2, bias: -10.01 %.."), ""},
        {OF_PARSE("seeds: 2, bias: -9.99%..+1%"),
         "\n-bias of 'main;parse' over 2 seeds: -9.99%..1.00%\n"
         "+bias of 'main;parse' over 2 seeds: -10.00%\n"},
        {OF_PARSE("seeds: 2, share: ..49.99%"), "+share of 'main;parse' over 2 seeds: 50.00%\n"},
        {OF_PARSE("seeds: 2, spread: 0.01%.."), "+spread of 'main;parse' over 2 seeds: 0.00%\n"},
        {BIASED("{stack: parse, seeds: 2, bias: 0%}"), "no run has hits or time in that stack"},
        {BIASED("{stack: main, self: 99}"), ""}, /* That is about one run. */
        {TWO_TITLES "expect: [{profile: inner, stack: f, seeds: 2, share: 100%},"
                    " {stack: 'outer;f', seeds: 2, bias: 0%}]",
         ""},
        {WRONG(""), "wrong-sample fired with 2 of 2 seeds"},
        {WRONG(", {check: wrong-sample}"), ""},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct subject subject = trial_subject(&core_adapter, "%s", cases[i][0]);
        struct sim_text failures = {0};

        CU_ASSERT_EQUAL(over_seeds_evaluate(&subject, &failures),
                        *cases[i][1] ? STATUS_FAILED : STATUS_OK);
        CU_ASSERT(trial_says(&failures, cases[i][1]));
        sim_text_free(&failures);
        subject_free(&subject);
    }
}

static void bad_expectations_are_located(void)
{
    static const char *const texts[] = {
        OF_PARSE("bias: 1%"),
        OF_PARSE("seeds: 2, self: 1"),
        OF_PARSE("seeds: 1, bias: 1%"),
        OF_PARSE("seeds: 2, bias: 1"),
        OF_PARSE("seeds: 2, bias: %"),
        OF_PARSE("seeds: 2, bias: 1.%"),
        OF_PARSE("seeds: 2, bias: 1.234%"),
        OF_PARSE("seeds: 2, bias: 100.01%"),
        OF_PARSE("seeds: 2, bias: 1%..-1%"),
        OF_PARSE("seeds: 2, bias: 99999999999999999999%"),
    };

    for (size_t i = 0; i < SIM_COUNT(texts); i++) {
        struct sim_text errors = {0};

        CU_ASSERT_PTR_NULL(sim_scenario_parse("s", texts[i], strlen(texts[i]), NULL, &errors));
        CU_ASSERT(trial_says(&errors, "s:7:"));
        sim_text_free(&errors);
    }
}

SUITE(TEST(expectations_hold_and_fail), TEST(bad_expectations_are_located))
