#include "cli/hunt_several.h"

#include "cli/output.h"
#include "cli/pages.h"
#include "explore/hunt/summary.h"
#include "run/wire.h"
#include "suite/load.h"
#include "workers/guard.h"
#include "workers/interrupt.h"

#include <inttypes.h>

struct hunting {
    struct several_hunts *hunts;
    struct suite_run run;
    struct subject whole; /* has the profiler whose counters the summary is about */
    struct hunt_result sum;
    uint64_t failure_count;
    check_set told;
    struct story story; /* of the first failure */
};

/* ---- In a worker ---- */

static void hunt_one(const struct hunting *hunting, const struct subject *subject,
                     struct hunt_result *result)
{
    struct hunt hunt = hunting->hunts->hunt;
    size_t count = hunting->run.found.scenarios.count;
    size_t at_once = SIM_MIN(hunt.workers ? hunt.workers : pool_cpu_count(), count);

    hunt_aim(&hunt, subject);
    hunt.progress = false;
    hunt.workers = suite_workers_each(&hunting->run);
    if (hunt.time_ns)
        hunt.time_ns = hunt.time_ns / count * at_once + 1;
    hunt_run(&hunt, result);
    /* However short its share of the time, no scenario passes without a run. */
    if (result->runs == 0 && result->out_of_time && !result->finding) {
        hunt.time_ns = 0;
        hunt.runs = hunt_shards(&hunt);
        hunt_run(&hunt, result);
    }
}

/* Drops a finding that the scenario expects. It is the last, since it ended the hunt. */
static void assess(struct outcome *outcome, const struct subject *subject,
                   struct hunt_result *result)
{
    outcome_remark(outcome, "%" PRIu64 " run%s", result->runs, result->runs == 1 ? "" : "s");
    for (struct finding **at = &result->finding; *at; at = &(*at)->next) {
        if (excused_checks(subject) & CHECK_BIT((*at)->ending)) {
            outcome_remark(outcome, "ended by %s as expected", ending_name((*at)->ending));
            free(*at);
            *at = NULL;
            break;
        }
        outcome_fail(outcome, STATUS_FAILED, ending_name((*at)->ending));
    }
    for (enum check check = 0; check < CHECK_COUNT; check++)
        outcome_allow(outcome, subject, check, result->runs_with[check], "run");
}

/* It sends the subject without its scenario, the result, and then each finding. */
static void work(void *data, const char *path, struct outcome *outcome, struct sim_text *more)
{
    const struct hunting *hunting = data;
    struct hunt_result result;
    struct subject subject;

    if (!subject_load(&subject, path, hunting->run.options, &outcome->errors)) {
        outcome_fail(outcome, STATUS_BAD, "bad scenario");
        return;
    }
    hunt_one(hunting, &subject, &result);
    assess(outcome, &subject, &result);
    if (hunting->hunts->hunt.strategy == SIM_EXHAUSTIVE)
        outcome_remark(outcome, "%sfinished", result.complete ? "" : "not ");
    if (result.trouble) {
        file_error(&outcome->errors, path, "the hunt's workers failed: %s", result.trouble);
        outcome_fail(outcome, STATUS_BAD, "did not finish");
    }
    subject_free(&subject);
    wire_put(more, &subject, sizeof subject);
    wire_put(more, &result, sizeof result);
    for (const struct finding *finding = result.finding; finding; finding = finding->next)
        wire_put(more, finding, sizeof *finding);
    hunt_result_free(&result);
}

/* ---- In the command ---- */

static void tell(struct hunting *hunting, const char *path, struct finding *finding,
                 struct outcome *outcome, json_t *details)
{
    struct hunt_failure failure = hunting->hunts->failure;
    struct hunt hunt = hunting->hunts->hunt;
    struct subject subject;

    if (!subject_load(&subject, path, hunting->run.options, &outcome->errors))
        return;
    if (finding->ending == ENDED_IN_HANG)
        guard_set_hang_timeout(KNOWN_HANG_NS);
    hunt_aim(&hunt, &subject);
    failure.subject = &subject;
    failure.hunt = &hunt;
    failure.finding = finding;
    failure.saves_beside = hunting->told != 0;
    failure.story = hunting->told ? NULL : &hunting->story;
    outcome->status =
        status_worse(outcome->status, hunt_failure_report(&failure, &outcome->errors, details));
    hunting->told |= CHECK_BIT(finding->ending);
    subject_free(&subject);
}

