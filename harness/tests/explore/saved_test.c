#include "explore/hunt/saved.h"
#include "explore/hunt/shrink.h"
#include "finding.h"
#include "planted.h"
#include "workers/pool.h"

#include <inttypes.h>

/* Returns the run in which a hunt fails. If `saved` is given, the failure is saved there. */
static uint64_t find(const struct subject *subject, struct sim_text *saved)
{
    struct hunt hunt = hunt_of(subject, SIM_RANDOM);
    struct hunt_result result = must_find(&hunt);
    uint64_t run = result.finding->run, deadline_ns = pool_now_ns() + 600000000000;

    if (saved) {
        shrink_schedule(&hunt.target, result.finding, deadline_ns);
        saved_shrink(saved, subject, &hunt, result.finding, deadline_ns);
    }
    hunt_result_free(&result);
    return run;
}

static void with_no_time_the_budget_is_a_guess(void)
{
    static const uint64_t budgets[][2] = {{1, 2000}, {201, 2010}, {20001, 200000}};
    struct subject subject = trial_subject(
        &planted_adapter,
        "about: Old.\nseed: 3\nisolates: {leak: []}\nexpect: [{samples: 0}]\nhunt: {blocks: true}");
    struct hunt hunt = {.target = {.scenario = subject.scenario, .adapter = subject.adapter},
                        .strategy = SIM_EXHAUSTIVE,
                        .bound = 2,
                        .schedule_seed = 5};

    for (size_t i = 0; i < SIM_COUNT(budgets); i++) {
        struct finding finding = {.ending = ENDED_IN_HANG, .run = budgets[i][0]};
        struct sim_text text = {0};

        saved_shrink(&text, &subject, &hunt, &finding, 0);
        CU_ASSERT(trial_says(&text, "about: A hunt found a schedule of this that ends in hang.\n"));
        CU_ASSERT(trial_says(&text, "# hunt.runs is a guess"));

        struct subject saved = trial_subject(&planted_adapter, "%s", text.items);
        const struct sim_scenario *scenario = saved.scenario;

        CU_ASSERT_EQUAL(scenario->hunt.runs, budgets[i][1]);
        CU_ASSERT(scenario->hunt.strategy == SIM_EXHAUSTIVE && scenario->hunt.bound == 2);
        CU_ASSERT(scenario->seed == 3 && scenario->hunt.seed == 5);
        CU_ASSERT(!scenario->hunt.blocks && !scenario->hunt.injects);
        CU_ASSERT_EQUAL(scenario->expectation_count, 0);
        CU_ASSERT_STRING_EQUAL(subject_own_profiler(&saved), "planted");
        subject_free(&saved);
        sim_text_free(&text);
    }
    subject_free(&subject);
}

/* The padding hides the race among many points, and is gone from the saved file. */
static void the_budget_is_that_of_the_shrunk_scenario(void)
{
    struct subject subject = trial_subject(
        &planted_adapter, "functions: {f: [{work: 1us}]}\n"
                          "isolates: {two-preemptions: [{repeat: 40, do: [{call: f}]}]}");
    struct sim_text text = {0}, failures = {0}, expected = {0};
    uint64_t first = find(&subject, &text);
    struct subject saved = trial_subject(&planted_adapter, "%s", text.items);
    uint64_t again = find(&saved, NULL);

    CU_ASSERT(first > 200 && first != again);
    CU_ASSERT_EQUAL(saved.scenario->hunt.runs, again > 200 ? again * 10 : 2000);
    CU_ASSERT_PTR_NULL(strstr(text.items, "is a guess"));

    saved.scenario->hunt.token = NULL;
    sim_text_printf(&expected, "run %" PRIu64 " of its hunt ends in profiler-error", again);
    CU_ASSERT_EQUAL(saved_check(&saved, &failures), STATUS_FAILED);
    CU_ASSERT(trial_says(&failures, expected.items));
    sim_text_free(&text);
    sim_text_free(&failures);
    sim_text_free(&expected);
    subject_free(&saved);
    subject_free(&subject);
}

static void a_token_is_replayed_only_while_it_fits(void)
{
    static const struct {
        const char *bug, *from, *to; /* the saved text is edited so */
        const char *failure;
        bool afresh;
    } cases[] = {
        {"one-preemption", "", "", "error: profiler-error", false},
        {"one-preemption", "token: v1-", "token: v2-", "ends in profiler-error", true},
        {"one-preemption", "one-preemption", "spin-lock", "", false},
        {"leak", "", "", "error: memory-left", false},
        /* A token that only refuses cannot tell that the allocations have changed. */
        {"leak", "isolates:", "isolates:\n  spin-lock: []", "ends in memory-left", true},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct subject subject =
            trial_subject(&planted_adapter, "isolates: {%s: []}", cases[i].bug);
        struct sim_text text = {0}, failures = {0};

        find(&subject, &text);

        const char *at = strstr(text.items, cases[i].from);
        CU_ASSERT_PTR_NOT_NULL_FATAL(at);
        struct subject saved = trial_subject(&planted_adapter, "%.*s%s%s", (int)(at - text.items),
                                             text.items, cases[i].to, at + strlen(cases[i].from));

        CU_ASSERT(saved_validate(&saved, &failures));
        CU_ASSERT_EQUAL(saved_check(&saved, &failures),
                        *cases[i].failure ? STATUS_FAILED : STATUS_OK);
        CU_ASSERT(trial_says(&failures, cases[i].failure));
        CU_ASSERT_EQUAL(strstr(sim_text_string(&failures), "of its hunt") != NULL, cases[i].afresh);
        sim_text_free(&text);
        sim_text_free(&failures);
        subject_free(&saved);
        subject_free(&subject);
    }
}

SUITE(TEST(with_no_time_the_budget_is_a_guess), TEST(the_budget_is_that_of_the_shrunk_scenario),
      TEST(a_token_is_replayed_only_while_it_fits))
