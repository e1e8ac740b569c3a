#include "adapters/adapters.h"
#include "explore/survey.h"
#include "tests/run/trial.h"

static struct survey take(const struct subject *subject, uint64_t seed_count, const char *title)
{
    struct survey survey = {.subject = subject, .seed_count = seed_count, .title = title};
    struct sim_text errors = {0};

    CU_ASSERT_EQUAL(survey_run(&survey, &errors), STATUS_OK);
    CU_ASSERT(trial_says(&errors, ""));
    sim_text_free(&errors);
    return survey;
}

static void shares_that_no_seed_changes(void)
{
    static const struct {
        const char *scenario, *title;
        uint64_t samples;
        size_t count;
        struct expected_row {
            const char *stack;
            int64_t true_ppm, share_ppm, bias_ppm;
        } rows[2];
    } cases[] = {
        {MAIN_AND_PARSE "sampler: {interval: 2ms}",
         NULL,
         2,
         2,
         {{"main;parse", 600000, 500000, -100000}, {"main", 400000, 500000, 100000}}},
        /* With no tick there is no share. */
        {MAIN_AND_PARSE "sampler: {interval: 9ms}",
         NULL,
         0,
         2,
         {{"main;parse", 600000, 0, -600000}, {"main", 400000, 0, -400000}}},
        /* Thirds round to the nearest. */
        {"isolates: {app: [{work: 1ms}, {gc: 2ms}]}",
         NULL,
         3,
         2,
         {{"(garbage collector)", 666667, 666667, 0}, {"(program)", 333333, 333333, 0}}},
        /* Each title is a whole. */
        {TWO_TITLES,
         NULL,
         6,
         2,
         {{"inner;f", 1000000, 1000000, 0}, {"outer;f", 1000000, 1000000, 0}}},
        {TWO_TITLES, "outer", 4, 1, {{"f", 1000000, 1000000, 0}}},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct subject subject = trial_subject(&core_adapter, "%s", cases[i].scenario);
        struct survey survey = take(&subject, 2, cases[i].title);

        CU_ASSERT(survey.samples.min == cases[i].samples && survey.samples.max == cases[i].samples);
        CU_ASSERT_EQUAL_FATAL(survey.rows.count, cases[i].count);
        for (size_t j = 0; j < cases[i].count; j++) {
            const struct survey_row *row = &survey.rows.items[j];
            const struct expected_row *expected = &cases[i].rows[j];

            CU_ASSERT_STRING_EQUAL(row->stack, expected->stack);
            CU_ASSERT_EQUAL(row->true_ppm, expected->true_ppm);
            CU_ASSERT_EQUAL(row->share_ppm, expected->share_ppm);
            CU_ASSERT_EQUAL(row->bias_ppm, expected->bias_ppm);
            CU_ASSERT_EQUAL(row->spread_ppm, 0);
        }
        survey_free(&survey);
        subject_free(&subject);
    }
}

static bool lands_in_heads(struct subject subject, uint64_t seed)
{
    struct run_result result;
    bool heads = false;

    subject.seed = seed;
    subject_run(&subject, (struct run_request){0}, "", &result);

    const struct report_profile *profile = result.profiles.items[0].sampled;
    for (const struct report_node *node = profile->nodes;
         node < profile->nodes + profile->node_count; node++)
        heads |= node->self && strcmp(profile->functions[node->function].name, "heads") == 0;
    run_result_free(&result);
    return heads;
}

