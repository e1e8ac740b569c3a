#include "suite/over_seeds.h"

#include "explore/survey.h"
#include "suite/diff.h"
#include "suite/expect.h"
#include "workers/allowed.h"

#include <inttypes.h>
#include <string.h>

static bool serves(const struct survey *survey, const struct sim_expectation *expectation)
{
    return survey->seed_count == expectation->seeds &&
           strcmp(survey->title ? survey->title : "",
                  expectation->profile ? expectation->profile : "") == 0;
}

static const struct survey_row *find_row(const struct survey *survey, const char *stack)
{
    SIM_EACH (row, survey->rows)
        if (strcmp(row->stack, stack) == 0)
            return row;
    return NULL;
}

static int32_t measure(const struct survey_row *row, enum sim_subject subject)
{
    if (subject == SIM_EXPECT_SHARE)
        return survey_round(row->share_ppm);
    return survey_round(subject == SIM_EXPECT_BIAS ? row->bias_ppm : row->spread_ppm);
}

static void add_expectation(struct sim_text *out, const struct sim_expectation *expectation,
                            struct sim_percent_range range)
{
    expect_add_subject(out, expectation);
    sim_text_printf(out, " over %" PRIu32 " seeds: ", expectation->seeds);
    survey_add_percent(out, range.min);
    if (range.max != range.min) {
        sim_text_add(out, "..");
        survey_add_percent(out, range.max);
    }
    sim_text_add(out, "\n");
}

static bool evaluate(const struct survey *survey, const struct sim_expectation *expectation,
                     struct sim_text *failures)
{
    const struct survey_row *row = find_row(survey, expectation->stack);
    SIM_AUTO struct sim_text expected = {0}, actual = {0};

    if (!row) {
        subject_add_error(failures, survey->subject, expectation->place,
                          "this expectation fails: no run has hits or time in that stack itself");
        return false;
    }

    int32_t found = measure(row, expectation->subject);
    if (found >= expectation->percent.min && found <= expectation->percent.max)
        return true;
    subject_add_error(failures, survey->subject, expectation->place, "this expectation fails");
    add_expectation(&expected, expectation, expectation->percent);
    add_expectation(&actual, expectation, (struct sim_percent_range){found, found});
    diff_unified(failures, NULL, expected.items, actual.items);
    return false;
}

static enum status take_survey(struct survey *survey, const struct subject *subject,
                               const struct sim_expectation *expectation, struct sim_text *failures)
{
    survey_free(survey);
    /* One worker, since `check` already has one for each CPU. */
    *survey = (struct survey){.subject = subject,
                              .seed_count = expectation->seeds,
                              .title = expectation->profile,
                              .worker_count = 1};

    enum status status = survey_run(survey, failures);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (!(expected_checks(subject->scenario) & CHECK_BIT(check)) &&
            survey_describe_check(failures, survey, check))
            status = status_worse(status, STATUS_FAILED);
    return status;
}

enum status over_seeds_evaluate(const struct subject *subject, struct sim_text *failures)
{
    struct survey survey = {0};
    enum status status = STATUS_OK;
    bool held = true;

    for (uint32_t i = 0; i < subject->scenario->expectation_count && status == STATUS_OK; i++) {
        const struct sim_expectation *expectation = &subject->scenario->expectations[i];

        if (!expectation->seeds)
            continue;
        if (!serves(&survey, expectation))
            status = take_survey(&survey, subject, expectation, failures);
        if (status == STATUS_OK)
            held &= evaluate(&survey, expectation, failures);
    }
    survey_free(&survey);
    return status_worse(status, held ? STATUS_OK : STATUS_FAILED);
}
