#include "cli/seeds.h"

#include "cli/output.h"
#include "report/write.h"
#include "views/formats.h"
#include "views/json.h"
#include "views/violation.h"

#include <inttypes.h>

static void add_cell(struct sim_text *out, int64_t ppm, bool with_sign)
{
    SIM_AUTO struct sim_text cell = {0};
    int32_t hundredths = survey_round(ppm);

    sim_text_add(&cell, with_sign && hundredths > 0 ? "+" : "");
    survey_add_percent(&cell, hundredths);
    sim_text_printf(out, "%8s ", cell.items);
}

static void add_table(struct sim_text *out, const struct survey *survey)
{
    sim_text_printf(out, "%" PRIu64 " runs from seed %" PRIu64 ", with %" PRIu64,
                    survey->seed_count, survey->subject->seed, survey->samples.min);
    if (survey->samples.max != survey->samples.min)
        sim_text_printf(out, " to %" PRIu64, survey->samples.max);
    sim_text_printf(out, " sample%s each\n\n", survey->samples.max == 1 ? "" : "s");
    sim_text_printf(out, "%8s %8s %8s %8s  stack\n", "true", "share", "bias", "spread");
    SIM_EACH (row, survey->rows) {
        add_cell(out, row->true_ppm, false);
        add_cell(out, row->share_ppm, false);
        add_cell(out, row->bias_ppm, true);
        add_cell(out, row->spread_ppm, false);
        sim_text_add_line(out, " %s", row->stack);
    }
    sim_text_add(out, "\nshare: the mean of the runs; bias: share less true; "
                      "spread: the standard deviation of one run\n");
}

/* One correctly rounded division, so every compiler gives the same digits. */
static double fraction(int64_t ppm)
{
    return (double)ppm / 1e6;
}

static json_t *stacks_json(const struct survey *survey)
{
    json_t *array = json_array();

    SIM_EACH (row, survey->rows)
        json_array_append_new(
            array, json_pack("{so sf sf sf sf}", "stack", report_json_string(row->stack), "true",
                             fraction(row->true_ppm), "share", fraction(row->share_ppm), "bias",
                             fraction(row->bias_ppm), "spread", fraction(row->spread_ppm)));
    return array;
}

static void add_json(struct sim_text *out, const struct survey *survey)
{
    json_t *object = format_json_object(survey->subject);

    json_object_set_new(object, "seeds", format_json_number(survey->seed_count));
    json_object_set_new(object, "samples_min", format_json_number(survey->samples.min));
    json_object_set_new(object, "samples_max", format_json_number(survey->samples.max));
    json_object_set_new(object, "violations",
                        format_json_violations(survey->subject, survey->violations,
                                               survey->runs_with, survey->first_seeds));
    json_object_set_new(object, "stacks", stacks_json(survey));
    format_json_add(out, object);
}

enum status seeds_run(struct survey *survey, const char *format, const char *output_path,
                      struct sim_text *errors)
{
    enum status status = survey_run(survey, errors);
    SIM_AUTO struct sim_text text = {0};

    if (status == STATUS_OK) {
        (format_summary_is_json(format, output_path) ? add_json : add_table)(&text, survey);
        status = output_write(output_path, &text) ? STATUS_OK : STATUS_BAD;
        for (enum check check = 0; check < CHECK_COUNT; check++) {
            violation_note_allowed(errors, survey->subject, check, survey->runs_with[check],
                                   "seed");
            if (survey_describe_check(errors, survey, check))
                status = status_worse(status, STATUS_FAILED);
        }
    }
    survey_free(survey);
    return status;
}
