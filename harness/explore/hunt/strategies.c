/* The two strategies that draw their choices from a seed. */
#include "explore/hunt/chooser.h"

enum {
    ALL_POINTS = (1 << SIM_AT_LOAD) - 1, /* at which to switch */
    FEW_ACCESSES = 256,
    MEAN_BURST_GAP = 12,
    DEVIATIONS_PER_WANTED = 4, /* at most */
    CLOCK_JUMPS_MAX = 3,
    HOLDING_RUN_ODDS = 2,
    WATCHING_RUN_ODDS = 2, /* up to the first deviation */
    WATCHED_POINTS = 32,   /* after each */
};

static uint64_t draw(struct chooser *chooser, uint64_t bound)
{
    return sim_random_below(&chooser->plan.random, bound);
}

static uint64_t count_points(const uint64_t *points, unsigned kinds)
{
    uint64_t count = 0;

    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        count += kinds >> kind & 1 ? points[kind] : 0;
    return count;
}

static bool allowed(const struct chooser *chooser, const struct sim_option *option)
{
    return chooser->plan.injects || !option_injects_failure(option);
}

/* ---- Memory ----
 *
 * Each run draws which plain accesses are its points, and how often its loads are stale. */

static void wait_for_stale_load(struct chooser *chooser)
{
    chooser->choices->tally.quiet_loads =
        chooser->stale_odds ? draw(chooser, 2 * chooser->stale_odds - 1) : UINT64_MAX;
}

static bool has_few_accesses(const struct plan *plan)
{
    return plan->sites && plan->sites->counts[SIM_ANY_ACCESS] <= FEW_ACCESSES;
}

/* The two wider kinds are for the races that the default schedule does not show. They make a run
 * several times as slow, unless it has few accesses. */
static enum sim_sharing draw_sharing(struct chooser *chooser)
{
    uint64_t lot = draw(chooser, 32);

    if (lot <= 10)
        return lot ? SIM_RACING_ACCESS : SIM_SHARED_ACCESS;
    return lot <= (has_few_accesses(&chooser->plan) ? 18 : 12) ? SIM_ANY_ACCESS : SIM_NO_ACCESS;
}

static void memory_begin(struct chooser *chooser)
{
    struct plan *plan = &chooser->plan;
    enum sim_sharing sharing = draw_sharing(chooser);

    plan->points[SIM_AT_ACCESS] = plan->sites && sharing ? plan->sites->counts[sharing] : 0;
    chooser->access_points = plan->points[SIM_AT_ACCESS] ? sharing : SIM_NO_ACCESS;
    if (plan->weak_memory && draw(chooser, 2))
        chooser->stale_odds = plan->deviations_max ? plan->points[SIM_AT_LOAD] / 2 + 1
                                                   : UINT64_C(2) << draw(chooser, 5);
    wait_for_stale_load(chooser);
}

size_t stale_choose(struct chooser *chooser, const struct sim_choice *choice)
{
    size_t made = chooser->choices->made.count, most = chooser->plan.deviations_max;

    wait_for_stale_load(chooser);
    if (most && made + 1 >= most)
        chooser->due = UINT64_MAX;
    return most && made >= most ? 0 : 1 + draw(chooser, choice->count - 1);
}

/* ---- Chance ----
 *
 * Each run draws how often it deviates. A race usually needs a second deviation soon after the
 * first: a tick placed here, and then its handler preempted. So half of the gaps are short. */

static uint64_t position(const struct chooser *chooser)
{
    const struct sim_tally *tally = &chooser->choices->tally;

    return tally->point_count + tally->points[SIM_AT_ACCESS] -
           (tally->quiet_kinds == ALL_POINTS ? 0 : tally->points[SIM_AT_STEP]);
}

static void skip_until_due(struct chooser *chooser, uint64_t now)
{
    bool watches = chooser->plan.corpus && chooser->questions < chooser->watch_until;

    chooser->choices->tally.quiet = watches || chooser->due <= now ? 0 : chooser->due - now - 1;
}

static void draw_hold(struct chooser *chooser)
{
    bool holds = draw(chooser, HOLDING_RUN_ODDS) == 0;

    chooser->mean_hold = holds ? UINT64_C(8) << 2 * draw(chooser, 3) : 0;
}

void chance_begin(struct chooser *chooser)
{
    const struct plan *plan = &chooser->plan;
    struct sim_tally *tally = &chooser->choices->tally;
    uint64_t wanted = plan->deviations_max ? plan->deviations_max : UINT64_C(1) << draw(chooser, 6);

    memory_begin(chooser);
    /* In a long scenario, the VM's steps would crowd out the profiler's own points. */
    tally->quiet_kinds = draw(chooser, 2) ? ALL_POINTS : ALL_POINTS & ~(1u << SIM_AT_STEP);
    tally->quiet_when_lone = !plan->corpus; /* which numbers its questions */
    chooser->mean_gap = count_points(plan->points, tally->quiet_kinds) / (2 * wanted) + 1;
    chooser->due = 1 + draw(chooser, 2 * chooser->mean_gap);
    /* Without a limit, each jump of the clock would add a tick, with points for further jumps. */
    chooser->deviations_left = DEVIATIONS_PER_WANTED * wanted;
    if (!plan->deviations_max)
        draw_hold(chooser);
    if (plan->corpus && draw(chooser, WATCHING_RUN_ODDS) == 0)
        chooser->watch_until =
            chooser->due + count_points(plan->points, ALL_POINTS & ~tally->quiet_kinds);
    skip_until_due(chooser, 0);
}

