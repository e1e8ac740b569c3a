/* The two strategies that draw their choices from a seed. */
#include "explore/hunt/chooser.h"

enum {
    ALL_POINTS = (1 << SIM_AT_LOAD) - 1, /* at which to switch */
    MEAN_BURST_GAP = 12,
    CLOCK_JUMPS_MAX = 3,
    HOLDING_RUN_ODDS = 4,
};

static uint64_t draw(struct chooser *chooser, uint64_t bound)
{
    return sim_random_below(&chooser->plan.random, bound);
}

static uint64_t count_points(const struct plan *plan, unsigned kinds)
{
    uint64_t count = 0;

    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        count += kinds >> kind & 1 ? plan->points[kind] : 0;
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

static void memory_begin(struct chooser *chooser)
{
    static const enum sim_sharing sharings[] = {
        SIM_NO_ACCESS,     SIM_NO_ACCESS,     SIM_NO_ACCESS,     SIM_NO_ACCESS,
        SIM_RACING_ACCESS, SIM_RACING_ACCESS, SIM_SHARED_ACCESS, SIM_ANY_ACCESS};
    struct plan *plan = &chooser->plan;
    enum sim_sharing sharing = sharings[draw(chooser, SIM_COUNT(sharings))];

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
        chooser->choices->tally.quiet = UINT64_MAX;
    return most && made >= most ? 0 : 1 + draw(chooser, choice->count - 1);
}

/* ---- Chance ----
 *
 * Each run draws how often it deviates. A race usually needs a second deviation soon after the
 * first: a tick placed here, and then its handler preempted. So half of the gaps are short. */

void chance_begin(struct chooser *chooser)
{
    const struct plan *plan = &chooser->plan;
    struct sim_tally *tally = &chooser->choices->tally;
    uint64_t wanted = plan->deviations_max ? plan->deviations_max : UINT64_C(1) << draw(chooser, 6);

    memory_begin(chooser);
    /* In a long scenario, the VM's steps would crowd out the profiler's own points. */
    tally->quiet_kinds = draw(chooser, 2) ? ALL_POINTS : ALL_POINTS & ~(1u << SIM_AT_STEP);
    chooser->mean_gap = count_points(plan, tally->quiet_kinds) / (2 * wanted) + 1;
    tally->quiet = draw(chooser, 2 * chooser->mean_gap);
    if (!plan->deviations_max && draw(chooser, HOLDING_RUN_ODDS) == 0)
        chooser->mean_hold = UINT64_C(8) << draw(chooser, 3);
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

size_t chance_choose(struct chooser *chooser, const struct sim_choice *choice)
{
    struct sim_tally *tally = &chooser->choices->tally;
    size_t signal_option = hold_or_release(chooser, choice);

    if (signal_option)
        return signal_option;
    if (tally->quiet > 0 || !(tally->quiet_kinds >> choice->point & 1) || choice->count == 1)
        return 0;

    size_t option = 1 + draw(chooser, choice->count - 1);
    if (!allowed(chooser, &choice->options[option]))
        return 0;
    tally->quiet = draw(chooser, 2 * (draw(chooser, 2) ? MEAN_BURST_GAP : chooser->mean_gap));
    /* The very next point is where a signal that has just been raised can be held back. */
    if (choice->options[option].move == SIM_EXPIRE && draw(chooser, 2))
        tally->quiet = 0;
    if (chooser->choices->made.count + 1 == chooser->plan.deviations_max)
        tally->quiet = UINT64_MAX;
    return option;
}

/* ---- PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010) ----
 *
 * The ready thread of highest priority runs, and at a few random points the running one drops below
 * all others. Here the clock may then also overtake it a few times. */

void priority_begin(struct chooser *chooser)
{
    memory_begin(chooser);

    uint64_t length = count_points(&chooser->plan, ALL_POINTS);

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
