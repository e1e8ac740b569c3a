#include "adapters/adapters.h"
#include "cli/command.h"
#include "cli/compare/distance.h"
#include "cli/compare/input.h"
#include "cli/output.h"
#include "report/write.h"
#include "views/formats.h"
#include "views/json.h"
#include "views/titles.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_TOP = 10
};

struct arguments {
    struct subject_options subject;
    struct option_number top;
    const char *max_distance, *title, *format, *output;
};

static const struct option_spec options[] = {
    {"max-distance", 0, OPTION_TEXT, offsetof(struct arguments, max_distance), "X",
     .help = "fail if the distance is more than this, from 0 to 1"},
    {"top", 0, OPTION_NUMBER, offsetof(struct arguments, top), "N",
     .help = "list this many stacks, not 10"},
    {"format", 0, OPTION_TEXT, offsetof(struct arguments, format), "NAME",
     .help = "how to print the comparison", .choices = format_summary_name},
    {"output", 'o', OPTION_TEXT, offsetof(struct arguments, output), "FILE",
     .help = "write the comparison there"},
    {"profile", 0, OPTION_TEXT, offsetof(struct arguments, title), "TITLE",
     .help = "of a scenario, take only the time under this title"},
    SUBJECT_OVERRIDES(struct arguments),
    SUBJECT_LIMITS(struct arguments),
    {0},
};

struct side {
    const char *path;
    enum compare_kind kind;
    struct weights weights;
};

/* ---- Reading ---- */

/* Several titles become the outermost frames, as they do in folded output. */
static bool add_truth(struct side *side, const struct run_result *result, const char *title,
                      struct sim_text *errors)
{
    struct sim_names titles = titles_of(&result->profiles);
    struct sim_text fault = {0};

    if (!result->finished) {
        sim_text_add(&fault, "its run did not finish; 'profsim run' says why");
    } else if (title && sim_names_find(&titles, title) == SIM_NO_NAME) {
        sim_text_add_unknown(&fault, "profile", title, titles.items, titles.count);
    } else if (titles.count > 0) {
        struct run_profile sum = titles_sum(&result->profiles, title, !title && titles.count > 1);

        if (!weights_add_profile(&side->weights, sum.truth))
            sim_text_add(&fault, "its time adds up to more than 2^64 - 1 ns");
        titles_free_sum(&sum);
    }

    bool sound = fault.count == 0;
    if (!sound)
        file_error(errors, side->path, "%s", sim_text_string(&fault));
    sim_text_free(&fault);
    sim_names_free(&titles);
    return sound;
}

static bool read_scenario(struct side *side, const struct sim_source *source,
                          const struct arguments *arguments, struct sim_text *errors)
{
    struct subject_options with_core = arguments->subject;
    struct sim_text command = {0};
    struct run_result result;
    struct subject subject;

    /* The truth needs some profiler to start and stop, and the core can run twice in a process. */
    with_core.profiler = core_adapter.name;
    if (!subject_parse(&subject, source, &with_core, errors))
        return false;
    subject_add_command(&command, "run", side->path, &with_core);
    subject_run(&subject, (struct run_request){0}, sim_text_string(&command), &result);

    bool sound = add_truth(side, &result, arguments->title, errors);
    run_result_free(&result);
    subject_free(&subject);
    sim_text_free(&command);
    return sound;
}

static bool read_side(struct side *side, const struct arguments *arguments, struct sim_text *errors)
{
    struct sim_source source = {.path = side->path};
    struct sim_arena arena = {0};
    bool sound =
        output_spares(arguments->output, side->path) && compare_load(&source, &arena, errors);

    if (sound) {
        side->kind = compare_kind_of(&source);
        if (side->kind == COMPARE_SCENARIO)
            sound = read_scenario(side, &source, arguments, errors);
        else if (side->kind == COMPARE_CPUPROFILE)
            sound = weights_read_cpuprofile(&side->weights, &source, errors);
        else
            sound = weights_read_folded(&side->weights, &source, errors);
    }
    if (sound && side->weights.total == 0) {
        sim_source_error(errors, &source, (struct sim_place){1, 1, 1}, "the profile is empty: %s",
                         side->kind == COMPARE_SCENARIO ? "no time passes while one runs"
                                                        : "it has no samples");
        sound = false;
    }
    sim_arena_free(&arena);
    return sound;
}

/* ---- Printing ---- */

static char *path_of(const struct comparison *comparison, const struct difference *difference)
{
    char *path = report_stacks_path(comparison->stacks, difference->stack);

    if (!path)
        sim_out_of_memory();
    return path;
}

static void add_side(struct sim_text *out, const char *label, const struct side *side)
{
    sim_text_add(out, label);
    sim_text_add_printable(out, side->path);
    if (side->kind == COMPARE_SCENARIO) {
        sim_text_add(out, ", ");
        sim_text_add_duration(out, side->weights.total);
        sim_text_add(out, " of true time\n");
    } else {
        sim_text_printf(out, ", %" PRIu64 " sample%s\n", side->weights.total,
                        side->weights.total == 1 ? "" : "s");
    }
}

