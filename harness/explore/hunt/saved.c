#include "explore/hunt/saved.h"

#include "explore/hunt/shrink.h"
#include "explore/hunt/story.h"
#include "workers/pool.h"

#include <inttypes.h>
#include <string.h>

enum {
    BUDGET_MIN = 2000,
    BUDGET_MAX = 200000,
    BUDGET_FACTOR = 10, /* over the runs that it takes to find the failure */
    TRIAL_SHARE = 3,    /* one part in this many of the time is kept for trying the budget */
};

#define CHECK_SHRINK_NS UINT64_C(2000000000)

void saved_add_replay_command(struct sim_text *out, const struct subject *subject,
                              const struct schedule *schedule)
{
    subject_add_command(out, "run", subject->path, subject->options);
    sim_text_add(out, " --replay ");
    schedule_add_token(out, schedule);
}

/* ---- Writing one ---- */

SIM_PRINTF(2, 3) static void set(struct sim_document *document, const char *format, ...)
{
    SIM_AUTO struct sim_text setting = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&setting, format);
    sim_document_set(document, setting.items, (struct sim_place){0});
}

static void unset(struct sim_node *mapping, const char *key)
{
    for (uint32_t i = mapping->count; i-- > 0;)
        if (strcmp(mapping->entries[i].key.text, key) == 0)
            sim_node_remove(mapping, i);
}

static void add_hunt_section(struct sim_document *document, const struct hunt *hunt,
                             const struct finding *finding, uint64_t runs_needed)
{
    uint64_t runs = runs_needed * BUDGET_FACTOR;
    SIM_AUTO struct sim_text token = {0};

    schedule_add_token(&token, &finding->schedule);
    set(document, "hunt.strategy=%s", sim_strategy_names[hunt->strategy]);
    if (hunt->strategy == SIM_EXHAUSTIVE)
        set(document, "hunt.bound=%" PRIu64, hunt->bound);
    set(document, "hunt.seed=%" PRIu64, hunt->schedule_seed);
    set(document, "hunt.runs=%" PRIu64, SIM_MIN(SIM_MAX(runs, BUDGET_MIN), BUDGET_MAX));
    if (hunt->target.blocks)
        set(document, "hunt.blocks=true");
    if (!hunt->target.weak_memory)
        set(document, "hunt.memory=sc");
    if (!hunt->target.injects)
        set(document, "hunt.faults=false");
    set(document, "hunt.token=%s", token.items);
}

/* So that `check` lets the same checks fire as the hunt did. The adapter's own need no entry. */
static void add_expect_section(struct sim_document *document, const struct subject *subject)
{
    check_set checks =
        allowed_by_option(subject) | (excused_checks(subject) & ~allowed_checks(subject));
    SIM_AUTO struct sim_text entries = {0};

    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (checks & CHECK_BIT(check))
            sim_text_printf(&entries, "{check: %s, count: 0..},", check_names[check]);
    if (checks)
        set(document, "expect=[%s]", entries.items);
}

/* Hunts the shrunk scenario as `check` would without its token, and says whether that found a
 * failure. */
static bool try_without_token(const struct sim_document *document,
                              const struct sim_load_options *limits, struct hunt hunt,
                              uint64_t deadline_ns, uint64_t *runs)
{
    struct sim_scenario *scenario = shrink_load(document, limits);
    struct hunt_result result = {0};
    uint64_t now_ns = pool_now_ns();

    if (scenario && now_ns < deadline_ns) {
        hunt.target.scenario = scenario;
        hunt.runs = BUDGET_MAX;
        hunt.shard = hunt.shard_count = hunt.point_budget = 0;
        hunt.keep_going = false;
        hunt.time_ns = deadline_ns - now_ns;
        hunt_run(&hunt, &result);
    }

    bool found = result.finding != NULL;
    *runs = result.runs;
    hunt_result_free(&result);
    sim_scenario_free(scenario);
    return found;
}

void saved_shrink(struct sim_text *out, const struct subject *subject, const struct hunt *hunt,
                  struct finding *finding, uint64_t deadline_ns)
{
    static const char *const dropped[] = {"version", "about", "seed", "expect", "hunt"};
    struct sim_load_options limits = {.max_steps = subject->options->max_steps.value,
                                      .max_ticks = subject->options->max_ticks.value};
    struct hunt_target target = hunt->target;
    struct sim_document document;
    uint64_t now_ns = pool_now_ns(), runs;
    uint64_t trial_ns = deadline_ns > now_ns ? (deadline_ns - now_ns) / TRIAL_SHARE : 0;

