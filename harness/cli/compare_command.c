#include "cli/command.h"
#include "cli/input.h"
#include "cli/output.h"
#include "report/distance.h"
#include "report/write.h"
#include "views/formats.h"
#include "views/json.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_TOP = 10
};

struct arguments {
    struct subject_options subject;
    struct input_options input;
    struct option_number top;
    const char *max_distance, *title, *format, *output;
    bool by_place;
};

static const struct option_spec options[] = {
    OPTION("max-distance", max_distance, "X",
           "fail if the distance is more than this, from 0 to 1"),
    OPTION("by-place", by_place, NULL, "match frames by file and line as well as by name"),
    OPTION("top", top, "N", "list this many stacks, not 10"),
    OPTION("format", format, "NAME", "how to print the comparison", .choices = format_summary_name),
    OPTION("output", output, "FILE", "write the comparison there", .written = true, .letter = 'o'),
    OPTION("profile", title, "TITLE", "of a scenario, take only the time under this title"),
    INPUT_OPTIONS,
    SUBJECT_OVERRIDES,
    SUBJECT_LIMITS,
    {0},
};

/* ---- Printing ---- */

static void add_side(struct sim_text *out, const char *label, const struct input *side)
{
    if (side->is_scenario)
        sim_text_add_line(out, "%s%s, %s of true time", label, side->name,
                          sim_duration(side->total).text);
    else if (*side->unit)
        sim_text_add_line(out, "%s%s, %" PRIu64 " %s", label, side->name, side->total, side->unit);
    else
        sim_text_add_line(out, "%s%s, %" PRIu64 " sample%s", label, side->name, side->total,
                          side->total == 1 ? "" : "s");
}

static void add_text(struct sim_text *out, const struct input *sides,
                     const struct report_comparison *comparison, size_t shown)
{
    add_side(out, "A: ", &sides[0]);
    add_side(out, "B: ", &sides[1]);
    if (shown > 0)
        sim_text_add(out, "\n      A        B     B - A  stack\n");
    for (size_t i = 0; i < shown; i++) {
        const struct report_difference *row = &comparison->differences[i];
        SIM_AUTO char *path = sim_allocated(report_stacks_path(comparison->stacks, row->stack));

        sim_text_add_line(out, "%6.2f%%  %6.2f%%  %+7.2f%%  %s", 100 * row->a, 100 * row->b,
                          100 * row->change, path);
    }
    sim_text_printf(out, "\n%zu of %zu stacks differ\ndistance: %.6g\n",
                    comparison->difference_count, comparison->stack_count, comparison->distance);
}

static json_t *side_json(const struct input *side)
{
    return json_pack("{so so so}", "path", report_json_string(side->path), "total",
                     format_json_number(side->total), "unit",
                     report_json_string(side->is_scenario ? "ns"
                                        : *side->unit     ? side->unit
                                                          : "samples"));
}

static void add_json(struct sim_text *out, const struct input *sides,
                     const struct report_comparison *comparison, size_t shown)
{
    json_t *root = format_json_versioned(), *rows = json_array();

    for (size_t i = 0; i < shown; i++) {
        const struct report_difference *row = &comparison->differences[i];
        SIM_AUTO char *path = sim_allocated(report_stacks_path(comparison->stacks, row->stack));

        json_array_append_new(rows, json_pack("{so sf sf sf}", "stack", report_json_string(path),
                                              "a", row->a, "b", row->b, "difference", row->change));
    }
    json_object_set_new(root, "a", side_json(&sides[0]));
    json_object_set_new(root, "b", side_json(&sides[1]));
    json_object_set_new(root, "distance", json_real(comparison->distance));
    json_object_set_new(root, "stack_count", format_json_number(comparison->stack_count));
    json_object_set_new(root, "differing_count", format_json_number(comparison->difference_count));
    json_object_set_new(root, "stacks", rows);
    format_json_add(out, root);
}

/* ---- The command ---- */

static enum status compare(const struct arguments *arguments, const struct input *sides,
                           double limit, struct sim_text *errors)
{
    struct report_comparison *comparison =
        sim_allocated(report_compare(sides[0].profile, sides[1].profile, arguments->by_place));
    uint64_t top = arguments->top.given ? arguments->top.value : DEFAULT_TOP;
    size_t shown = SIM_MIN(top, comparison->difference_count);
    SIM_AUTO struct sim_text out = {0};

    if (format_summary_is_json(arguments->format, arguments->output))
        add_json(&out, sides, comparison, shown);
    else
        add_text(&out, sides, comparison, shown);

    enum status status = output_write(arguments->output, &out) ? STATUS_OK : STATUS_BAD;
    if (comparison->distance > limit) {
        sim_text_printf(errors, "the distance, %.6g, is more than --max-distance %s\n",
                        comparison->distance, arguments->max_distance);
        status = status_worse(status, STATUS_FAILED);
    }
    report_comparison_free(comparison);
    return status;
}

static bool parse_limit(const char *text, double *limit)
{
    char *end;

    *limit = strtod(text, &end);
    return end != text && *end == '\0' && *limit >= 0 && *limit <= 1;
}

static bool read_side(struct input *side, const struct arguments *arguments,
                      struct sim_text *errors)
{
    side->options = &arguments->input;
    side->subject = &arguments->subject;
    side->title = arguments->title;
    return input_survives(side, arguments->output) && input_read(side, errors) &&
           input_has_samples(side, errors);
}

static enum status compare_main(const void *data, const word_list *operands,
                                struct sim_text *errors)
{
    const struct arguments *arguments = data;
    struct input sides[] = {{.path = operands->items[0]}, {.path = operands->items[1]}};
    enum status status;
    double limit = 1;

    if (arguments->max_distance && !parse_limit(arguments->max_distance, &limit))
        return program_error("--max-distance takes a number from 0 to 1, such as 0.05, not '%s'",
                             arguments->max_distance);
    if (strcmp(sides[0].path, "-") == 0 && strcmp(sides[1].path, "-") == 0)
        return program_error("only one of A and B can be standard input");
    if (!format_choose(arguments->format, arguments->output, format_summary_name, NULL, errors))
        return STATUS_BAD;
    if (!read_side(&sides[0], arguments, errors) || !read_side(&sides[1], arguments, errors))
        status = STATUS_BAD;
    else if (!sides[0].is_scenario && !sides[1].is_scenario &&
             (arguments->title || arguments->subject.seed.given ||
              arguments->subject.settings.count))
        status = program_error(
            "--profile, --seed and --set apply to a scenario, and neither A nor B is one");
    else
        status = input_filter(sides, SIM_COUNT(sides), errors)
                     ? compare(arguments, sides, limit, errors)
                     : STATUS_BAD;
    input_free(&sides[0]);
    input_free(&sides[1]);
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
