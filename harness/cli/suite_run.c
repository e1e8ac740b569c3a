#include "cli/suite_run.h"

#include "cli/output.h"
#include "report/write.h"
#include "views/json.h"
#include "workers/interrupt.h"

#include <sys/stat.h>
#include <unistd.h>

bool suite_is_one_file(const word_list *operands, const word_list *filters)
{
    struct stat status;

    return operands->count == 1 && filters->count == 0 &&
           !(stat(operands->items[0], &status) == 0 && S_ISDIR(status.st_mode));
}

bool suite_find(struct suite_run *run, const word_list *operands, const word_list *filters,
                struct sim_text *errors)
{
    struct discovery *found = &run->found;

    discover(found, operands, filters);
    if (found->errors.count > 0)
        run->status = STATUS_BAD;
    program_print_errors(&found->errors);
    if (found->scenarios.count > 0)
        return true;
    run->status = found->filtered_out > 0
                      ? command_error(errors, "no scenario matches the --filter")
                      : command_error(errors, "found no scenario: no .yaml or .yml file is there");
    return false;
}

bool suite_may_write(const struct suite_run *run, const char *path)
{
    SIM_EACH (scenario, run->found.scenarios)
        if (!output_is_not_input(path, *scenario))
            return false;
    return true;
}

size_t suite_workers_each(const struct suite_run *run)
{
    size_t workers = run->worker_count ? run->worker_count : pool_cpu_count();

    return SIM_MAX(workers / run->found.scenarios.count, 1);
}

static void work(void *data, size_t job, struct sim_text *reply)
{
    const struct suite_run *run = data;
    SIM_AUTO struct sim_text more = {0};
    struct outcome outcome = {0};

    run->work(run->data, run->found.scenarios.items[job], &outcome, &more);
    outcome_pack(&outcome, reply);
    sim_text_append(reply, sim_text_string(&more), more.count);
    outcome_free(&outcome);
}

static void add_new_lines(struct sim_text *text, const char *lines)
{
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n") + 1;
        if (!memmem(sim_text_string(text), text->count, lines, length))
            sim_text_append(text, lines, length);
    }
}

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct suite_run *run = data;
    const char *path = run->found.scenarios.items[job];
    SIM_AUTO struct sim_text command = {0};
    struct outcome outcome = {0};

    progress_end(&run->progress);
    subject_add_command(&command, run->command, path, run->options);

    const char *more = outcome_collect(&outcome, result, path, command.items);
    if (more && more == result->reply.items + result->reply.count)
        more = NULL;

    bool goes_on = run->collect(run->data, path, &outcome, more);
    run->status = status_worse(run->status, outcome.status);
    run->counts.passed += outcome.status == STATUS_OK;
    run->counts.failed += outcome.status != STATUS_OK;
    run->counts.bad += outcome.status == STATUS_BAD;
    run->counts.updated += outcome.status == STATUS_OK && outcome.accepted.count > 0;
    add_new_lines(&run->reasons, sim_text_string(&outcome.allowances));
    outcome_free(&outcome);
    return goes_on;
}

static void show_progress(void *data)
{
    struct suite_run *run = data;

    progress_show(&run->progress, "%zu of %zu scenarios", run->counts.passed + run->counts.failed,
                  run->found.scenarios.count);
}

static bool is_closed(void *data)
{
    (void)data;
    return interrupt_seen();
}

void suite_run_all(struct suite_run *run)
{
    struct pool pool = {.job_count = run->found.scenarios.count,
                        .worker_count = run->worker_count,
                        .timeout_ns = run->timeout_ns,
                        .work = work,
                        .collect = collect,
                        .on_wait = show_progress,
                        .is_closed = is_closed,
                        .data = run};

    progress_begin(&run->progress, true);
    pool_run(&pool);
    progress_end(&run->progress);
    run->counts.not_run = run->found.scenarios.count - run->counts.passed - run->counts.failed;
}

void suite_free(struct suite_run *run)
{
    discovery_free(&run->found);
    sim_text_free(&run->reasons);
}

bool suite_wants_color(const char *when)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");

    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

/* ---- The report of a sweep or a hunt ---- */

static bool is_live(const struct suite_report *report)
{
    return !report->as_json && output_is_stdout(report->path);
}

bool suite_report_add(struct suite_report *report, const char *path, struct outcome *outcome,
                      json_t *details)
{
    json_t *item =
        json_pack("{so sb}", "path", report_json_string(path), "passed", !outcome->status);
    SIM_AUTO struct sim_text lines = {0};

    if (details)
        json_object_update_new(item, details);
    if (!report->scenarios)
        report->scenarios = json_array();
    json_array_append_new(report->scenarios, item);

    console_add_result(&lines, path, outcome, is_live(report) && suite_wants_color(NULL));
    if (is_live(report)) {
        fputs(lines.items, stdout);
    } else {
        sim_text_add(&report->text, lines.items);
        if (outcome->status != STATUS_OK)
            program_print_errors(&lines);
    }
    program_print_errors(&outcome->errors);
    return output_flush_stdout();
}

enum status suite_report_end(struct suite_report *report, const struct suite_run *run,
                             const struct sim_text *totals, json_t *json)
{
    SIM_AUTO struct sim_text text = report->text;

    json_object_set_new(json, "passed", format_json_number(run->counts.passed));
    json_object_set_new(json, "failed", format_json_number(run->counts.failed));
    json_object_set_new(json, "scenarios", report->scenarios ? report->scenarios : json_array());
    if (report->as_json) {
        sim_text_clear(&text);
        format_json_add(&text, json);
    } else {
        json_decref(json);
        sim_text_printf(&text, "\n%s%s", sim_text_string(totals), sim_text_string(&run->reasons));
        console_add_counts(&text, &run->counts, is_live(report) && suite_wants_color(NULL));
    }
    return output_write(report->path, &text) ? run->status : STATUS_BAD;
}
