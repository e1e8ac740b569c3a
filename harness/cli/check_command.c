#include "cli/command.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "suite/discover.h"
#include "suite/examine.h"
#include "suite/results.h"
#include "workers/progress.h"

#include <string.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_NS UINT64_C(60000000000)

struct arguments {
    struct subject_options subject;
    bool update, as_is, tap;
    struct option_number jobs, timeout;
    word_list filters;
    const char *junit, *html, *color;
};

static const char *color_choice(size_t index)
{
    static const char *const names[] = {"auto", "always", "never", NULL};

    return names[index];
}

static const struct option_spec options[] = {
    OPTION("update", update, NULL, "write the goldens of scenarios that otherwise pass"),
    OPTION("as-is", as_is, NULL, "hold another profiler than a scenario's to its golden alone"),
    OPTION("jobs", jobs, "N", "scenarios at a time (default: one for each CPU)", .min = 1,
           .letter = 'j'),
    OPTION("filter", filters, "TEXT", "only paths that hold the text, or match it as a glob"),
    OPTION_AS(OPTION_DURATION, "timeout", timeout, "SECONDS",
              "real time for each scenario (default: 60; 0 is no limit)"),
    OPTION("junit", junit, "FILE", "also write the results as JUnit XML"),
    OPTION("html", html, "DIR", "also write an index there, and a page for each failure"),
    OPTION("tap", tap, NULL, "print the results as TAP"),
    OPTION("color", color, "WHEN", "when to use colour", .choices = color_choice),
    SUBJECT_OPTIONS,
    {0},
};

static bool wants_color(const char *when)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");

    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

struct checking {
    const struct arguments *arguments;
    struct check_options options;
    struct discovery found;
    struct pool pool;
    struct check_counts counts;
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

    examine(&checking->options, checking->found.scenarios.items[job], &outcome);
    outcome_pack(&outcome, reply);
    outcome_free(&outcome);
}

static void count(struct checking *checking, const struct outcome *outcome)
{
    checking->status = status_worse(checking->status, outcome->status);
    checking->counts.passed += outcome->status == STATUS_OK;
    checking->counts.failed += outcome->status != STATUS_OK;
    checking->counts.bad += outcome->status == STATUS_BAD;
    checking->counts.updated += outcome->status == STATUS_OK && outcome->accepted.count > 0;
}

static void show_progress(void *data)
{
    struct checking *checking = data;

    progress_show(&checking->progress, "%zu of %zu scenarios",
                  checking->counts.passed + checking->counts.failed, checking->pool.job_count);
}

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct checking *checking = data;
    const struct arguments *arguments = checking->arguments;
    const char *path = checking->found.scenarios.items[job];
    struct outcome outcome = {0};
    struct sim_text text = {0};

    progress_end(&checking->progress);
    examine_collect(&checking->options, path, &checking->pool, result, &outcome);
    /* Here and not in the worker, which may be killed with no chance to tidy up. */
    if (outcome.accepted.count > 0 && !output_write(outcome.accepted.items, &outcome.golden))
        outcome_fail(&outcome, STATUS_BAD, "golden not written");
    count(checking, &outcome);

    if (arguments->junit)
        junit_add_case(&checking->junit_cases, path, &outcome);
    if (arguments->html && !result_pages_add(&checking->pages, path, &outcome))
        checking->status = STATUS_BAD;
    if (arguments->tap)
        tap_add_result(&text, job + 1, path, &outcome);
    else
        console_add_result(&text, path, &outcome, wants_color(arguments->color));

    bool printed = print(&text);
    program_print_errors(&outcome.errors);
    outcome_free(&outcome);
    return printed;
}

static void warn_of_orphans(const struct discovery *found)
{
    struct sim_text warnings = {0};

    SIM_EACH (path, found->orphans)
        sim_text_add_line(&warnings, "%s: warning: this golden has no scenario", *path);
    program_print_errors(&warnings);
}

static void print_counts(const struct checking *checking)
{
    const struct arguments *arguments = checking->arguments;
    SIM_AUTO struct sim_text lines = {0}, comments = {0};

    console_add_counts(&lines, &checking->counts, wants_color(arguments->color) && !arguments->tap);
    tap_add_comments(&comments, &lines);
    print(arguments->tap ? &comments : &lines);
}

static bool write_junit(const struct checking *checking)
{
    SIM_AUTO struct sim_text document = {0};

    junit_add_document(&document, &checking->junit_cases, &checking->counts);

    return output_write(checking->arguments->junit, &document);
}

static void check_found(struct checking *checking)
{
    const struct arguments *arguments = checking->arguments;
    struct sim_text plan = {0};

    checking->pool = (struct pool){
        .job_count = checking->found.scenarios.count,
        .worker_count = arguments->jobs.value,
        .timeout_ns = arguments->timeout.given ? arguments->timeout.value : DEFAULT_TIMEOUT_NS,
        .work = work,
        .collect = collect,
        .on_wait = show_progress,
        .data = checking,
    };
    if (arguments->tap)
        tap_add_plan(&plan, checking->pool.job_count);
    progress_begin(&checking->progress, true);
    if (print(&plan))
        pool_run(&checking->pool);
    warn_of_orphans(&checking->found);
    print_counts(checking);
    /* Without standard output the jobs were dropped, and a report would be short of them. */
    if (!output_flush_stdout() || (arguments->junit && !write_junit(checking)) ||
        (arguments->html && !result_pages_write_index(&checking->pages)))
        checking->status = STATUS_BAD;
}

/* `--junit a.yaml b.yaml` is a slip that would cost a scenario. */
static bool junit_path_is_safe(const struct checking *checking)
{
    const char *path = checking->arguments->junit;

    if (path && discover_names_input(path)) {
        program_error(
            "will not write JUnit XML to '%s', which is named like a scenario or a golden", path);
        return false;
    }
    SIM_EACH (scenario, checking->found.scenarios)
        if (!output_is_not_input(path, *scenario))
            return false;
    return true;
}

static enum status check_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    struct checking checking = {arguments,
                                .options = {&arguments->subject, arguments->update,
                                            arguments->as_is, .keeps_goldens = arguments->html}};
    struct discovery *found = &checking.found;

    discover(found, operands, &arguments->filters);
    if (found->errors.count > 0)
        checking.status = STATUS_BAD;
    program_print_errors(&found->errors);

    if (found->scenarios.count == 0) {
        warn_of_orphans(found);
        checking.status =
            found->filtered_out > 0
                ? command_error(errors, "no scenario matches the --filter")
                : command_error(errors, "found no scenario: no .yaml or .yml file is there");
    } else if (junit_path_is_safe(&checking) &&
               (!arguments->html || result_pages_begin(&checking.pages, arguments->html))) {
        check_found(&checking);
    } else {
        checking.status = STATUS_BAD;
    }
    sim_text_free(&checking.junit_cases);
    result_pages_free(&checking.pages);
    discovery_free(found);
    return checking.status;
}

const struct command check_command = {
    .name = "check",
    .operands = "PATH...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Run scenarios, and compare each with its golden and its `expect`.",
    .example = "scenarios --filter inline --update",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = check_main,
};
