#include "cli/command.h"
#include "cli/hunt_several.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "explore/hunt/summary.h"
#include "sim/input.h"
#include "suite/load.h"
#include "views/formats.h"
#include "views/violation.h"
#include "workers/interrupt.h"
#include "workers/pool.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_RUNS = 10000,
    /* For each of several scenarios, so that a long one takes no longer than a short one. */
    DEFAULT_POINTS = 250000,
    SHARDS_MAX = 1000000
};

#define DEFAULT_SHRINK_NS UINT64_C(10000000000)

struct arguments {
    struct subject_options subject;
    struct option_number runs, time, jobs, bound, shrink_time;
    const char *strategy, *memory, *shard, *save, *format, *output, *html;
    bool generate, blocks, no_faults, keep_going;
    word_list filters;
};

static const char *memory_name(size_t index)
{
    return (const char *[]){"c11", "sc", NULL}[index];
}

static const char *strategy_name(size_t index)
{
    return index < SIM_COUNT(sim_strategy_names) ? sim_strategy_names[index] : NULL;
}

static const struct option_spec options[] = {
    OPTION("runs", runs, "N", "the most runs (default: 10000; no limit with --time or exhaustive)",
           .min = 1),
    OPTION_AS(OPTION_DURATION, "time", time, "SECONDS", "the most real time to search for"),
    OPTION("strategy", strategy, "NAME", "how to choose schedules", .choices = strategy_name),
    OPTION("bound", bound, "N", "the most preemptions in an exhaustive hunt (default: 1)"),
    OPTION("memory", memory, "MODEL", "whether an atomic load may be stale",
           .choices = memory_name),
    OPTION("generate", generate, NULL, "make up scenarios too, in place of PATH"),
    OPTION("blocks", blocks, NULL, "also switch at basic blocks, in a build that has them"),
    OPTION("no-faults", no_faults, NULL, "no spurious wake-up, EINTR or refused resource"),
    OPTION("keep-going", keep_going, NULL, "go on after a failure, and report each distinct one"),
    SUITE_OPTIONS,
    OPTION("shard", shard, "K/N", "make only the Kth of N shares of the runs"),
    OPTION("save", save, "FILE", "where to save a failure (default: hunt-CHECK-HASH.yaml)",
           .written = true),
    OPTION_AS(OPTION_DURATION, "shrink-time", shrink_time, "SECONDS",
              "the most real time to shrink a failure for (default: 10)"),
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = format_summary_name),
    OPTION("output", output, "FILE", "write the summary there, not to standard output",
           .written = true, .letter = 'o'),
    OPTION("html", html, "FILE", "also write a page that draws a failure as lanes of threads",
           .written = true),
    SUBJECT_OVERRIDES,
    SUBJECT_OPTIONS,
    {0},
};

static bool parse_shard(const char *text, struct hunt *hunt)
{
    const char *slash = text + sim_parse_digits(text, &hunt->shard, NULL);

    if (*slash != '/' || sim_parse_number(slash + 1, &hunt->shard_count))
        return false;
    hunt->shard--;
    return hunt->shard < hunt->shard_count && hunt->shard_count <= SHARDS_MAX;
}

/* Returns NULL, or what is wrong with the arguments. */
static const char *configure(const struct arguments *arguments, bool has_file, struct hunt *hunt)
{
    for (size_t i = 0; arguments->strategy && i < SIM_COUNT(sim_strategy_names); i++)
        if (strcmp(arguments->strategy, sim_strategy_names[i]) == 0)
            hunt->strategy = (enum sim_strategy)i;

    bool exhaustive = hunt->strategy == SIM_EXHAUSTIVE;
    hunt->runs = arguments->time.given || exhaustive ? UINT64_MAX : DEFAULT_RUNS;
    if (arguments->runs.given)
        hunt->runs = arguments->runs.value;
    hunt->bound = arguments->bound.given ? arguments->bound.value : SIM_DEFAULT_BOUND;
    hunt->time_ns = arguments->time.value;
    hunt->workers = arguments->jobs.value;
    hunt->target.blocks = arguments->blocks;
    hunt->target.weak_memory = !arguments->memory || strcmp(arguments->memory, "c11") == 0;
    hunt->target.injects = !arguments->no_faults;
    hunt->keep_going = arguments->keep_going;
    hunt->progress = true;

    if (has_file == arguments->generate)
        return "hunt takes either a PATH or --generate";
    if (arguments->generate && arguments->filters.count > 0)
        return "--generate has no paths to --filter";
    if (arguments->generate && exhaustive)
        return "--generate does not go with the exhaustive strategy";
    if (arguments->bound.given && (!exhaustive || hunt->bound > SIM_MAX_BOUND))
        return "--bound goes with --strategy exhaustive, and is at most 100";
    if (arguments->time.given && hunt->time_ns == 0)
        return "--time must be more than 0";
    if (arguments->shard && !parse_shard(arguments->shard, hunt))
        return "--shard takes K/N, such as 2/8, with K from 1 to N";
    return NULL;
}

