#include "cli/command.h"
#include "cli/output.h"
#include "cli/suite_run.h"
#include "explore/sweep.h"
#include "run/wire.h"
#include "suite/load.h"
#include "views/formats.h"
#include "views/json.h"
#include "views/violation.h"

#include <inttypes.h>

struct arguments {
    struct subject_options subject;
    struct option_number step, min_exact, jobs;
    word_list filters;
    const char *format, *output;
};

static const struct option_spec options[] = {
    OPTION("step", step, "N", "add a sample at that step alone", .min = 1),
    OPTION_AS(OPTION_PERCENT, "min-exact", min_exact, "PERCENT",
              "fail below this share of exact samples"),
    SUITE_OPTIONS,
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = format_summary_name),
    OPTION("output", output, "FILE", "write there, not to standard output", .written = true,
           .letter = 'o'),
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

static uint64_t judged_in(const struct verdict_counts *counts)
{
    return sum(counts->all) - counts->limited - counts->excused;
}

/* It rounds down, so that 100.0% means all. */
static void add_percent(struct sim_text *out, int width, uint64_t part, uint64_t whole)
{
    uint64_t permille = part * 1000 / whole;

    sim_text_printf(out, "%*" PRIu64 ".%" PRIu64 "%%", width, permille / 10, permille % 10);
}

static void add_row(struct sim_text *out, const char *name, const uint64_t verdicts[VERDICT_COUNT],
                    uint64_t limited, uint64_t excused, bool wide)
{
    uint64_t judged = sum(verdicts) - limited - excused;

    sim_text_printf(out, "%-12s", name);
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sim_text_printf(out, "%10" PRIu64, verdicts[verdict]);
    if (wide)
        sim_text_printf(out, "%10" PRIu64 "%10" PRIu64, limited, excused);
    if (wide && judged > 0)
        add_percent(out, 5, verdicts[VERDICT_EXACT], judged);
    sim_text_add(out, "\n");
}

static void add_share(struct sim_text *out, const struct verdict_counts *counts)
{
    if (judged_in(counts) > 0) {
        sim_text_add(out, "\n");
        add_percent(out, 0, counts->all[VERDICT_EXACT], judged_in(counts));
        sim_text_printf(out, " of %" PRIu64 " samples are exact.\n", judged_in(counts));
    }
    if (counts->limited)
        sim_text_printf(out, "Left out: %" PRIu64 " that the scenario limits on purpose.\n",
                        counts->limited);
    if (counts->excused)
        sim_text_printf(out, "Left out: %" PRIu64 " that its corruption of the stack made wrong.\n",
                        counts->excused);
}

/* A wide one also has what each kind of step leaves out, and its share of exact samples. */
static void add_table(struct sim_text *out, const struct verdict_counts *counts, bool wide)
{
    sim_text_printf(out, "%-12s", "step");
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sim_text_printf(out, "%10s", verdict_names[verdict]);
    sim_text_add(out, wide ? "   limited   excused   share\n" : "\n");
    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        if (sum(counts->by_step[kind]) > 0)
            add_row(out, sim_step_names[kind], counts->by_step[kind], counts->limited_by_step[kind],
                    counts->excused_by_step[kind], wide);
    add_row(out, "all", counts->all, counts->limited, counts->excused, wide);
    add_share(out, counts);
}

/* Adds to the object, and returns it. */
static json_t *with_counts(json_t *object, const struct verdict_counts *counts, uint64_t steps)
{
    json_t *by_step = json_object();

    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        json_object_set_new(by_step, sim_step_names[kind],
                            format_json_verdicts(counts->by_step[kind]));
    json_object_set_new(object, "verdicts", format_json_verdicts(counts->all));
    json_object_set_new(object, "steps", format_json_number(steps));
    json_object_set_new(object, "limited", format_json_number(counts->limited));
    json_object_set_new(object, "excused", format_json_number(counts->excused));
    json_object_set_new(object, "by_step", by_step);
    return object;
}