static void add_up(struct hunting *hunting, const struct subject *subject,
                   const struct hunt_result *result)
{
    struct hunt_result *sum = &hunting->sum;

    sum->runs += result->runs;
    sum->distinct += result->distinct;
    sum->complete &= result->complete;
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        sum->points[kind] += result->points[kind];
    for (size_t ending = 0; ending < ENDED_WELL; ending++)
        sum->runs_with[ending] += result->runs_with[ending];
    for (size_t i = 0; i < SIM_COUNT(sum->counters_reached); i++)
        if (subject->adapter == hunting->whole.adapter)
            sum->counters_reached[i] |= result->counters_reached[i];
    hunting->failure_count += hunt_finding_count(result);
}

static bool collect(void *data, const char *path, struct outcome *outcome, const char *more)
{
    struct hunting *hunting = data;
    struct hunt hunt = hunting->hunts->hunt;
    struct hunt_result result;
    struct subject subject;

    if (!more)
        return suite_report_add(&hunting->hunts->report, path, outcome, NULL);
    wire_get(&more, &subject, sizeof subject);
    wire_get(&more, &result, sizeof result);

    json_t *json = format_json_object(&subject), *failures = json_array();
    for (struct finding **at = &result.finding; *at; at = &(*at)->next) {
        json_t *details = json_object();

        *at = sim_alloc(1, sizeof **at);
        wire_get(&more, *at, sizeof **at);
        if (!(hunting->told & CHECK_BIT((*at)->ending)))
            tell(hunting, path, *at, outcome, details);
        sim_text_printf(&outcome->failures, "  to repeat: %s\n",
                        hunt_failure_outline(&subject, *at, details));
        json_array_append_new(failures, details);
    }
    hunt_aim(&hunt, &subject);
    summary_add_json(json, &hunt, &result);
    hunt_failure_set_json(json, failures, hunt.keep_going);
    add_up(hunting, &subject, &result);
    hunt_result_free(&result);
    return suite_report_add(&hunting->hunts->report, path, outcome, json);
}

static enum status conclude(struct hunting *hunting, struct sim_text *errors)
{
    struct several_hunts *hunts = hunting->hunts;
    const struct hunt_result *sum = &hunting->sum;
    struct hunt hunt = hunts->hunt;
    json_t *json = format_json_versioned();
    SIM_AUTO struct sim_text text = {0};

    hunt_aim(&hunt, &hunting->whole);
    summary_add_warnings(errors, &hunt, sum);
    summary_add_json(json, &hunt, sum);
    json_object_set_new(json, "failures", format_json_number(hunting->failure_count));

    sim_text_printf(&text, "%s: %" PRIu64 " runs, %" PRIu64 " switch points%s\n",
                    sim_strategy_names[hunt.strategy], sum->runs, hunt_point_count(sum),
                    interrupt_seen() ? " (interrupted)" : "");
    if (hunt.point_budget)
        sim_text_printf(&text,
                        "Each scenario got as many runs as its default schedule fits into %" PRIu64
                        " switch points.\n--runs or --time sets another limit.\n",
                        hunt.point_budget);
    if (hunting->failure_count == 0)
        summary_add_unreached(&text, &hunt, sum);
    if (hunts->html &&
        !page_write_file(hunts->html, story_page(&hunting->whole, &text, &hunting->story)))
        hunting->run.status = STATUS_BAD;
    return suite_report_end(&hunts->report, &hunting->run, &text, json);
}

enum status hunt_several(struct several_hunts *hunts, const word_list *operands,
                         const word_list *filters, struct sim_text *errors)
{
    struct hunting hunting = {hunts,
                              {"hunt", &hunts->options, hunts->hunt.workers, .work = work,
                               .collect = collect, .data = &hunting},
                              subject_without_scenario(&hunts->options),
                              .sum.complete = true};
    struct suite_run *run = &hunting.run;
    enum status status = STATUS_BAD;

    hunts->options.heeds_expect = true;
    hunting.whole.path = operands->items[0];
    if (suite_find(run, operands, filters, errors) && suite_may_write(run, hunts->report.path) &&
        suite_may_write(run, hunts->failure.save_path) && suite_may_write(run, hunts->html)) {
        interrupt_catch();
        suite_run_all(run);
        hunting.sum.complete &= run->counts.not_run == 0;
        status = conclude(&hunting, errors);
    }
    story_free(&hunting.story);
    suite_free(run);
    return status;
}
