#include "cli/command.h"
#include "cli/output.h"
#include "explore/sweep.h"
#include "suite/load.h"
#include "views/formats.h"
#include "views/json.h"
#include "views/violation.h"

#include <inttypes.h>

struct arguments {
    struct subject_options subject;
    struct option_number step;
    const char *format, *output;
};

static const struct option_spec options[] = {
    OPTION("step", step, "N", "add a sample at that step alone", .min = 1),
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = format_summary_name),
    OPTION("output", output, "FILE", "write there, not to standard output", .letter = 'o'),
    SUBJECT_OVERRIDES,
    SUBJECT_OPTIONS,
    {0},
};

static uint64_t sum(const uint64_t verdicts[VERDICT_COUNT])
{
    uint64_t total = 0;

    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += verdicts[verdict];
    return total;
}

static void add_row(struct sim_text *out, const char *name, const uint64_t verdicts[VERDICT_COUNT])
{
    sim_text_printf(out, "%-12s", name);
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sim_text_printf(out, "%10" PRIu64, verdicts[verdict]);
    sim_text_add(out, "\n");
}

static void add_share(struct sim_text *out, const struct run_result *result)
{
    uint64_t judged =
        sum(result->verdicts.all) - result->verdicts.limited - result->verdicts.excused;

    if (judged > 0) {
        uint64_t permille = result->verdicts.all[VERDICT_EXACT] * 1000 / judged;

        sim_text_printf(out, "\n%" PRIu64 ".%" PRIu64 "%% of %" PRIu64 " samples are exact.\n",
                        permille / 10, permille % 10, judged);
    }
    if (result->verdicts.limited)
        sim_text_printf(out, "Left out: %" PRIu64 " that the scenario limits on purpose.\n",
                        result->verdicts.limited);
    if (result->verdicts.excused)
        sim_text_printf(out, "Left out: %" PRIu64 " that its corruption of the stack made wrong.\n",
                        result->verdicts.excused);
}

static void add_table(struct sim_text *out, const struct run_result *result)
{
    sim_text_printf(out, "%-12s", "step");
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sim_text_printf(out, "%10s", verdict_names[verdict]);
    sim_text_add(out, "\n");
    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        if (sum(result->verdicts.by_step[kind]) > 0)
            add_row(out, sim_step_names[kind], result->verdicts.by_step[kind]);
    add_row(out, "all", result->verdicts.all);
    add_share(out, result);
}

static json_t *sweep_json(const struct subject *subject, const struct run_result *result)
{
    json_t *by_step = json_object();

    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        json_object_set_new(by_step, sim_step_names[kind],
                            format_json_verdicts(result->verdicts.by_step[kind]));

    json_t *object = format_json_summary(subject, result);
    json_object_set_new(object, "steps", format_json_number(result->sweep_steps));
    json_object_set_new(object, "limited", format_json_number(result->verdicts.limited));
    json_object_set_new(object, "excused", format_json_number(result->verdicts.excused));
    json_object_set_new(object, "by_step", by_step);
    return object;
}

static void describe_violations(struct sim_text *errors, const struct subject *subject,
                                const struct run_result *result, uint64_t step)
{
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        const struct violation *violation = &result->violations[check];
        SIM_AUTO struct sim_text command = {0};

        sweep_add_command(&command, subject, violation->sweep_step ? violation->sweep_step : step);
        violation_describe(errors, subject, check, violation, command.items);
    }
}

static enum status write_result(const struct arguments *arguments, const struct subject *subject,
                                const struct run_result *result)
{
    SIM_AUTO struct sim_text out = {0};

    if (arguments->step.value > result->sweep_steps && result->finished)
        return program_error("there is no step %" PRIu64 ": %" PRIu64
                             " are taken while a profile runs",
                             arguments->step.value, result->sweep_steps);
    if (format_summary_is_json(arguments->format, arguments->output))
        format_json_add(&out, sweep_json(subject, result));
    else
        add_table(&out, result);

    bool written = output_write(arguments->output, &out);
    return written ? STATUS_OK : STATUS_BAD;
}

static enum status sweep_subject(const struct arguments *arguments, const struct subject *subject,
                                 struct sim_text *errors)
{
    struct run_result result;

    sweep_run(subject, arguments->step.value, &result);
    describe_violations(errors, subject, &result, arguments->step.value);
    if (result.finished && result.sweep_steps == 0)
        sim_text_add(
            errors, "profsim: warning: no step was taken while a profile ran, so none was swept\n");

    enum status status = status_worse(write_result(arguments, subject, &result),
                                      run_failed(&result) ? STATUS_FAILED : STATUS_OK);
    run_result_free(&result);
    return status;
}

static enum status sweep_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    const char *path = operands->items[0];
    enum status status = STATUS_BAD;
    struct subject_options swept = arguments->subject;
    struct subject subject;

    if (!format_choose(arguments->format, arguments->output, format_summary_name, NULL, errors))
        return STATUS_BAD;
    swept.sweep = !arguments->step.given;
    if (output_is_not_input(arguments->output, path) &&
        subject_load(&subject, path, &swept, errors)) {
        status = sweep_subject(arguments, &subject, errors);
        subject_free(&subject);
    }
    return status;
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "FILE",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Take a sample at every step of the VM, and judge each.",
    .example = "calls.yaml --profiler naive",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = sweep_main,
};
