/* Runs that follow from their number alone, so that any worker or shard can make any of them. */
#include "explore/hunt/hunt.h"

#include <string.h>

enum {
    /* The first runs look for races alone. Then one in so many refuses the next resource, until
     * each has had its turn. */
    FIRST_REFUSAL = 100,
    REFUSAL_STRIDE = 4,
    /* And one in this many refuses some resource on top of its deviations. */
    MIXED_REFUSAL_ODDS = 16,
};

void default_run_read(struct default_run *default_run, const struct batch_shared *shared)
{
    memcpy(default_run->points, shared->choices.tally.points, sizeof default_run->points);
    default_run->point_count =
        sim_tally_all_points(&shared->choices.tally) + shared->learned.counts[SIM_RACING_ACCESS];
    default_run->resources = shared->resources;
    default_run->sites = shared->learned;
}

bool default_run_measure(struct batch *batch, struct default_run *default_run)
{
    struct plan plan = batch_plan(batch);

    plan.learned = &batch->shared->learned;
    if (!batch_run_uncounted(batch, &plan))
        return false;
    default_run_read(default_run, batch->shared);
    return true;
}

/* Shards take turns, a run each, or a generated scenario each. */
static uint64_t turn_length(const struct hunt *hunt)
{
    return hunt->target.scenario ? 1 : RUNS_PER_GENERATED;
}

uint64_t numbered_runs_in_shard(const struct hunt *hunt)
{
    uint64_t turn = turn_length(hunt), round = turn * hunt_shards(hunt);
    uint64_t rest = hunt->runs % round, before = hunt->shard * turn;
    uint64_t in_last_round = rest > before ? rest - before : 0;

    return hunt->runs / round * turn + (in_last_round < turn ? in_last_round : turn);
}

uint64_t numbered_run_at(const struct hunt *hunt, uint64_t place)
{
    uint64_t turn = turn_length(hunt);

    return (place / turn * hunt_shards(hunt) + hunt->shard) * turn + place % turn;
}

static struct plan plan_for(const struct batch *batch, const struct hunt *hunt,
                            const struct default_run *default_run, uint64_t number)
{
    struct plan plan = batch_plan(batch);
    bool generated = !hunt->target.scenario;
    uint64_t nth = generated ? number % RUNS_PER_GENERATED : number;

    if (nth == 0)
        return plan;

    uint64_t turn =
        generated || nth < FIRST_REFUSAL ? 0 : (nth - FIRST_REFUSAL) / REFUSAL_STRIDE + 1;
    bool may_refuse = plan.injects && (generated || turn > 0);
    if (may_refuse && turn > 0 && turn <= default_run->resources && nth % REFUSAL_STRIDE == 0) {
        plan.refused = turn;
        return plan;
    }
    plan.method = hunt->strategy == SIM_PCT ? BY_PRIORITY : BY_CHANCE;
    plan.random = sim_random_stream(hunt->schedule_seed, SIM_FOR_SCHEDULES, number);
    plan.sites = &default_run->sites;
    memcpy(plan.points, default_run->points, sizeof plan.points);
    if (may_refuse &&
        sim_random_below(&plan.random, generated ? REFUSAL_STRIDE : MIXED_REFUSAL_ODDS) == 0)
        plan.refused = 1 + sim_random_below(&plan.random, default_run->resources);
    return plan;
}

static struct sim_scenario *load_generated(uint64_t seed, uint64_t number)
{
    struct sim_text text = {0}, errors = {0};

    generate_scenario(&text, seed, number);

    struct sim_scenario *scenario =
        sim_scenario_parse("generated", text.items, text.count, NULL, &errors);
    if (!scenario)
        abort(); /* The hunt then shows the text, and what is wrong with it. */
    sim_text_free(&text);
    return scenario;
}

void numbered_work(struct batch *batch, void *data)
{
    struct numbered_runs *runs = data;
    const struct hunt *hunt = runs->hunt;
    struct sim_scenario *generated = NULL;

    for (uint64_t place = runs->first; place < runs->first + runs->count; place++) {
        uint64_t number = batch->shared->label = numbered_run_at(hunt, place);

        if (!hunt->target.scenario && (!generated || number % RUNS_PER_GENERATED == 0)) {
            sim_scenario_free(generated);
            generated = load_generated(hunt->target.seed, number / RUNS_PER_GENERATED);
            batch_set_scenario(batch, generated);
            if (!default_run_measure(batch, &runs->default_run))
                break;
        }

        struct plan plan = plan_for(batch, hunt, &runs->default_run, number);
        if (!batch_run(batch, &plan))
            break;
    }
    sim_scenario_free(generated);
}
