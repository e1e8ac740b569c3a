#include "cli/command.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "cli/seeds.h"
#include "views/formats.h"
#include "views/violation.h"

#include <string.h>

struct arguments {
    struct subject_options subject;
    struct view_options view;
    const char *token;
    bool events;
    struct option_number seeds;
};

static const struct option_spec options[] = {
    {"format", 0, OPTION_TEXT, offsetof(struct arguments, view.format), "NAME",
     .help = "what to write, if not what -o's extension says", .choices = format_name},
    {"output", 'o', OPTION_TEXT, offsetof(struct arguments, view.output), "FILE",
     .help = "write there, not to standard output"},
    {"profile", 0, OPTION_TEXT, offsetof(struct arguments, view.title), "TITLE",
     .help = "show only the profiles with this title"},
    {"events", 0, OPTION_FLAG, offsetof(struct arguments, events),
     .help = "list what happened, in place of the profile"},
    {"explain", 0, OPTION_NUMBER, offsetof(struct arguments, view.tick), "N",
     .help = "tell the story of tick N, in place of the profile", .min = 1},
    {"seeds", 0, OPTION_NUMBER, offsetof(struct arguments, seeds), "N",
     .help = "run N seeds, and give each stack's bias and spread", .min = SIM_MIN_SEEDS,
     .max = SIM_MAX_SEEDS},
    {"replay", 0, OPTION_TEXT, offsetof(struct arguments, token), "TOKEN",
     .help = "follow the schedule that a hunt printed"},
    SUBJECT_OVERRIDES(struct arguments),
    SUBJECT_OPTIONS(struct arguments),
    {0},
};

/* Returns what is wrong with this mixture of options, or NULL. */
static const char *find_conflict(const struct arguments *arguments)
{
    const struct view_options *view = &arguments->view;
    int narratives = arguments->events + view->tick.given;

    if (narratives + arguments->seeds.given > 1)
        return "give only one of --events, --explain and --seeds";
    if (arguments->seeds.given && arguments->token)
        return "--replay follows one run, so it cannot go with --seeds";
    if (narratives && view->title)
        return "--events and --explain cover all profiles, so they take no --profile";
    if (!(narratives || arguments->seeds.given) || !view->format ||
        strcmp(view->format, "text") == 0)
        return NULL;
    if (narratives)
        return "--events and --explain write only text";
    return strcmp(view->format, "json") == 0 ? NULL : "--seeds writes only text or json";
}

static const struct view *view_of(const struct arguments *arguments)
{
    if (arguments->events)
        return &view_events;
    return arguments->view.tick.given ? &view_explain : &view_profile;
}

static enum status run_once(const struct arguments *arguments, const struct subject *subject,
                            struct sim_text *errors)
{
    const struct view *view = view_of(arguments);
    struct run_request request = {0};
    struct sim_text command = {0};
    struct run_result result;
    struct replay *replay = NULL;
    void *state = view->begin(&arguments->view, subject, &request);

    if (!state)
        return STATUS_BAD;
    if (arguments->token && !(replay = replay_begin(arguments->token, &request)))
        return view->end(state, NULL);
    subject_add_command(&command, "run", subject->path, subject->options);
    if (replay)
        sim_text_printf(&command, " --replay %s", arguments->token);
    subject_run_with_progress(subject, request, sim_text_string(&command), &result);

    bool sound = !replay || replay_end(replay);
    for (enum check check = 0; sound && check < CHECK_COUNT; check++)
        violation_describe(errors, subject, check, &result.violations[check],
                           sim_text_string(&command));

    silence_add_warning(errors, result.silence);

    enum status status = status_worse(view->end(state, sound ? &result : NULL),
                                      run_failed(&result) ? STATUS_FAILED : STATUS_OK);
    run_result_free(&result);
    sim_text_free(&command);
    return status;
}

static enum status run_main(const void *data, const word_list *operands)
{
    const struct arguments *arguments = data;
    const char *conflict = find_conflict(arguments), *path = operands->items[0];
    enum status status = STATUS_BAD;
    struct sim_text errors = {0};
    struct subject subject;

    if (conflict)
        return program_error("%s", conflict);
    if (arguments->seeds.given &&
        !format_summary_fits(arguments->view.format, arguments->view.output, NULL))
        return STATUS_BAD;
    if (output_spares(arguments->view.output, path) &&
        subject_load(&subject, path, &arguments->subject, &errors)) {
        status = arguments->seeds.given
                     ? seeds_run(&subject, arguments->seeds.value, &arguments->view, &errors)
                     : run_once(arguments, &subject, &errors);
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
