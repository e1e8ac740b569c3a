#include "cli/command.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "cli/suite_run.h"
#include "suite/examine.h"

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
    SUITE_OPTIONS,
    OPTION_AS(OPTION_DURATION, "timeout", timeout, "SECONDS",
              "real time for each scenario (default: 60; 0 is no limit)"),
    OPTION("junit", junit, "FILE", "also write the results as JUnit XML"),
    OPTION("html", html, "DIR", "also write an index there, and a page for each failure"),
    OPTION("tap", tap, NULL, "print the results as TAP"),
    OPTION("color", color, "WHEN", "when to use colour", .choices = color_choice),
    SUBJECT_OPTIONS,
    {0},
};

struct checking {
    const struct arguments *arguments;
    struct check_options options;
    struct suite_run run;
    struct sim_text junit_cases;
    struct result_pages pages;
};

/* Empties the text. */
static bool print(struct sim_text *text)
{
    fputs(sim_text_string(text), stdout);
    sim_text_free(text);
    return output_flush_stdout();
}

static void work(void *data, const char *path, struct outcome *outcome, struct sim_text *more)
{
    (void)more;
    examine(&((const struct checking *)data)->options, path, outcome);
}

static bool collect(void *data, const char *path, struct outcome *outcome, const char *more)
{
    struct checking *checking = data;
    const struct arguments *arguments = checking->arguments;
    const struct check_counts *counts = &checking->run.counts;
    struct sim_text text = {0};

    (void)more;
    /* Here and not in the worker, which may be killed with no chance to tidy up. */
    if (outcome->accepted.count > 0 && !output_write(outcome->accepted.items, &outcome->golden))
        outcome_fail(outcome, STATUS_BAD, "golden not written");

    if (arguments->junit)
        junit_add_case(&checking->junit_cases, path, outcome);
    if (arguments->html && !result_pages_add(&checking->pages, path, outcome))
        checking->run.status = STATUS_BAD;
    if (arguments->tap)
        tap_add_result(&text, counts->passed + counts->failed + 1, path, outcome);
    else
        console_add_result(&text, path, outcome, suite_wants_color(arguments->color));

    bool printed = print(&text);
    program_print_errors(&outcome->errors);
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

    sim_text_add(&lines, sim_text_string(&checking->run.reasons));
    console_add_counts(&lines, &checking->run.counts,
                       suite_wants_color(arguments->color) && !arguments->tap);
    tap_add_comments(&comments, &lines);
    print(arguments->tap ? &comments : &lines);
}

static bool write_junit(const struct checking *checking)
{
    SIM_AUTO struct sim_text document = {0};

    junit_add_document(&document, &checking->junit_cases, &checking->run.counts);

    return output_write(checking->arguments->junit, &document);
}

static void check_found(struct checking *checking)
{
    const struct arguments *arguments = checking->arguments;
    struct sim_text plan = {0};

    if (arguments->tap)
        tap_add_plan(&plan, checking->run.found.scenarios.count);
    if (print(&plan))
        suite_run_all(&checking->run);
    warn_of_orphans(&checking->run.found);
    print_counts(checking);
    /* Without standard output the jobs were dropped, and a report would be short of them. */
    if (!output_flush_stdout() || (arguments->junit && !write_junit(checking)) ||
        (arguments->html && !result_pages_write_index(&checking->pages)))
        checking->run.status = STATUS_BAD;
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
    return suite_may_write(&checking->run, path);
}

static enum status check_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    struct subject_options subject = arguments->subject;
    struct checking checking = {
        arguments,
        .options = {&subject, arguments->update, arguments->as_is,
                    .keeps_goldens = arguments->html},
        .run = {"run", &subject, arguments->jobs.value,
                arguments->timeout.given ? arguments->timeout.value : DEFAULT_TIMEOUT_NS, work,
                collect, .data = &checking}};

    subject.heeds_expect = true;
    if (!suite_find(&checking.run, operands, &arguments->filters, errors))
        warn_of_orphans(&checking.run.found);
    else if (junit_path_is_safe(&checking) &&
             (!arguments->html || result_pages_begin(&checking.pages, arguments->html)))
        check_found(&checking);
    else
        checking.run.status = STATUS_BAD;
    sim_text_free(&checking.junit_cases);
    result_pages_free(&checking.pages);
    suite_free(&checking.run);
    return checking.run.status;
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
