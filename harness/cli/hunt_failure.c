#include "cli/hunt_failure.h"

#include "cli/output.h"
#include "explore/hunt/saved.h"
#include "explore/hunt/shrink.h"
#include "report/write.h"
#include "workers/pool.h"

#include <inttypes.h>

/* The smallest scenario that fails in the same way, and its own schedule. */
struct smallest {
    struct finding finding;
    struct sim_text text, path;
    bool saved;
};

static void shrink_and_save(const struct hunt_failure *failure, const struct subject *subject,
                            struct smallest *smallest)
{
    uint64_t now_ns = pool_now_ns();
    const char *path = failure->save_path ? failure->save_path : "";
    struct hunt hunt = *failure->hunt;

    hunt.target.scenario = subject->scenario;
    hunt.target.passed_over = failure->finding->passed_over | hunt.target.last_resort;
    shrink_schedule(&hunt.target, failure->finding, now_ns + failure->shrink_ns / 2);
    smallest->finding = *failure->finding;
    saved_shrink(&smallest->text, subject, &hunt, &smallest->finding, now_ns + failure->shrink_ns);

    /* A name that follows from the text never replaces another failure. */
    if (failure->save_path && !failure->saves_beside)
        sim_text_add(&smallest->path, path);
    else
        sim_text_printf(&smallest->path, "%.*shunt-%s-%08" PRIx32 ".yaml",
                        (int)(basename(path) - path), path, ending_name(failure->finding->ending),
                        (uint32_t)sim_mix(sim_hash_string(smallest->text.items)));
    smallest->saved = output_write(sim_text_string(&smallest->path), &smallest->text);
}

static void add_heading(struct sim_text *out, const struct finding *finding)
{
    size_t count = finding->schedule.count;

    sim_text_printf(out, "Run %" PRIu64 " ends in %s. It takes ", finding->run,
                    ending_name(finding->ending));
    if (finding->schedule.refused)
        sim_text_add(out, "one refused resource, and ");
    if (count)
        sim_text_printf(out, "%zu deviation%s from the default schedule, marked with >.\n\n", count,
                        count == 1 ? "" : "s");
    else
        sim_text_add(out, "only the default schedule.\n\n");
}

const char *hunt_failure_outline(const struct subject *subject, const struct finding *finding,
                                 json_t *details)
{
    SIM_AUTO struct sim_text command = {0}, token = {0};

    saved_add_replay_command(&command, subject, &finding->schedule);
    schedule_add_token(&token, &finding->schedule);
    json_object_set_new(details, "check", json_string(ending_name(finding->ending)));
    json_object_set_new(details, "run", format_json_number(finding->run));
    json_object_set_new(details, "token", json_string(token.items));
    json_object_set_new(details, "command", report_json_string(command.items));
    return json_string_value(json_object_get(details, "command"));
}

static void tell(const struct subject *subject, const struct finding *finding, struct story *kept,
                 struct sim_text *errors, json_t *json)
{
    const char *command = hunt_failure_outline(subject, finding, json);
    struct story own = {0}, *story = kept ? kept : &own;

    story_replay(story, subject, &finding->schedule, command);
    add_heading(errors, finding);
    story_describe(errors, story);
    sim_text_printf(errors, "\n%s", sim_text_string(&story->failure));
    if (!story->failed || !story->fits)
        sim_text_printf(errors,
                        "It does not fail in the same way when it is run alone. Does the "
                        "profiler keep static state from one\nrun to the next, though its adapter "
                        "claims not to?\n  to repeat: %s\n",
                        command);
    story_free(&own);
}

static void mention_saved(const struct smallest *smallest, struct sim_text *errors, json_t *json)
{
    const char *path = sim_text_string(&smallest->path);

    sim_text_add(errors,
                 "The smallest scenario that fails in this way is saved as a test.\n  to check: ");
    subject_add_command(errors, "check", path, &(struct subject_options){0});
    sim_text_add(errors, "\n  Once it is mended, the same with --update records its golden.\n");
    json_object_set_new(json, "saved", report_json_string(path));
}

static bool parse(struct subject *subject, const char *path, const struct sim_text *text,
                  const struct sim_load_options *overrides, struct sim_text *errors)
{
    subject_free(subject);
    subject->path = path;
    subject->scenario = sim_scenario_parse(path, text->items, text->count, overrides, errors);
    return subject->scenario != NULL;
}

/* A generated scenario has no file but the saved one, so that is the one whose story is told. */
static bool report_generated(const struct hunt_failure *failure, struct smallest *smallest,
                             struct sim_text *errors, json_t *json)
{
    struct subject subject = *failure->subject;

    if (!parse(&subject, "(generated)", &failure->finding->generated,
               &failure->hunt->target.overrides, errors))
        return false;
    shrink_and_save(failure, &subject, smallest);
    if (parse(&subject, sim_text_string(&smallest->path), &smallest->text, NULL, errors))
        tell(&subject, &smallest->finding, failure->story, errors, json);
    if (!smallest->saved)
        sim_text_printf(errors, "That file would have held:\n%s", smallest->text.items);
    subject_free(&subject);
    return true;
}

enum status hunt_failure_report(const struct hunt_failure *failure, struct sim_text *errors,
                                json_t *details)
{
    SIM_AUTO struct smallest *smallest = sim_alloc(1, sizeof *smallest);
    enum status status = STATUS_FAILED;

    if (failure->subject->scenario) {
        shrink_and_save(failure, failure->subject, smallest);
        tell(failure->subject, failure->finding, failure->story, errors, details);
    } else if (!report_generated(failure, smallest, errors, details)) {
        status = STATUS_BAD;
    }
    if (smallest->saved && failure->story)
        sim_text_add(&failure->story->saved, sim_text_string(&smallest->path));
    if (smallest->saved)
        mention_saved(smallest, errors, details);
    else if (failure->save_path)
        status = STATUS_BAD;
    sim_text_free(&smallest->text);
    sim_text_free(&smallest->path);
    return status;
}

void hunt_failure_set_json(json_t *summary, json_t *failures, bool keep_going)
{
    if (json_array_size(failures) > 0)
        json_object_set(summary, "failure", json_array_get(failures, 0));
    if (keep_going)
        json_object_set(summary, "findings", failures);
    json_decref(failures);
}
