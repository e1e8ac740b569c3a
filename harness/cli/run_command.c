#include "cli/command.h"
#include "cli/seeds.h"
#include "cli/show.h"
#include "explore/hunt/chooser.h"
#include "suite/load.h"

#include "views/violation.h"

#include <inttypes.h>

struct arguments {
    struct subject_options subject;
    const char *format, *output, *title, *token;
    bool events;
    struct option_number tick, seeds;
};

static const struct option_spec options[] = {
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = format_name),
    OPTION("output", output, "FILE", "write there, not to standard output", .written = true,
           .letter = 'o'),
    OPTION("profile", title, "TITLE", "show only the profiles with this title"),
    OPTION("events", events, NULL, "list what happened, in place of the profile"),
    OPTION("explain", tick, "N", "tell the story of tick N, in place of the profile", .min = 1),
    OPTION("seeds", seeds, "N", "run N seeds, and give each stack's bias and spread",
           .min = SIM_MIN_SEEDS, .max = SIM_MAX_SEEDS),
    OPTION("replay", token, "TOKEN", "follow the schedule that a hunt printed"),
    SUBJECT_OVERRIDES,
    SUBJECT_OPTIONS,
    {0},
};

/* Returns what is wrong with this mixture of options, or NULL. */
static const char *find_conflict(const struct arguments *arguments)
{
    int narratives = arguments->events + arguments->tick.given;

    if (narratives + arguments->seeds.given > 1)
        return "give only one of --events, --explain and --seeds";
    if (arguments->seeds.given && arguments->token)
        return "--replay follows one run, so it cannot go with --seeds";
    if (narratives && arguments->title)
        return "--events and --explain cover all profiles, so they take no --profile";
    if (!(narratives || arguments->seeds.given) || !arguments->format ||
        strcmp(arguments->format, "text") == 0)
        return NULL;
    if (narratives)
        return "--events and --explain write only text";
    return strcmp(arguments->format, "json") == 0 ? NULL : "--seeds writes only text or json";
}

static const struct view *view_of(const struct arguments *arguments, struct sim_text *errors)
{
    if (arguments->events)
        return &events_view;
    if (arguments->tick.given)
        return &explain_view;
    return show_choose(arguments->format, arguments->output, errors);
}

struct replay {
    struct schedule schedule;
    struct chooser chooser;
    struct recorded_choices choices;
};

static bool replay_fitted(struct replay *replay)
{
    chooser_end(&replay->chooser);
    if (replay->choices.misfit)
        program_error("the token does not fit this build, scenario and profiler: the run has "
                      "diverged at step %" PRIu64 ", and last agreed at step %" PRIu64
                      "; hunt again for a new one",
                      replay->choices.misfit, replay->choices.last_fit);
    return !replay->choices.misfit;
}

static enum status run_once(const struct arguments *arguments, const struct subject *subject,
                            struct sim_text *errors)
{
    static struct replay replay; /* which is large */
    const char *token = arguments->token;
    const char *problem = token ? schedule_parse_token(token, &replay.schedule) : NULL;
    struct show show = {view_of(arguments, errors), arguments->output,
                        .showing = {subject, arguments->title, .tick = arguments->tick.value}};
    struct run_request request = {0};
    SIM_AUTO struct sim_text command = {0};
    struct run_result result;

    if (!show.view)
        return STATUS_BAD;
    if (problem)
        return program_error("cannot read the token: %s", problem);
    if (!show_begin(&show, &request, errors))
        return STATUS_BAD;
    subject_add_command(&command, "run", subject->path, subject->options);
    if (token) {
        chooser_begin_replay(&replay.chooser, &replay.schedule, &replay.choices);
        chooser_steer(&replay.chooser, &request);
        sim_text_printf(&command, " --replay %s", token);
    }
    /* A progress line would be drawn over the events, or over their pager. */
    (show.live.file == stdout ? subject_run : subject_run_with_progress)(subject, request,
                                                                         command.items, &result);

    bool sound = !token || replay_fitted(&replay);
    enum status status = show_end(&show, sound ? &result : NULL, errors);

    if (sound)
        violations_note_allowed(errors, subject, &result);
    if (sound && violations_describe(errors, subject, &result, command.items))
        status = status_worse(status, STATUS_FAILED);
    run_result_free(&result);
    return status;
}

static enum status run_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    const char *conflict = find_conflict(arguments), *path = operands->items[0];
    enum status status = STATUS_BAD;
    struct subject subject;

    if (conflict)
        return program_error("%s", conflict);
    if (arguments->seeds.given &&
        !format_choose(arguments->format, arguments->output, format_summary_name, NULL, errors))
        return STATUS_BAD;
    if (output_is_not_input(arguments->output, path) &&
        subject_load(&subject, path, &arguments->subject, errors)) {
        status = arguments->seeds.given
                     ? seeds_run(&(struct survey){&subject, arguments->seeds.value,
                                                  .title = arguments->title},
                                 arguments->format, arguments->output, errors)
                     : run_once(arguments, &subject, errors);
        subject_free(&subject);
    }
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
