#include "adapters/adapters.h"
#include "cli/command.h"
#include "cli/output.h"
#include "report/distance.h"
#include "report/read.h"
#include "report/write.h"
#include "sim/encoding.h"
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
    OPTION("max-distance", max_distance, "X",
           "fail if the distance is more than this, from 0 to 1"),
    OPTION("top", top, "N", "list this many stacks, not 10"),
    OPTION("format", format, "NAME", "how to print the comparison", .choices = format_summary_name),
    OPTION("output", output, "FILE", "write the comparison there", .written = true, .letter = 'o'),
    OPTION("profile", title, "TITLE", "of a scenario, take only the time under this title"),
    SUBJECT_OVERRIDES,
    SUBJECT_LIMITS,
    {0},
};

struct side {
    const char *path;
    bool is_scenario;
    struct report_profile *profile;
    uint64_t total;
};

/* ---- Reading ---- */

/* The error quotes no line, since a binary file has none that can be read. */
static bool is_text(const struct sim_source *source, struct sim_text *errors)
{
    size_t length = strlen(source->text);
    SIM_AUTO struct sim_text where = {0};

    if (length == source->size)
        return true;

    struct sim_place place = sim_source_place(source, length);
    sim_text_printf(&where, "%s:%" PRIu32 ":%" PRIu32, source->path, place.line, place.column);
    file_error(errors, where.items,
               "this file is binary, as pprof is (it has a zero byte); compare reads only folded "
               "stacks, .cpuprofile and scenarios");
    return false;
}

static bool load(struct sim_source *source, struct sim_arena *arena, struct sim_text *errors)
{
    char *bytes;
    size_t size;
    const char *problem = report_load(source->path, &bytes, &size);

    if (problem)
        file_error(errors, source->path, "cannot read it: %s", problem);
    else
        sim_decode(source, arena, bytes, size);
    free(bytes);
    return !problem && is_text(source, errors);
}

/* Several titles become the outermost frames, as they do in folded output. */
static bool take_truth(struct side *side, const struct run_result *result, const char *title,
                       struct sim_text *errors)
{
    struct sim_names titles = {0};
    size_t length = errors->count;

    if (!result->finished) {
        file_error(errors, side->path, "its run did not finish; 'profsim run' says why");
    } else if (titles_select(&result->profiles, title, &titles, side->path, errors) &&
               titles.count > 0) {
        struct run_profile sum = titles_sum(&result->profiles, title, titles.count > 1);

        side->profile = sum.truth;
        report_profile_free(sum.sampled);
        if (!report_profile_hits(side->profile, &side->total))
            file_error(errors, side->path, "its time adds up to more than 2^64 - 1 ns");
    }
    sim_names_free(&titles);
    return errors->count == length;
}

static bool read_scenario(struct side *side, const struct sim_source *source,
                          const struct arguments *arguments, struct sim_text *errors)
{
    struct subject_options with_core = arguments->subject;
    SIM_AUTO struct sim_text command = {0};
    struct run_result result;
    struct subject subject;

    /* The truth needs some profiler to start and stop, and the core can run twice in a process. */
    with_core.profiler = core_adapter.name;
    if (!subject_parse(&subject, source, &with_core, errors))
        return false;
    subject_add_command(&command, "run", side->path, &with_core);
    subject_run(&subject, (struct run_request){0}, sim_text_string(&command), &result);

    bool ok = take_truth(side, &result, arguments->title, errors);
    run_result_free(&result);
    subject_free(&subject);
    return ok;
}

static bool read_profile(struct side *side, const struct sim_source *source,
                         const struct report_reader *reader, struct sim_text *errors)
{
    struct report_input input = {.text = source->text, .size = source->size};

    side->profile = report_read(reader, &input);
    if (side->profile)
        return report_profile_hits(side->profile, &side->total);
    if (!*input.error)
        sim_out_of_memory();
    sim_source_error(errors, source, sim_source_place(source, input.error_offset), "%s",
                     input.error);
    return false;
}

/* Returns NULL for a scenario. */
static const struct report_reader *reader_of(const struct sim_source *source)
{
    const struct report_reader *reader = report_reader_of(source->path, source->text);

    if (report_has_extension(source->path, ".yaml") || report_has_extension(source->path, ".yml"))
        return NULL;
    for (const char *key = source->text; !reader && (key = strstr(key, "isolates:")); key++)
        if ((key == source->text || key[-1] == '\n') && strchr(" \t\r\n", key[strlen("isolates:")]))
            return NULL;
    return reader ? reader : &report_folded_reader;
}

static bool read_side(struct side *side, const struct arguments *arguments, struct sim_text *errors)
{
    struct sim_source source = {.path = side->path};
    struct sim_arena arena = {0};

    if (!output_is_not_input(arguments->output, side->path) || !load(&source, &arena, errors)) {
        sim_arena_free(&arena);
        return false;
    }

    const struct report_reader *reader = reader_of(&source);
    bool ok = reader ? read_profile(side, &source, reader, errors)
                     : read_scenario(side, &source, arguments, errors);
    side->is_scenario = !reader;
    if (ok && side->total == 0)
        sim_source_error(errors, &source, (struct sim_place){1, 1, 1}, "the profile is empty: %s",
                         reader ? "it has no samples" : "no time passes while one runs");
    sim_arena_free(&arena);
    return ok && side->total > 0;
}

/* ---- Printing ---- */

static void add_side(struct sim_text *out, const char *label, const struct side *side)
{
    if (side->is_scenario)
        sim_text_add_line(out, "%s%s, %s of true time", label, side->path,
                          sim_duration(side->total).text);
    else
        sim_text_add_line(out, "%s%s, %" PRIu64 " sample%s", label, side->path, side->total,
                          side->total == 1 ? "" : "s");
}

static void add_text(struct sim_text *out, const struct side *sides,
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

static json_t *side_json(const struct side *side)
{
    return json_pack("{so so ss}", "path", report_json_string(side->path), "total",
                     format_json_number(side->total), "unit", side->is_scenario ? "ns" : "samples");
}

static void add_json(struct sim_text *out, const struct side *sides,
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

static enum status compare(const struct arguments *arguments, const struct side *sides,
                           double limit, struct sim_text *errors)
{
    struct report_comparison *comparison =
        sim_allocated(report_compare(sides[0].profile, sides[1].profile));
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

static enum status compare_main(const void *data, const word_list *operands,
                                struct sim_text *errors)
{
    const struct arguments *arguments = data;
    struct side sides[] = {{.path = operands->items[0]}, {.path = operands->items[1]}};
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
        status = compare(arguments, sides, limit, errors);
    report_profile_free(sides[0].profile);
    report_profile_free(sides[1].profile);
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