/* Returns the checks that fail the sweep. */
static check_set describe_violations(struct sim_text *errors, const struct subject *subject,
                                     const struct run_result *result)
{
    SIM_AUTO struct sim_text command = {0};

    subject_add_command(&command, "sweep", subject->path, subject->options);
    return violations_describe(errors, subject, result, command.items);
}

static enum status hold_to_min_exact(struct option_number least,
                                     const struct verdict_counts *counts, struct sim_text *errors)
{
    uint64_t judged = judged_in(counts), exact = counts->all[VERDICT_EXACT];

    if (!least.given || (judged > 0 && exact * 10000 >= least.value * judged))
        return STATUS_OK;
    if (judged == 0)
        file_error(errors, "profsim", "no sample was judged, so --min-exact is not met");
    else
        file_error(errors, "profsim",
                   "%" PRIu64 " of %" PRIu64
                   " samples are exact, which is below --min-exact %" PRIu64 ".%02" PRIu64 "%%",
                   exact, judged, least.value / 100, least.value % 100);
    return STATUS_FAILED;
}

/* ---- One file ---- */

static enum status write_result(const struct arguments *arguments, const struct subject *subject,
                                const struct run_result *result)
{
    SIM_AUTO struct sim_text out = {0};

    if (arguments->step.value > result->sweep_steps && result->finished)
        return program_error("there is no step %" PRIu64 ": %" PRIu64
                             " are taken while a profile runs",
                             arguments->step.value, result->sweep_steps);
    if (format_summary_is_json(arguments->format, arguments->output))
        format_json_add(&out, with_counts(format_json_summary(subject, result), &result->verdicts,
                                          result->sweep_steps));
    else
        add_table(&out, &result->verdicts, false);
    return output_write(arguments->output, &out) ? STATUS_OK : STATUS_BAD;
}

static enum status sweep_file(const struct arguments *arguments, const char *path,
                              struct sim_text *errors)
{
    struct subject_options swept = arguments->subject;
    struct subject subject;
    struct run_result result;

    swept.sweep = !arguments->step.given;
    if (!output_is_not_input(arguments->output, path) ||
        !subject_load(&subject, path, &swept, errors))
        return STATUS_BAD;
    sweep_run(&subject, arguments->step.value, false, arguments->jobs.value, &result);
    violations_note_allowed(errors, &subject, &result);

    enum status status = describe_violations(errors, &subject, &result) ? STATUS_FAILED : STATUS_OK;
    if (result.finished && result.sweep_steps == 0)
        sim_text_add(
            errors, "profsim: warning: no step was taken while a profile ran, so none was swept\n");
    status =
        status_worse(status, hold_to_min_exact(arguments->min_exact, &result.verdicts, errors));
    status = status_worse(status, write_result(arguments, &subject, &result));
    run_result_free(&result);
    subject_free(&subject);
    return status;
}

/* ---- Several ---- */

struct sweeping {
    struct suite_run run;
    struct suite_report report;
    struct verdict_counts verdicts;
    uint64_t steps, swept;
    check_set described; /* in full, for an earlier scenario */
};

/* A worker sends this, then the violations in full, and then the result. */
struct swept {
    struct subject subject; /* without its scenario */
    uint64_t steps;
    check_set failed;
};

static void remark(struct outcome *outcome, const struct swept *swept,
                   const struct run_result *result)
{
    const struct subject *subject = &swept->subject;
    check_set expected = fired_checks(result) & ~swept->failed & ~allowed_checks(subject);

    outcome_remark(outcome, "%" PRIu64 " of %" PRIu64 " exact", result->verdicts.all[VERDICT_EXACT],
                   judged_in(&result->verdicts));
    if (swept->steps < result->sweep_steps)
        outcome_remark(outcome, "thinned to %" PRIu64 " of its %" PRIu64 " steps", swept->steps,
                       result->sweep_steps);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (expected & CHECK_BIT(check))
            outcome_remark(outcome, "%s as expected", check_names[check]);
    outcome_judge(outcome, subject, result);
}