/* There is one tick, at 1 ms plus up to 999 us, and it is as likely in either function. */
static void the_figures_are_those_of_the_single_runs(void)
{
    struct subject subject = trial_subject(
        &core_adapter, "seed: 5\nsampler: {jitter: 999us}\n"
                       "functions: {heads: [{work: 1499.5us}], tails: [{work: 499.5us}]}\n"
                       "isolates: {app: [{call: heads}, {call: tails}]}");
    int64_t heads = lands_in_heads(subject, 5);

    /* Each length, so that every seed has to be in its place. */
    for (int64_t runs = 2; runs <= 12; runs++) {
        struct survey survey = take(&subject, (uint64_t)runs, NULL);
        const struct survey_row *row = &survey.rows.items[0];

        heads += lands_in_heads(subject, (uint64_t)(4 + runs));

        int64_t share = (heads * 1000000 + runs / 2) / runs, spread = row->spread_ppm;
        int64_t variance = 1000000000000 * heads * (runs - heads) / (runs * (runs - 1));

        CU_ASSERT_STRING_EQUAL(row->stack, "heads");
        CU_ASSERT_EQUAL(row->true_ppm, 750125); /* 1499.5 of 1999 */
        CU_ASSERT_EQUAL(row->share_ppm, share);
        CU_ASSERT(labs(row->bias_ppm - (share - 750125)) <= 1);
        CU_ASSERT(labs(spread * spread - variance) <= spread); /* the nearest whole root */
        survey_free(&survey);
    }
    CU_ASSERT(heads > 0 && heads < 12);
    subject_free(&subject);
}

/* The naive profiler loses the caller of a function in its prologue. */
static void a_check_that_fires_names_its_first_seed(void)
{
    struct subject subject = trial_subject(
        &naive_adapter, "seed: 7\nfunctions: {main: [{signal: prologue}, {call: f}], f: []}\n"
                        "isolates: {app: [{call: main}]}");
    struct survey survey = take(&subject, 3, NULL);
    struct sim_text text = {0};

    for (enum check check = 0; check < CHECK_COUNT; check++)
        CU_ASSERT_EQUAL(survey_describe_check(&text, &survey, check),
                        strcmp(check_names[check], "wrong-sample") == 0);
    CU_ASSERT(trial_says(&text, "s: error: wrong-sample fired with 3 of 3 seeds\n"
                                "  to repeat: profsim run s --seed 7\n"));
    sim_text_free(&text);
    survey_free(&survey);
    subject_free(&subject);
}

static void halves_round_away_from_zero(void)
{
    static const struct {
        int64_t ppm;
        const char *percent;
    } cases[] = {{49, "0.00%"},   {50, "0.01%"},        {-49, "0.00%"},
                 {-50, "-0.01%"}, {-123456, "-12.35%"}, {999950, "100.00%"}};

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct sim_text text = {0};

        survey_add_percent(&text, survey_round(cases[i].ppm));
        CU_ASSERT_STRING_EQUAL(text.items, cases[i].percent);
        sim_text_free(&text);
    }
}

static int set_up_once_only(const struct profsim_settings *settings)
{
    static bool used;

    if (used)
        abort();
    used = true;
    return core_adapter.setup(settings);
}

/* The second profiler cannot run twice in a process, so each of its runs ends up in a fork. */
static void runs_that_share_a_process_give_the_same_figures(void)
{
    struct profsim_adapter fragile = core_adapter;
    struct subject subject =
        trial_subject(&core_adapter, "functions: {a: [{work: 0ms..9ms}], b: [{work: 0ms..5ms}]}\n"
                                     "isolates: {app: [{call: a}, {call: b}]}");
    struct survey shared = take(&subject, 35, NULL);

    fragile.setup = set_up_once_only;
    subject.adapter = &fragile;

    struct survey apart = take(&subject, 35, NULL);

    CU_ASSERT_FATAL(shared.rows.count == 2 && apart.rows.count == 2);
    CU_ASSERT_EQUAL(shared.rows.items[0].share_ppm, apart.rows.items[0].share_ppm);
    CU_ASSERT_EQUAL(shared.rows.items[0].spread_ppm, apart.rows.items[0].spread_ppm);
    CU_ASSERT(shared.rows.items[0].spread_ppm > 0);
    survey_free(&shared);
    survey_free(&apart);
    subject_free(&subject);
}

SUITE(TEST(shares_that_no_seed_changes), TEST(the_figures_are_those_of_the_single_runs),
      TEST(a_check_that_fires_names_its_first_seed), TEST(halves_round_away_from_zero),
      TEST(runs_that_share_a_process_give_the_same_figures))