static void add_text(struct sim_text *out, const struct side *sides,
                     const struct comparison *comparison, size_t shown)
{
    add_side(out, "A: ", &sides[0]);
    add_side(out, "B: ", &sides[1]);
    if (shown > 0)
        sim_text_add(out, "\n      A        B     B - A  stack\n");
    for (size_t i = 0; i < shown; i++) {
        const struct difference *row = &comparison->differences.items[i];
        char *path = path_of(comparison, row);

        sim_text_printf(out, "%6.2f%%  %6.2f%%  %+7.2f%%  ", 100 * row->a, 100 * row->b,
                        100 * row->change);
        sim_text_add_printable(out, path);
        sim_text_add(out, "\n");
        free(path);
    }
    sim_text_printf(out, "\n%zu of %zu stacks differ\ndistance: %.6g\n",
                    comparison->differences.count, comparison->stack_count, comparison->distance);
}

static json_t *side_json(const struct side *side)
{
    return json_pack("{so so ss}", "path", report_json_string(side->path), "total",
                     format_json_number(side->weights.total), "unit",
                     side->kind == COMPARE_SCENARIO ? "ns" : "samples");
}

static void add_json(struct sim_text *out, const struct side *sides,
                     const struct comparison *comparison, size_t shown)
{
    json_t *root = format_json_versioned(), *rows = json_array();

    for (size_t i = 0; i < shown; i++) {
        const struct difference *row = &comparison->differences.items[i];
        char *path = path_of(comparison, row);

        json_array_append_new(rows, json_pack("{so sf sf sf}", "stack", report_json_string(path),
                                              "a", row->a, "b", row->b, "difference", row->change));
        free(path);
    }
    json_object_set_new(root, "a", side_json(&sides[0]));
    json_object_set_new(root, "b", side_json(&sides[1]));
    json_object_set_new(root, "distance", json_real(comparison->distance));
    json_object_set_new(root, "stack_count", format_json_number(comparison->stack_count));
    json_object_set_new(root, "differing_count", format_json_number(comparison->differences.count));
    json_object_set_new(root, "stacks", rows);
    format_json_add(out, root);
}

/* ---- The command ---- */

static enum status compare(const struct arguments *arguments, const struct side *sides,
                           double limit, struct sim_text *errors)
{
    struct comparison comparison = comparison_of(&sides[0].weights, &sides[1].weights);
    uint64_t top = arguments->top.given ? arguments->top.value : DEFAULT_TOP;
    size_t shown = top < comparison.differences.count ? top : comparison.differences.count;
    struct sim_text out = {0};

    if (format_summary_is_json(arguments->format, arguments->output))
        add_json(&out, sides, &comparison, shown);
    else
        add_text(&out, sides, &comparison, shown);

    enum status status = output_write(arguments->output, &out) ? STATUS_OK : STATUS_BAD;
    if (comparison.distance > limit) {
        sim_text_printf(errors, "the distance, %.6g, is more than --max-distance %s\n",
                        comparison.distance, arguments->max_distance);
        status = status_worse(status, STATUS_FAILED);
    }
    sim_text_free(&out);
    comparison_free(&comparison);
    return status;
}

static bool parse_limit(const char *text, double *limit)
{
    char *end;

    *limit = strtod(text, &end);
    return end != text && *end == '\0' && *limit >= 0 && *limit <= 1;
}

static bool options_apply(const struct arguments *arguments, const struct side *sides)
{
    if (sides[0].kind == COMPARE_SCENARIO || sides[1].kind == COMPARE_SCENARIO ||
        !(arguments->title || arguments->subject.seed.given || arguments->subject.settings.count))
        return true;
    program_error("--profile, --seed and --set apply to a scenario, and neither A nor B is one");
    return false;
}

static enum status compare_main(const void *data, const word_list *operands)
{
    const struct arguments *arguments = data;
    struct side sides[] = {{.path = operands->items[0]}, {.path = operands->items[1]}};
    enum status status = STATUS_BAD;
    struct sim_text errors = {0};
    double limit = 1;

    if (arguments->max_distance && !parse_limit(arguments->max_distance, &limit))
        return program_error("--max-distance takes a number from 0 to 1, such as 0.05, not '%s'",
                             arguments->max_distance);
    if (strcmp(sides[0].path, "-") == 0 && strcmp(sides[1].path, "-") == 0)
        return program_error("only one of A and B can be standard input");
    if (!format_summary_fits(arguments->format, arguments->output, NULL))
        return STATUS_BAD;
    weights_init(&sides[0].weights);
    weights_init(&sides[1].weights);
    if (read_side(&sides[0], arguments, &errors) && read_side(&sides[1], arguments, &errors) &&
        options_apply(arguments, sides))
        status = compare(arguments, sides, limit, &errors);
    program_print_errors(&errors);
    sim_text_free(&errors);
    weights_free(&sides[0].weights);
    weights_free(&sides[1].weights);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "A B",
    .operands_min = 2,
    .operands_max = 2,
    .summary = "Measure how far apart two profiles are, or a profile and the truth.",
    .example = "calls.yaml calls.folded --max-distance 0.05",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = compare_main,
};