static void work(void *data, const char *path, struct outcome *outcome, struct sim_text *more)
{
    const struct sweeping *sweeping = data;
    SIM_AUTO struct sim_text violations = {0};
    struct swept swept = {0};
    struct run_result result;

    if (!subject_load(&swept.subject, path, sweeping->run.options, &outcome->errors)) {
        outcome_fail(outcome, STATUS_BAD, "bad scenario");
        return;
    }
    swept.steps = sweep_run(&swept.subject, 0, true, suite_workers_each(&sweeping->run), &result);
    swept.failed = describe_violations(&violations, &swept.subject, &result);
    remark(outcome, &swept, &result);
    subject_free(&swept.subject);
    wire_put(more, &swept, sizeof swept);
    wire_put_string(more, sim_text_string(&violations));
    wire_put_result(more, &result);
    run_result_free(&result);
}

static bool collect(void *data, const char *path, struct outcome *outcome, const char *more)
{
    struct sweeping *sweeping = data;
    struct run_result result;
    struct swept swept;

    if (!more)
        return suite_report_add(&sweeping->report, path, outcome, NULL);
    wire_get(&more, &swept, sizeof swept);

    const char *violations = wire_get_string(&more);
    if (swept.failed & ~sweeping->described)
        sim_text_add(&outcome->errors, violations);
    sweeping->described |= swept.failed;

    wire_get_result(&more, &result);
    verdict_counts_add(&sweeping->verdicts, &result.verdicts);
    sweeping->steps += result.sweep_steps;
    sweeping->swept += swept.steps;

    json_t *details = NULL;
    if (sweeping->report.as_json) {
        details = with_counts(format_json_summary(&swept.subject, &result), &result.verdicts,
                              result.sweep_steps);
        json_object_set_new(details, "swept", format_json_number(swept.steps));
    }
    run_result_free(&result);
    return suite_report_add(&sweeping->report, path, outcome, details);
}

static enum status report_totals(const struct arguments *arguments, struct sweeping *sweeping,
                                 struct sim_text *errors)
{
    json_t *json = with_counts(format_json_versioned(), &sweeping->verdicts, sweeping->steps);
    SIM_AUTO struct sim_text text = {0};

    json_object_set_new(json, "swept", format_json_number(sweeping->swept));
    add_table(&text, &sweeping->verdicts, true);
    if (sweeping->swept < sweeping->steps)
        sim_text_printf(&text,
                        "Not swept: %" PRIu64
                        " steps of long scenarios. One that is named alone is "
                        "swept in full.\n",
                        sweeping->steps - sweeping->swept);

    enum status status = suite_report_end(&sweeping->report, &sweeping->run, &text, json);
    return status_worse(status,
                        hold_to_min_exact(arguments->min_exact, &sweeping->verdicts, errors));
}

static enum status sweep_several(const struct arguments *arguments, const word_list *operands,
                                 struct sim_text *errors)
{
    struct subject_options subject = arguments->subject;
    struct sweeping sweeping = {
        .run = {"sweep", &subject, arguments->jobs.value, .work = work, .collect = collect,
                .data = &sweeping},
        .report = {arguments->output,
                   .as_json = format_summary_is_json(arguments->format, arguments->output)}};
    enum status status = STATUS_BAD;

    if (arguments->step.given)
        return program_error("--step goes with one file alone");
    subject.heeds_expect = true;
    if (suite_find(&sweeping.run, operands, &arguments->filters, errors) &&
        suite_may_write(&sweeping.run, arguments->output)) {
        suite_run_all(&sweeping.run);
        status = report_totals(arguments, &sweeping, errors);
    }
    suite_free(&sweeping.run);
    return status;
}

static enum status sweep_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;

    if (!format_choose(arguments->format, arguments->output, format_summary_name, NULL, errors))
        return STATUS_BAD;
    return suite_is_one_file(operands, &arguments->filters)
               ? sweep_file(arguments, operands->items[0], errors)
               : sweep_several(arguments, operands, errors);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "PATH...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Take a sample at every step of the VM, and judge each.",
    .example = "calls.yaml --profiler naive",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = sweep_main,
};
