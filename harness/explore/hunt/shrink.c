#include "explore/hunt/shrink.h"

#include "workers/interrupt.h"
#include "workers/pool.h"

#include <string.h>

enum {
    /* A search makes runs until it has taken this many points, or made this many. */
    SEARCH_POINTS = 200000,
    SEARCH_RUNS_MAX = 400,
    POINTS_PER_COSTLY_RUN = 6,
    /* It goes on past this many failures of other kinds. */
    SEARCH_RESTARTS = 3,
    FEW_DEVIATIONS = 4,
};

/* So that a candidate that hangs cannot take all the time there is. */
#define CANDIDATE_HANG_TIMEOUT_NS UINT64_C(1000000000)

struct shrinker {
    struct batch batch;
    struct finding *finding;
    struct schedule candidate;
    size_t deviations_max;
    uint64_t first_run;

    struct sim_document *document;
    const struct sim_load_options *limits;
    struct sim_scenario *scenario; /* the smallest that has failed, once there is a smaller one */
    struct sim_map tried;          /* hashes of each candidate with its schedule */
};

static bool has_time(const struct shrinker *shrinker)
{
    return !interrupt_seen() && pool_now_ns() < shrinker->batch.deadline_ns;
}

/* Keeps the schedule if the work's last run ends as the finding did. */
static bool attempt(struct shrinker *shrinker, void (*work)(struct batch *, void *))
{
    struct schedule *schedule = &shrinker->finding->schedule;
    const struct schedule *made = &shrinker->batch.shared->choices.made;

    if (!has_time(shrinker) ||
        batch_fork(&shrinker->batch, work, shrinker) != shrinker->finding->ending)
        return false;
    schedule_copy(schedule, made);
    return true;
}

static void replay_work(struct batch *batch, void *data)
{
    const struct shrinker *shrinker = data;
    struct plan plan = batch_plan(batch);

    plan.method = BY_LOOSE_SCRIPT;
    plan.script = &shrinker->candidate;
    plan.refused = shrinker->candidate.refused;
    batch->is_last_run = true;
    batch_run(batch, &plan);
}

/* A run that must be undone may cost a hundred times more, so those are made sparingly, unless the
 * failure was hard to find. */
static uint64_t runs_to_search(const struct shrinker *shrinker, uint64_t points)
{
    uint64_t sparing = points * shrinker->deviations_max / POINTS_PER_COSTLY_RUN;

    if (shrinker->batch.target.adapter->claims & PROFSIM_NO_STATIC_STATE)
        return SEARCH_RUNS_MAX;
    return SIM_MIN(SIM_MAX(sparing, shrinker->finding->run), SEARCH_RUNS_MAX);
}

static void search_work(struct batch *batch, void *data)
{
    const struct shrinker *shrinker = data;
    struct plan plan = batch_plan(batch);
    struct default_run default_run;

    batch->shared->label = SEARCH_RUNS_MAX;
    if (!default_run_measure(batch, &default_run))
        return;
    plan.sites = shrinker->deviations_max ? &default_run.sites : NULL;
    plan.method = shrinker->deviations_max ? BY_CHANCE : BY_SCRIPT;
    plan.deviations_max = shrinker->deviations_max;
    memcpy(plan.points, default_run.points, sizeof plan.points);
    for (uint64_t run = shrinker->first_run;
         run < runs_to_search(shrinker, default_run.point_count) &&
         run * default_run.point_count < SEARCH_POINTS;
         run++) {
        batch->shared->label = run;
        plan.random = sim_random_stream(batch->target.seed, SIM_FOR_SCHEDULES, run);
        if (shrinker->finding->schedule.refused)
            plan.refused = 1 + run % (default_run.resources + 1);
        if ((plan.method == BY_SCRIPT && !plan.refused) || !batch_run(batch, &plan))
            return;
    }
}

/* Looks afresh for the same failure, with no more deviations than that. */
static bool search(struct shrinker *shrinker, size_t deviations_max)
{
    const struct batch_shared *shared = shrinker->batch.shared;

    shrinker->deviations_max = deviations_max;
    shrinker->first_run = 0;
    for (int i = 0; i < SEARCH_RESTARTS && shrinker->first_run < SEARCH_RUNS_MAX; i++) {
        if (attempt(shrinker, search_work))
            return true;
        if (shared->ending == ENDED_WELL)
            break;
        shrinker->first_run = shared->label + 1;
    }
    return false;
}

/* ---- The schedule ---- */

static bool try_without(struct shrinker *shrinker, size_t first, size_t count)
{
    struct schedule *candidate = &shrinker->candidate;
    size_t before = shrinker->finding->schedule.count;

    schedule_copy(candidate, &shrinker->finding->schedule);
    candidate->count -= count;
    memmove(&candidate->deviations[first], &candidate->deviations[first + count],
            (candidate->count - first) * sizeof *candidate->deviations);
    /* A deviation at a minor point may fit twice, and so stand in for the one that was dropped. */
    return attempt(shrinker, replay_work) && shrinker->finding->schedule.count < before;
}

/* Drops them by halves, then by quarters, and so on down to single ones. */
static void drop_deviations(struct shrinker *shrinker)
{
    const struct schedule *schedule = &shrinker->finding->schedule;

    for (size_t chunk = schedule->count; chunk > 0; chunk /= 2)
        for (size_t first = 0; first + chunk <= schedule->count;)
            if (!try_without(shrinker, first, chunk))
                first += chunk;
}

