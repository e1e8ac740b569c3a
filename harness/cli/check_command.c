#include "cli/check_suite.h"
#include "cli/command.h"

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
    {"update", 0, OPTION_FLAG, offsetof(struct arguments, update),
     .help = "write the goldens of scenarios that otherwise pass"},
    {"as-is", 0, OPTION_FLAG, offsetof(struct arguments, as_is),
     .help = "hold another profiler than a scenario's to its golden alone"},
    {"jobs", 'j', OPTION_NUMBER, offsetof(struct arguments, jobs), "N",
     .help = "scenarios at a time (default: one for each CPU)", .min = 1},
    {"filter", 0, OPTION_LIST, offsetof(struct arguments, filters), "TEXT",
     .help = "only paths that hold the text, or match it as a glob"},
    {"timeout", 0, OPTION_DURATION, offsetof(struct arguments, timeout), "SECONDS",
     .help = "real time for each scenario (default: 60; 0 is no limit)"},
    {"junit", 0, OPTION_TEXT, offsetof(struct arguments, junit), "FILE",
     .help = "also write the results as JUnit XML"},
    {"html", 0, OPTION_TEXT, offsetof(struct arguments, html), "DIR",
     .help = "also write an index there, and a page for each failure"},
    {"tap", 0, OPTION_FLAG, offsetof(struct arguments, tap), .help = "print the results as TAP"},
    {"color", 0, OPTION_TEXT, offsetof(struct arguments, color), "WHEN",
     .help = "when to use colour", .choices = color_choice},
    SUBJECT_OPTIONS(struct arguments),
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

static enum status check_main(const void *data, const word_list *operands)
{
    const struct arguments *arguments = data;

    return check_scenarios(&(struct check_options){
        .paths = operands,
        .filters = &arguments->filters,
        .subject = &arguments->subject,
        .update = arguments->update,
        .as_is = arguments->as_is,
        .jobs = arguments->jobs.value,
        .timeout_ns = arguments->timeout.given ? arguments->timeout.value : DEFAULT_TIMEOUT_NS,
        .junit_path = arguments->junit,
        .html_folder = arguments->html,
        .tap = arguments->tap,
        .color = wants_color(arguments->color),
    });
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
