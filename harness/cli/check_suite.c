#include "cli/check_suite.h"

#include "cli/output.h"
#include "suite/discover.h"
#include "suite/examine.h"
#include "suite/pages.h"
#include "suite/results.h"
#include "workers/progress.h"

struct checking {
    const struct check_options *options;
    struct discovery found;
    struct pool pool;
    struct tally tally;
    struct progress_line progress;
    struct sim_text junit_cases;
    struct result_pages pages;
    enum status status;
};

/* Empties the text. */
static bool print(struct sim_text *text)
{
    fputs(sim_text_string(text), stdout);
    sim_text_free(text);
    return output_flush_stdout();
}

static void work(void *data, size_t job, struct sim_text *reply)
{
    const struct checking *checking = data;
    struct outcome outcome = {0};

    examine(checking->options, checking->found.scenarios.items[job], &outcome);
    outcome_pack(&outcome, reply);
    outcome_free(&outcome);
}

static void count(struct checking *checking, const struct outcome *outcome)
{
    checking->status = status_worse(checking->status, outcome->status);
    checking->tally.passed += outcome->status == STATUS_OK;
    checking->tally.failed += outcome->status != STATUS_OK;
    checking->tally.bad += outcome->status == STATUS_BAD;
    checking->tally.updated += outcome->status == STATUS_OK && outcome->accepted.count > 0;
}

static void show_progress(void *data)
{
    struct checking *checking = data;

    progress_show(&checking->progress, "%zu of %zu scenarios",
                  checking->tally.passed + checking->tally.failed, checking->pool.job_count);
}

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct checking *checking = data;
    const struct check_options *options = checking->options;
    const char *path = checking->found.scenarios.items[job];
    struct outcome outcome = {0};
    struct sim_text text = {0};

    progress_end(&checking->progress);
    examine_collect(options, path, &checking->pool, result, &outcome);
    /* Here and not in the worker, which may be killed with no chance to tidy up. */
    if (outcome.accepted.count > 0 && !output_write(outcome.accepted.items, &outcome.golden))
        outcome_fail(&outcome, STATUS_BAD, "golden not written");
    count(checking, &outcome);

    if (options->junit_path)
        junit_add_case(&checking->junit_cases, path, &outcome);
    if (options->html_folder && !result_pages_add(&checking->pages, path, &outcome))
        checking->status = STATUS_BAD;
    if (options->tap)
        tap_add_result(&text, job + 1, path, &outcome);
    else
        console_add_result(&text, path, &outcome, options->color);

    bool printed = print(&text);
    program_print_errors(&outcome.errors);
    outcome_free(&outcome);
    return printed;
}

static void warn_of_orphans(const struct discovery *found)
{
    struct sim_text warnings = {0};

    SIM_EACH (path, found->orphans) {
        sim_text_add_printable(&warnings, *path);
        sim_text_add(&warnings, ": warning: this golden has no scenario\n");
    }
    program_print_errors(&warnings);
    sim_text_free(&warnings);
}

static void print_tally(const struct checking *checking)
{
    const struct check_options *options = checking->options;
    struct sim_text lines = {0}, comments = {0};

    console_add_tally(&lines, &checking->tally, options->color && !options->tap);
    tap_add_comments(&comments, &lines);
    print(options->tap ? &comments : &lines);
    sim_text_free(&lines);
    sim_text_free(&comments);
}

static bool write_junit(const struct checking *checking)
{
    struct sim_text document = {0};

    junit_add_document(&document, &checking->junit_cases, &checking->tally);

    bool written = output_write(checking->options->junit_path, &document);
    sim_text_free(&document);
    return written;
}

static void check_found(struct checking *checking)
{
    const struct check_options *options = checking->options;
    struct sim_text plan = {0};

    checking->pool = (struct pool){
        .job_count = checking->found.scenarios.count,
        .worker_count = options->jobs,
        .timeout_ns = options->timeout_ns,
        .work = work,
        .collect = collect,
        .on_wait = show_progress,
        .data = checking,
    };
    if (options->tap)
        tap_add_plan(&plan, checking->pool.job_count);
    progress_begin(&checking->progress, true);
    if (print(&plan))
        pool_run(&checking->pool);
    warn_of_orphans(&checking->found);
    print_tally(checking);
    /* Without standard output the jobs were dropped, and a report would be short of them. */
    if (!output_flush_stdout() || (options->junit_path && !write_junit(checking)) ||
        (options->html_folder && !result_pages_write_index(&checking->pages)))
        checking->status = STATUS_BAD;
}

/* `--junit a.yaml b.yaml` is a slip that would cost a scenario. */
static bool junit_path_is_safe(const struct checking *checking)
{
    const char *path = checking->options->junit_path;

    if (path && discover_names_input(path)) {
        program_error(
            "will not write JUnit XML to '%s', which is named like a scenario or a golden", path);
        return false;
    }
    SIM_EACH (scenario, checking->found.scenarios)
        if (!output_spares(path, *scenario))
            return false;
    return true;
}

enum status check_scenarios(const struct check_options *options)
{
    struct checking checking = {.options = options};
    struct discovery *found = &checking.found;

    discover(found, options->paths, options->filters);
    program_print_errors(&found->errors);
    if (found->errors.count > 0)
        checking.status = STATUS_BAD;

    if (found->scenarios.count == 0) {
        warn_of_orphans(found);
        checking.status = found->filtered_out > 0
                              ? program_error("no scenario matches the --filter")
                              : program_error("found no scenario: no .yaml or .yml file is there");
    } else if (junit_path_is_safe(&checking) &&
               (!options->html_folder ||
                result_pages_begin(&checking.pages, options->html_folder))) {
        check_found(&checking);
    } else {
        checking.status = STATUS_BAD;
    }
    sim_text_free(&checking.junit_cases);
    result_pages_free(&checking.pages);
    discovery_free(found);
    return checking.status;
}