static void reduce_schedule(struct shrinker *shrinker)
{
    const struct schedule *schedule = &shrinker->finding->schedule;
    size_t before;

    if (schedule->refused) {
        schedule_copy(&shrinker->candidate, schedule);
        shrinker->candidate.refused = 0;
        attempt(shrinker, replay_work);
    }
    do {
        before = schedule->count;
        drop_deviations(shrinker);
    } while (schedule->count < before);
    for (size_t few = 1; few < schedule->count && few <= FEW_DEVIATIONS; few++)
        if (search(shrinker, few))
            drop_deviations(shrinker);
}

static struct shrinker *create(const struct hunt_target *target, struct finding *finding,
                               uint64_t deadline_ns)
{
    struct shrinker *shrinker = sim_alloc(1, sizeof *shrinker);

    batch_init(&shrinker->batch, target, SEARCH_RUNS_MAX, 0);
    shrinker->batch.deadline_ns = deadline_ns;
    shrinker->batch.hang_timeout_ns =
        finding->ending == ENDED_IN_HANG ? KNOWN_HANG_NS : CANDIDATE_HANG_TIMEOUT_NS;
    shrinker->finding = finding;
    return shrinker;
}

static void destroy(struct shrinker *shrinker)
{
    batch_free(&shrinker->batch);
    sim_scenario_free(shrinker->scenario);
    sim_map_free(&shrinker->tried);
    free(shrinker);
}

void shrink_schedule(const struct hunt_target *target, struct finding *finding,
                     uint64_t deadline_ns)
{
    struct shrinker *shrinker = create(target, finding, deadline_ns);

    reduce_schedule(shrinker);
    destroy(shrinker);
}

/* ---- The scenario ---- */

struct sim_scenario *shrink_load(const struct sim_document *document,
                                 const struct sim_load_options *limits)
{
    SIM_AUTO struct sim_text text = {0}, errors = {0};

    sim_document_write(&text, &document->root);
    return sim_scenario_parse("shrunk", sim_text_string(&text), text.count, limits, &errors);
}

static bool was_tried(struct shrinker *shrinker)
{
    SIM_AUTO struct sim_text text = {0};

    sim_document_write(&text, &shrinker->document->root);
    schedule_add_token(&text, &shrinker->finding->schedule);
    return (*sim_map_at(&shrinker->tried, sim_hash_string(text.items) | 1))++ > 0;
}

/* Says whether the document, as it now stands, is a scenario that fails in the same way. */
static bool still_fails(struct shrinker *shrinker)
{
    const struct sim_scenario *before = shrinker->batch.target.scenario;
    struct sim_scenario *scenario = shrink_load(shrinker->document, shrinker->limits);

    if (!scenario)
        return false;

    shrinker->batch.target.scenario = scenario;
    schedule_copy(&shrinker->candidate, &shrinker->finding->schedule);
    if (!attempt(shrinker, replay_work) && !search(shrinker, shrinker->finding->schedule.count)) {
        shrinker->batch.target.scenario = before;
        sim_scenario_free(scenario);
        return false;
    }
    sim_scenario_free(shrinker->scenario);
    shrinker->scenario = scenario;
    return true;
}

/* Puts `smaller` in the node's place, and leaves it there if the scenario still fails. */
static bool try_instead(struct shrinker *shrinker, struct sim_node *node, struct sim_node smaller)
{
    struct sim_node was = *node;

    *node = smaller;
    if (has_time(shrinker) && !was_tried(shrinker) && still_fails(shrinker))
        return true;
    *node = was;
    return false;
}

static bool try_removing(struct shrinker *shrinker, struct sim_node *parent, uint32_t index)
{
    struct sim_node copy = *parent;
    size_t size = parent->kind == SIM_NODE_LIST ? sizeof *copy.items : sizeof *copy.entries;

    copy.items = sim_arena_copy(&shrinker->document->arena, copy.items, copy.count * size);
    sim_node_remove(&copy, index);
    return try_instead(shrinker, parent, copy);
}

static bool try_smaller_count(struct shrinker *shrinker, struct sim_entry *entry)
{
    struct sim_node smaller = entry->value;

    if ((strcmp(entry->key.text, "repeat") != 0 && strcmp(entry->key.text, "depth") != 0) ||
        smaller.kind != SIM_NODE_SCALAR || strtoull(smaller.text, NULL, 10) < 3)
        return false;
    smaller.text = "2";
    return try_instead(shrinker, &entry->value, smaller);
}

/* Goes from last to first, so that callers go before what they call. Says whether anything went. */
static bool prune(struct shrinker *shrinker, struct sim_node *node)
{
    bool pruned = false;

    for (uint32_t i = node->kind == SIM_NODE_SCALAR ? 0 : node->count;
         i-- > 0 && has_time(shrinker);) {
        if (try_removing(shrinker, node, i))
            pruned = true;
        else if (node->kind == SIM_NODE_LIST)
            pruned |= prune(shrinker, &node->items[i]);
        else
            pruned |= try_smaller_count(shrinker, &node->entries[i]) ||
                      prune(shrinker, &node->entries[i].value);
    }
    return pruned;
}

void shrink_scenario(const struct hunt_target *target, struct finding *finding,
                     struct sim_document *document, const struct sim_load_options *limits,
                     uint64_t deadline_ns)
{
    struct shrinker *shrinker = create(target, finding, deadline_ns);

    shrinker->document = document;
    shrinker->limits = limits;
    while (prune(shrinker, &document->root))
        reduce_schedule(shrinker);
    destroy(shrinker);
}
