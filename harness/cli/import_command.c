#include "cli/command.h"
#include "cli/input.h"
#include "cli/show.h"
#include "views/as_scenario.h"

#include <inttypes.h>
#include <string.h>

#define SCENARIO_FORMAT "scenario"

enum {
    /* A .cpuprofile lists every hit, however few bytes the input spent on them. */
    UNLISTED_HITS_MAX = 100000000
};

struct arguments {
    struct input_options input;
    const char *format, *output;
};

static const char *import_format_name(size_t index)
{
    const char *name = format_profile_name(index);

    return name ? name : format_profile_name(index - 1) ? SCENARIO_FORMAT : NULL;
}

static const struct option_spec options[] = {
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = import_format_name),
    OPTION("output", output, "FILE", "write there, not to standard output", .written = true,
           .letter = 'o'),
    INPUT_OPTIONS,
    {0},
};

static bool asks_for_scenario(const struct arguments *arguments)
{
    const char *dot = arguments->output ? strrchr(arguments->output, '.') : NULL;

    if (arguments->format)
        return strcmp(arguments->format, SCENARIO_FORMAT) == 0;
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0);
}

static enum status write_scenario(const struct input *input, const char *path,
                                  struct sim_text *messages)
{
    SIM_AUTO struct sim_text yaml = {0};

    return input_has_samples(input, messages) &&
                   as_scenario(&yaml, input->profile, input->name, input->is_scenario, messages) &&
                   output_write(path, &yaml)
               ? STATUS_OK
               : STATUS_BAD;
}

static enum status write_profile(const struct input *input, const struct view *format,
                                 const char *path, struct sim_text *messages)
{
    struct run_result shown = {.profiles = {&(struct run_profile){.sampled = input->profile}, 1, 1},
                               .counters = input->counters};

    if (format == &cpuprofile_view &&
        input->total - input->profile->listed_count > UNLISTED_HITS_MAX) {
        file_error(messages, input->name,
                   "its counts add up to %" PRIu64
                   ", and a .cpuprofile would list each one; choose another --format",
                   input->total);
        return STATUS_BAD;
    }
    if (*input->unit)
        sim_text_add_line(messages, "%s: warning: what is shown as samples is %s", input->name,
                          input->unit);
    return show_write(&(struct show){format, .path = path}, &shown, messages);
}

static enum status import_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    bool to_scenario = asks_for_scenario(arguments);
    const struct view *format =
        to_scenario ? NULL : show_choose(arguments->format, arguments->output, errors);
    struct subject_options subject = {0};
    struct input input = {.path = operands->items[0],
                          .options = &arguments->input,
                          .list_samples = format && format->lists_samples,
                          .subject = to_scenario ? &subject : NULL};
    enum status status = STATUS_BAD;

    if ((!format && !to_scenario) || !input_survives(&input, arguments->output))
        return STATUS_BAD;
    if (format && format->timing != VIEW_AT_END)
        return program_error("only a run can be written as %s; choose another --format",
                             format->name);
    if (input_read(&input, errors) && input_filter(&input, 1, errors))
        status = format ? write_profile(&input, format, arguments->output, errors)
                        : write_scenario(&input, arguments->output, errors);
    input_free(&input);
    return status;
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Read a V8 log or another real profile, and print it or make it a scenario.",
    .example = "isolate-v8.log -o app.folded",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = import_main,
};