static struct hunt_failure how_to_report(const struct arguments *arguments)
{
    return (struct hunt_failure){.save_path = arguments->save,
                                 .shrink_ns = arguments->shrink_time.given
                                                  ? arguments->shrink_time.value
                                                  : DEFAULT_SHRINK_NS};
}

static enum status conclude(const struct arguments *arguments, const struct subject *subject,
                            const struct hunt *hunt, struct hunt_result *result,
                            struct sim_text *errors)
{
    bool as_json = format_summary_is_json(arguments->format, arguments->output);
    json_t *json = format_json_object(subject), *failures = json_array();
    struct hunt_failure failure = how_to_report(arguments);
    SIM_AUTO struct sim_text summary = {0};
    struct story story = {0};
    enum status status = STATUS_OK;

    summary_add_warnings(errors, hunt, result);
    summary_add_json(json, hunt, result);
    summary_add_text(&summary, hunt, result);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        violation_note_allowed(errors, subject, check, result->runs_with[check], "run");
    failure.subject = subject;
    failure.hunt = hunt;
    failure.story = &story;
    for (failure.finding = result->finding; failure.finding;
         failure.finding = failure.finding->next) {
        json_t *details = json_object();

        sim_text_add(errors, failure.story ? "" : "\n");
        status = status_worse(status, hunt_failure_report(&failure, errors, details));
        json_array_append_new(failures, details);
        failure.saves_beside = true;
        failure.story = NULL;
    }
    hunt_failure_set_json(json, failures, hunt->keep_going);
    if (arguments->html && !page_write_file(arguments->html, story_page(subject, &summary, &story)))
        status = STATUS_BAD;
    story_free(&story);
    if (as_json) {
        sim_text_clear(&summary);
        format_json_add(&summary, json);
    } else {
        json_decref(json);
    }

    program_print_errors(errors);
    if (!output_write(arguments->output, &summary))
        status = STATUS_BAD;
    return status;
}

static bool settings_are_valid(const struct hunt_target *target, struct sim_text *errors)
{
    struct sim_scenario *first = numbered_scenario(target, 0, NULL, errors);
    bool valid = first != NULL;

    sim_scenario_free(first);
    return valid;
}

static enum status hunt_subject(const struct arguments *arguments, const struct subject *subject,
                                struct hunt *hunt, struct sim_text *errors)
{
    uint64_t began_ns = pool_now_ns();
    struct hunt_result result;

    hunt_aim(hunt, subject);
    if (!subject->scenario && !settings_are_valid(&hunt->target, errors))
        return STATUS_BAD;
    interrupt_catch();
    hunt_run(hunt, &result);

    uint64_t ms = (pool_now_ns() - began_ns) / 1000000 + 1;
    enum status status;
    if (result.trouble)
        status = program_error("the hunt's workers failed: %s", result.trouble);
    else if (result.runs == 0 && result.out_of_time && !result.finding)
        status = program_error("time was up before the first run; give a longer --time");
    else
        status = conclude(arguments, subject, hunt, &result, errors);
    sim_text_printf(errors,
                    "searched for %" PRIu64 ".%03" PRIu64 " s, at %" PRIu64 " runs a second\n",
                    ms / 1000, ms % 1000, result.runs * 1000 / ms);
    hunt_result_free(&result);
    return status;
}

static enum status hunt_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    const char *path = operands->count ? operands->items[0] : NULL;
    enum status status = STATUS_BAD;
    struct subject subject = subject_without_scenario(&arguments->subject);
    struct hunt hunt = {0};
    const char *problem = configure(arguments, path != NULL, &hunt);

    if (problem)
        return program_error("%s", problem);
    if (!format_choose(arguments->format, arguments->output, format_summary_name,
                       "for a page, use --html FILE", errors))
        return STATUS_BAD;
    if (path && !suite_is_one_file(operands, &arguments->filters)) {
        hunt.point_budget = arguments->runs.given || arguments->time.given ? 0 : DEFAULT_POINTS;
        return hunt_several(
            &(struct several_hunts){arguments->subject,
                                    hunt,
                                    how_to_report(arguments),
                                    {arguments->output, .as_json = format_summary_is_json(
                                                            arguments->format, arguments->output)},
                                    arguments->html},
            operands, &arguments->filters, errors);
    }
    if (!path ||
        (output_is_not_input(arguments->output, path) &&
         output_is_not_input(arguments->save, path) && output_is_not_input(arguments->html, path) &&
         subject_load(&subject, path, &arguments->subject, errors))) {
        status = hunt_subject(arguments, &subject, &hunt, errors);
        subject_free(&subject);
    }
    return status;
}

const struct command hunt_command = {
    .name = "hunt",
    .operands = "[PATH...]",
    .operands_min = 0,
    .operands_max = SIZE_MAX,
    .summary = "Explore schedules of scenarios, and shrink the first that fails.",
    .example = "overlapping.yaml --strategy pct --runs 100000",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = hunt_main,
};