/* Where its recipe branches, a run makes a few deviations, the first of them at once or soon. */
static void follow_recipe(struct chooser *chooser, const struct sim_choice *choice, uint64_t now)
{
    const struct recipe *recipe = chooser->plan.recipe;

    /* The wider kinds of access may have so many sites that they would swamp the corpus. */
    if (choice->point != SIM_AT_ACCESS || chooser->access_points == SIM_RACING_ACCESS ||
        has_few_accesses(&chooser->plan))
        corpus_note(chooser->plan.corpus, choice, chooser->questions);
    if (chooser->branches_taken == recipe->branch_count ||
        recipe->branches[chooser->branches_taken].question != chooser->questions)
        return;
    chooser->plan.random = recipe->branches[chooser->branches_taken++].random;
    chooser->due = now + (draw(chooser, 2) ? 0 : draw(chooser, UINT64_C(2) * MEAN_BURST_GAP));
    chooser->deviations_left = UINT64_C(1) << draw(chooser, 4);
    chooser->watch_until = chooser->questions + WATCHED_POINTS;
    draw_hold(chooser);
}

/* A signal can be held back at only one point in many, which the gaps seldom hit, and the hold must
 * then end at the right one. So some runs hold half of their signals, each for a while. */
static size_t hold_or_release(struct chooser *chooser, const struct sim_choice *choice)
{
    for (size_t i = 1; chooser->mean_hold && i < choice->count; i++) {
        enum sim_move move = choice->options[i].move;

        if ((move == SIM_DELAY && draw(chooser, 2) == 0) ||
            (move == SIM_DELIVER && draw(chooser, chooser->mean_hold) == 0))
            return i;
    }
    return 0;
}

static size_t deviate(struct chooser *chooser, const struct sim_choice *choice, uint64_t now)
{
    size_t option = 1 + draw(chooser, choice->count - 1);

    if (!allowed(chooser, &choice->options[option]))
        return 0;
    chooser->due =
        now + 1 + draw(chooser, 2 * (draw(chooser, 2) ? MEAN_BURST_GAP : chooser->mean_gap));
    /* The very next point is where a signal that has just been raised can be held back. */
    if (choice->options[option].move == SIM_EXPIRE && draw(chooser, 2))
        chooser->due = now;
    if (--chooser->deviations_left == 0)
        chooser->due = UINT64_MAX;
    return option;
}

size_t chance_choose(struct chooser *chooser, const struct sim_choice *choice)
{
    uint64_t now = position(chooser);

    chooser->questions++;
    if (chooser->plan.corpus)
        follow_recipe(chooser, choice, now);

    size_t option = hold_or_release(chooser, choice);

    if (!option && now >= chooser->due && choice->count > 1 &&
        chooser->choices->tally.quiet_kinds >> choice->point & 1)
        option = deviate(chooser, choice, now);
    if (option)
        chooser->watch_until = chooser->questions + WATCHED_POINTS;
    if (option && chooser->choices->made.count + 1 == chooser->plan.deviations_max)
        chooser->due = UINT64_MAX;
    skip_until_due(chooser, now);
    return option;
}

/* ---- PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010) ----
 *
 * The ready thread of highest priority runs, and at a few random points the running one drops below
 * all others. Here the clock may then also overtake it a few times. */

void priority_begin(struct chooser *chooser)
{
    memory_begin(chooser);

    uint64_t length = count_points(chooser->plan.points, ALL_POINTS);

    for (size_t i = 0; i < COUNTED_THREADS; i++)
        chooser->priorities[i] = 1 + (int32_t)draw(chooser, INT32_MAX - 1);
    chooser->change_count = 1 + draw(chooser, PCT_CHANGES_MAX);
    for (size_t i = 0; i < chooser->change_count; i++)
        chooser->changes[i] = 1 + draw(chooser, length + 1);
}

static bool at_change(const struct chooser *chooser)
{
    const struct sim_tally *tally = &chooser->choices->tally;

    for (size_t i = 0; i < chooser->change_count; i++)
        if (chooser->changes[i] == tally->point_count + tally->points[SIM_AT_ACCESS])
            return true;
    return false;
}

static int32_t *priority_of(struct chooser *chooser, uint32_t thread_id)
{
    return &chooser->priorities[thread_id % COUNTED_THREADS];
}

/* Returns an option that neither runs a thread nor moves the clock, or 0. */
static size_t find_disturbance(const struct chooser *chooser, const struct sim_choice *choice)
{
    for (size_t i = 1; i < choice->count; i++)
        if (choice->options[i].move != SIM_RUN && choice->options[i].move != SIM_CLOCK &&
            allowed(chooser, &choice->options[i]))
            return i;
    return 0;
}

size_t priority_choose(struct chooser *chooser, const struct sim_choice *choice)
{
    const struct sim_option *options = choice->options;
    bool changing = at_change(chooser);
    size_t best = 0, clock = 0, disturbance = changing ? find_disturbance(chooser, choice) : 0;

    if (disturbance && draw(chooser, 2))
        return disturbance;
    if (changing)
        chooser->clock_credit = (unsigned)draw(chooser, CLOCK_JUMPS_MAX + 1);
    if (changing || choice->spinning)
        *priority_of(chooser, choice->thread_id) = --chooser->lowest;

    for (size_t i = 1; i < choice->count; i++) {
        if (options[i].move == SIM_CLOCK)
            clock = i;
        else if (options[i].move == SIM_RUN && *priority_of(chooser, options[i].thread_id) >
                                                   *priority_of(chooser, options[best].thread_id))
            best = i;
    }
    if (clock && chooser->clock_credit > 0 && *priority_of(chooser, options[best].thread_id) < 0) {
        chooser->clock_credit--;
        return clock;
    }
    return best;
}
