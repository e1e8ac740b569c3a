#include "cli/command.h"
#include "cli/formats.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "cli/titles.h"
#include "cli/violation.h"

struct arguments {
    struct subject_options subject;
    const char *title, *format, *output, *token;
};

static const struct option_spec options[] = {
    {"format", 0, OPTION_TEXT, offsetof(struct arguments, format), "NAME",
     .help = "what to write, if not what -o's extension says", .choices = format_name},
    {"output", 'o', OPTION_TEXT, offsetof(struct arguments, output), "FILE",
     .help = "write there, not to standard output"},
    {"profile", 0, OPTION_TEXT, offsetof(struct arguments, title), "TITLE",
     .help = "show only the profiles with this title"},
    {"replay", 0, OPTION_TEXT, offsetof(struct arguments, token), "TOKEN",
     .help = "follow the schedule that a hunt printed"},
    SUBJECT_OVERRIDES(struct arguments),
    SUBJECT_OPTIONS(struct arguments),
    {0},
};

static enum status write_profiles(const struct arguments *arguments, const struct format *format,
                                  const struct subject *subject, const struct run_result *result,
                                  void *watched)
{
    struct sim_names titles = titles_of(&result->profiles);
    struct format_input input = {.profiles = &result->profiles,
                                 .counters = &result->counters,
                                 .titles = titles.items,
                                 .title_count = titles.count,
                                 .subject = subject,
                                 .result = result,
                                 .watched = watched};
    struct sim_text error = {0};
    enum status status;

    if (arguments->title) {
        input.titles = &arguments->title;
        input.title_count = 1;
    }
    if (arguments->title && sim_names_find(&titles, arguments->title) == SIM_NO_NAME) {
        sim_text_add_unknown(&error, "profile", arguments->title, titles.items, titles.count);
        status = program_error("%s", sim_text_string(&error));
    } else {
        status = format_write(format, &input, arguments->output);
    }
    sim_text_free(&error);
    sim_names_free(&titles);
    return status;
}

static void release_watched(const struct format *format, void *watched)
{
    if (format->watcher)
        format->watcher->release(watched);
}

static enum status run_subject(const struct arguments *arguments, const struct format *format,
                               const struct subject *subject, struct sim_text *errors)
{
    struct run_request request = {.list_samples = format->lists_samples};
    struct sim_text command = {0};
    struct run_result result;
    struct replay *replay = NULL;
    void *watched = NULL;
    enum status status = STATUS_BAD;

    if (format->watcher && !(watched = format->watcher->begin(subject, arguments->title, &request)))
        return STATUS_BAD;
    if (arguments->token && !(replay = replay_begin(arguments->token, &request))) {
        release_watched(format, watched);
        return STATUS_BAD;
    }
    subject_add_command(&command, "run", subject->path, subject->options);
    if (replay)
        sim_text_printf(&command, " --replay %s", arguments->token);
    subject_run(subject, request, sim_text_string(&command), &result);

    if (!replay || replay_end(replay)) {
        for (enum check check = 0; check < CHECK_COUNT; check++)
            violation_describe(errors, subject, check, &result.violations[check],
                               sim_text_string(&command));
        status = status_worse(write_profiles(arguments, format, subject, &result, watched),
                              run_failed(&result) ? STATUS_FAILED : STATUS_OK);
    }
    release_watched(format, watched);
    run_result_free(&result);
    sim_text_free(&command);
    return status;
}

static enum status run_main(const void *data, const word_list *operands)
{
    const struct arguments *arguments = data;
    const struct format *format = format_choose(arguments->format, arguments->output);
    const char *path = operands->items[0];
    enum status status = STATUS_BAD;
    struct sim_text errors = {0};
    struct subject subject;

    if (format && output_spares(arguments->output, path) &&
        subject_load(&subject, path, &arguments->subject, &errors)) {
        status = run_subject(arguments, format, &subject, &errors);
        subject_free(&subject);
    }
    program_print_errors(&errors);
    sim_text_free(&errors);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "FILE",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Run one scenario with all checks, and print its profile.",
    .example = "calls.yaml --seed 7 -o calls.folded",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = run_main,
};
