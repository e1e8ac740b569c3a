/* Runs that follow from their numbers, so that any worker or shard can make any block of them.
 *
 * After its first 512 runs, the random strategy works like a fuzzer, in blocks of 512. It keeps
 * each run that reaches a new line, or a line with new moves on offer. Most later runs of the block
 * follow a kept one to a state that few have reached, and deviate afresh from there. So shards are
 * dealt single runs at first, and then whole blocks. */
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

/* Shards take turns, a block each. A generated scenario is a block. The first runs of any other
 * stand alone, so that a short hunt, too, can be shared out. */
static uint64_t block_length(const struct hunt *hunt)
{
    return hunt->target.scenario ? RUNS_PER_BLOCK : RUNS_PER_GENERATED;
}

static uint64_t lone_runs(const struct hunt *hunt)
{
    return hunt->target.scenario ? SIM_MIN(hunt->runs, RUNS_PER_BLOCK) : 0;
}

static uint64_t share_of(const struct hunt *hunt, uint64_t runs, uint64_t turn)
{
    uint64_t round = turn * hunt_shards(hunt), rest = runs % round, before = hunt->shard * turn;

    return runs / round * turn + (rest > before ? SIM_MIN(rest - before, turn) : 0);
}

static uint64_t lone_places(const struct hunt *hunt)
{
    return share_of(hunt, lone_runs(hunt), 1);
}

uint64_t numbered_runs_in_shard(const struct hunt *hunt)
{
    return lone_places(hunt) + share_of(hunt, hunt->runs - lone_runs(hunt), block_length(hunt));
}

uint64_t numbered_run_at(const struct hunt *hunt, uint64_t place)
{
    bool lone = place < lone_places(hunt);
    uint64_t turn = lone ? 1 : block_length(hunt), nth = lone ? place : place - lone_places(hunt);

    return (lone ? 0 : lone_runs(hunt)) + (nth / turn * hunt_shards(hunt) + hunt->shard) * turn +
           nth % turn;
}

uint64_t numbered_boundary(const struct hunt *hunt, uint64_t place)
{
    uint64_t lone = lone_places(hunt), block = block_length(hunt);

    return place <= lone ? place : place + (block - (place - lone) % block) % block;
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

static void consult_corpus(struct plan *plan, struct corpus *corpus)
{
    plan->recipe =
        corpus_next(corpus, &(struct recipe){.random = plan->random, .refused = plan->refused});
    if (!plan->recipe)
        return;
    plan->corpus = corpus;
    plan->random = plan->recipe->random;
    plan->refused = plan->recipe->refused;
}

/* Replaces both texts. */
static struct sim_scenario *draw_scenario(const struct hunt_target *target, uint64_t number,
                                          struct sim_text *text, struct sim_text *errors)
{
    sim_text_clear(text);
    sim_text_clear(errors);
    generate_scenario(text, target->seed, number, target->adapter);
    return sim_scenario_parse("(generated)", text->items, text->count, &target->overrides, errors);
}

struct sim_scenario *numbered_scenario(const struct hunt_target *target, uint64_t number,
                                       struct sim_text *text, struct sim_text *errors)
{
    SIM_AUTO struct sim_text drawn = {0}, refusal = {0};
    struct sim_scenario *scenario = draw_scenario(target, number, &drawn, &refusal);

    /* Once in a long while, loops and calls multiply past the limit on steps. Any other refusal is
     * a mistake in the settings or in the generator, which a second draw would hide. */
    if (!scenario && strstr(sim_text_string(&refusal), "--max-steps"))
        scenario = draw_scenario(target, ~number, &drawn, &refusal);
    if (text)
        sim_text_add(text, drawn.items);
    if (errors)
        sim_text_add(errors, sim_text_string(&refusal));
    return scenario;
}

void numbered_work(struct batch *batch, void *data)
{
    struct numbered_runs *runs = data;
    const struct hunt *hunt = runs->hunt;
    struct sim_scenario *generated = NULL;
    struct corpus *corpus = corpus_create();

    for (uint64_t place = runs->first; place < runs->first + runs->count; place++) {
        uint64_t number = batch->shared->label = numbered_run_at(hunt, place);

        if (!hunt->target.scenario && (!generated || number % RUNS_PER_GENERATED == 0)) {
            sim_scenario_free(generated);
            generated = numbered_scenario(&hunt->target, number / RUNS_PER_GENERATED, NULL, NULL);
            if (!generated)
                abort(); /* The hunt then shows the text, and what is wrong with it. */
            batch_set_scenario(batch, generated);
            if (!default_run_measure(batch, &runs->default_run))
                break;
        }

        struct plan plan = plan_for(batch, hunt, &runs->default_run, number);
        if (number % RUNS_PER_BLOCK == 0)
            corpus_clear(corpus);
        /* A generated scenario has too few runs to gain from a corpus. */
        if (plan.method == BY_CHANCE && !generated && number >= lone_runs(hunt))
            consult_corpus(&plan, corpus);
        if (!batch_run(batch, &plan))
            break;
    }
    corpus_free(corpus);
    sim_scenario_free(generated);
}