    sim_document_read(&document, &subject->scenario->source, out); /* as it did once before */
    SIM_EACH (setting, subject->options->settings)
        set(&document, "%s", *setting);
    for (size_t i = 0; i < SIM_COUNT(dropped); i++)
        unset(&document.root, dropped[i]);
    target.scenario = subject->scenario;
    shrink_scenario(&target, finding, &document, &limits, deadline_ns - trial_ns);

    bool tried = try_without_token(&document, &limits, *hunt, deadline_ns, &runs);
    set(&document, "profiler.name=%s", subject->adapter->name);
    add_expect_section(&document, subject);
    add_hunt_section(&document, hunt, finding, tried || runs > finding->run ? runs : finding->run);
    sim_text_printf(out, "version: 1\nabout: A hunt found a schedule of this that ends in %s.\n",
                    ending_name(finding->ending));
    sim_text_printf(out, "seed: %" PRIu64 "\n", subject->seed);
    sim_document_write(out, &document.root);
    if (!tried)
        sim_text_add(out, "# hunt.runs is a guess: without the token, the failure was not found "
                          "again in time.\n");
    sim_document_free(&document);
}

/* ---- Checking one ---- */

bool saved_validate(const struct subject *subject, struct sim_text *errors)
{
    const char *token = subject->scenario->hunt.token;
    SIM_AUTO struct schedule *schedule = sim_alloc(1, sizeof *schedule);
    /* One of another version merely does not fit, so that a saved test outlives its format. */
    const char *problem =
        token && !schedule_token_is_foreign(token) ? schedule_parse_token(token, schedule) : NULL;

    if (problem)
        sim_source_error(errors, &subject->scenario->source, subject->scenario->hunt.token_place,
                         "cannot read the token: %s; without it, check hunts afresh", problem);
    return !problem;
}

/* A token with no deviation has no fingerprint, and none covers the plain accesses, by whose count
 * it may switch. Only its failure shows that such a token fits. */
static bool has_fingerprints(const struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->count; i++)
        if (schedule->deviations[i].minor && schedule->deviations[i].move != SIM_STALE)
            return false;
    return schedule->count > 0;
}

/* Says whether the schedule fitted, and describes its failure if it did and had one. */
static bool replay(const struct subject *subject, const struct schedule *schedule,
                   struct sim_text *failures)
{
    SIM_AUTO struct sim_text command = {0};
    struct story story;

    saved_add_replay_command(&command, subject, schedule);
    story_replay(&story, subject, schedule, command.items);

    bool fits = story.fits && (story.failed || has_fingerprints(schedule));
    if (fits && story.failed) {
        story_describe(failures, &story);
        sim_text_add(failures, sim_text_string(&story.failure));
    }
    story_free(&story);
    return fits;
}

static bool replay_token(const struct subject *subject, struct sim_text *failures)
{
    const char *token = subject->scenario->hunt.token;
    SIM_AUTO struct schedule *schedule = sim_alloc(1, sizeof *schedule);
    return token && !schedule_parse_token(token, schedule) && replay(subject, schedule, failures);
}

static enum status hunt_afresh(const struct subject *subject, struct sim_text *failures)
{
    const struct sim_scenario *scenario = subject->scenario;
    struct hunt hunt = {
        .target = {scenario, subject->adapter, subject->seed, scenario->hunt.blocks,
                   scenario->hunt.injects, !scenario->hunt.sequential,
                   .passed_over = excused_checks(subject)},
        .schedule_seed = scenario->hunt.seed,
        .strategy = scenario->hunt.strategy,
        .bound = scenario->hunt.bound,
        .runs = scenario->hunt.runs,
        .workers = 1,
    };
    struct hunt_result result;
    enum status status = STATUS_OK;

    hunt_run(&hunt, &result);
    if (result.trouble) {
        file_error(failures, subject->path, "the hunt's workers failed: %s", result.trouble);
        status = STATUS_BAD;
    } else if (result.finding) {
        file_error(failures, subject->path, "run %" PRIu64 " of its hunt ends in %s",
                   result.finding->run, ending_name(result.finding->ending));
        shrink_schedule(&hunt.target, result.finding, pool_now_ns() + CHECK_SHRINK_NS);
        replay(subject, &result.finding->schedule, failures);
        status = STATUS_FAILED;
    }
    hunt_result_free(&result);
    return status;
}

enum status saved_check(const struct subject *subject, struct sim_text *failures)
{
    size_t before = failures->count;

    if (!replay_token(subject, failures))
        return hunt_afresh(subject, failures);
    return failures->count > before ? STATUS_FAILED : STATUS_OK;
}
