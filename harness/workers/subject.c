/* This and program.c are in workers/ because every layer above needs them, and a subject runs under
 * the guard. */
#include "workers/subject.h"

#include "adapters/adapters.h"
#include "workers/guard.h"
#include "workers/progress.h"

#include <inttypes.h>
#include <string.h>

static bool choose_profiler(struct subject *subject, struct sim_text *errors)
{
    const char *name = subject->options->profiler;
    SIM_AUTO struct sim_text message = {0};

    if (!name)
        name = subject->scenario->profiler.name;
    subject->adapter = program_profiler(
        name ? name_list_find(program_profiler_name, "profiler", name, &message) : 0);
    if (!subject->adapter)
        subject_add_error(errors, subject, subject->scenario->profiler.name_place,
                          sim_text_string(&message));
    return subject->adapter != NULL;
}

bool subject_parse(struct subject *subject, const struct sim_source *source,
                   const struct subject_options *options, struct sim_text *errors)
{
    struct sim_load_options load = {
        .settings = options->settings.items,
        .setting_count = options->settings.count,
        .max_steps = options->max_steps.value,
        .max_ticks = options->max_ticks.value,
        .sweep = options->sweep,
    };

    *subject = (struct subject){.path = source->path, .options = options};
    subject->scenario =
        source->text ? sim_scenario_parse(source->path, source->text, source->size, &load, errors)
                     : sim_scenario_load(source->path, &load, errors);
    if (!subject->scenario)
        return false;
    subject->seed = options->seed.given ? options->seed.value : subject->scenario->seed;
    if (choose_profiler(subject, errors))
        return true;
    subject_free(subject);
    return false;
}

struct subject subject_without_scenario(const struct subject_options *options)
{
    struct subject subject = {.options = options,
                              .adapter = program_profiler(0),
                              .seed = options->seed.given ? options->seed.value : 1};

    for (size_t i = 0; options->profiler && program_profiler(i); i++)
        if (strcmp(options->profiler, program_profiler_name(i)) == 0)
            subject.adapter = program_profiler(i);
    return subject;
}

void subject_free(struct subject *subject)
{
    sim_scenario_free(subject->scenario);
    subject->scenario = NULL;
}

const char *subject_own_profiler(const struct subject *subject)
{
    const char *name = subject->scenario->profiler.name;

    return name ? name : core_adapter.name;
}

void subject_run(const struct subject *subject, struct run_request request,
                 const char *repeat_command, struct run_result *result)
{
    SIM_AUTO struct sim_text path = {0};

    request.scenario = subject->scenario;
    request.adapter = request.choose || subject->scenario->profiler.check_races
                          ? instrumented_adapter(subject->adapter)
                          : subject->adapter;
    request.resets_signal = program_resets_signal_for(subject->adapter);
    request.seed = subject->seed;
    sim_text_add_printable(&path, subject->path);
    guard_start(sim_text_string(&path), repeat_command);
    run_scenario(&request, result);
    guard_stop();
}

struct run_progress {
    struct progress_line line;
    unsigned events;
};

/* So few events get past the count that the line may read a clock. */
static void show_progress(void *data, const struct run_event *event)
{
    struct run_progress *progress = data;

    if (++progress->events % 4096 == 0)
        progress_show(&progress->line, "%" PRIu64 " ms simulated, %" PRIu64 " ticks",
                      sim_now() / 1000000, event->run->tick_count);
}

void subject_run_with_progress(const struct subject *subject, struct run_request request,
                               const char *repeat_command, struct run_result *result)
{
    struct run_progress progress = {0};

    progress_begin(&progress.line, true);
    if (progress.line.enabled)
        request.progress = (struct run_listener){EVENTS_OF_OS | EVENT_BIT(EVENT_TIME_SPENT),
                                                 show_progress, &progress};
    subject_run(subject, request, repeat_command, result);
    progress_end(&progress.line);
}

static void add_text_option(struct sim_text *out, const char *name, const char *value)
{
    if (!value)
        return;
    sim_text_printf(out, " --%s ", name);
    sim_text_add_shell_word(out, value);
}

static void add_number_option(struct sim_text *out, const char *name, struct option_number number)
{
    if (number.given)
        sim_text_printf(out, " --%s %" PRIu64, name, number.value);
}

void subject_add_command(struct sim_text *out, const char *command, const char *path,
                         const struct subject_options *options)
{
    sim_text_add_shell_word(out, program_name());
    sim_text_printf(out, " %s %s", command, path[0] == '-' ? "./" : "");
    sim_text_add_shell_word(out, path);
    add_text_option(out, "profiler", options->profiler);
    add_number_option(out, "seed", options->seed);
    SIM_EACH (setting, options->settings)
        add_text_option(out, "set", *setting);
    SIM_EACH (check, options->allowed)
        add_text_option(out, "allow", *check);
    add_number_option(out, "max-steps", options->max_steps);
    add_number_option(out, "max-ticks", options->max_ticks);
}

void subject_add_error(struct sim_text *out, const struct subject *subject, struct sim_place place,
                       const char *message)
{
    if (place.line) {
        sim_source_seek(&subject->scenario->source, place);
        sim_source_error(out, &subject->scenario->source, place, "%s", message);
    } else {
        file_error(out, subject->path, "%s", message);
    }
}
