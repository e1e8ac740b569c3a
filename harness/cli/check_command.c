#include "cli/command.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "cli/review.h"
#include "cli/suite_run.h"
#include "suite/change_groups.h"
#include "suite/examine.h"

#include <errno.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_NS UINT64_C(60000000000)

struct arguments {
    struct subject_options subject;
    bool update, review, as_is, tap, fail_fast, list;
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
    OPTION("review", review, NULL, "show each changed golden, and ask whether to accept it"),
    OPTION("fail-fast", fail_fast, NULL, "stop at the first scenario that fails"),
    OPTION("list", list, NULL, "print the scenarios' paths, and run none"),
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
    const word_list *operands;
    struct check_options options;
    enum review_state review;
    struct change_groups groups;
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
    bool color = suite_wants_color(arguments->color);
    bool shown = arguments->review && outcome->accepted.count > 0 &&
                 review_outcome(&checking->review, outcome, color);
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
    else if (shown)
        console_add_line(&text, path, outcome, color);
    else if (!change_groups_add(&checking->groups, path, outcome))
        console_add_result(&text, path, outcome, color);

    bool printed = print(&text);
    program_print_errors(&outcome->errors);
    return printed && !(arguments->fail_fast && outcome->status != STATUS_OK);
}

static void warn_of_orphans(const struct discovery *found)
{
    struct sim_text warnings = {0};

    SIM_EACH (path, found->orphans)
        sim_text_add_line(&warnings, "%s: warning: this golden has no scenario", *path);
    program_print_errors(&warnings);
}

static void add_accept_command(struct sim_text *out, const struct checking *checking)
{
    const word_list *operands = checking->operands;

    sim_text_add(out, "  to accept all that fail only their goldens: ");
    subject_add_command(out, "check", operands->items[0], checking->options.subject);
    for (size_t i = 1; i < operands->count; i++) {
        sim_text_add(out, operands->items[i][0] == '-' ? " ./" : " ");
        sim_text_add_shell_word(out, operands->items[i]);
    }
    SIM_EACH (filter, checking->arguments->filters) {
        sim_text_add(out, " --filter=");
        sim_text_add_shell_word(out, *filter);
    }
    sim_text_add(out, checking->options.as_is ? " --as-is --update\n" : " --update\n");
}

static void print_counts(const struct checking *checking)
{
    const struct arguments *arguments = checking->arguments;
    SIM_AUTO struct sim_text lines = {0}, comments = {0};

    if (change_groups_describe(&lines, &checking->groups, suite_wants_color(arguments->color)))
        add_accept_command(&lines, checking);
    sim_text_add(&lines, sim_text_string(&checking->run.reasons));
    console_add_counts(&lines, &checking->run.counts,
                       suite_wants_color(arguments->color) && !arguments->tap);
    tap_add_comments(&comments, &lines);
    if (checking->run.counts.not_run > 0)
        sim_text_add(&comments, "Bail out! --fail-fast stops here.\n");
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

static void list_found(struct suite_run *run)
{
    struct sim_text lines = {0}, errors = {0};

    SIM_EACH (path, run->found.scenarios) {
        if (access(*path, F_OK) == 0) {
            sim_text_add_line(&lines, "%s", *path);
        } else {
            file_error(&errors, *path, "cannot read it: %s", strerror(errno));
            run->status = STATUS_BAD;
        }
    }
    print(&lines);
    program_print_errors(&errors);
}

/* The JUnit file may lie in the pages' folder, so that is made first. */
static bool prepare_outputs(struct checking *checking)
{
    const struct arguments *arguments = checking->arguments;

    return junit_path_is_safe(checking) &&
           (!arguments->html || result_pages_begin(&checking->pages, arguments->html)) &&
           output_is_writable(arguments->junit);
}

static enum status check_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    struct subject_options subject = arguments->subject;
    struct checking checking = {
        arguments, operands,
        .options = {&subject, arguments->update, arguments->review, arguments->as_is,
                    .keeps_goldens = arguments->html},
        .run = {"run", &subject, arguments->jobs.value,
                arguments->timeout.given ? arguments->timeout.value : DEFAULT_TIMEOUT_NS, work,
                collect, .data = &checking}};

    if (arguments->review && (arguments->update || arguments->tap))
        return program_error("--review goes with neither --update nor --tap");
    subject.heeds_expect = true;
    if (!suite_find(&checking.run, operands, &arguments->filters, errors))
        warn_of_orphans(&checking.run.found);
    else if (arguments->list)
        list_found(&checking.run);
    else if (prepare_outputs(&checking))
        check_found(&checking);
    else
        checking.run.status = STATUS_BAD;
    sim_text_free(&checking.junit_cases);
    change_groups_free(&checking.groups);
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
