/* Every schedule with a given number of preemptions (Musuvathi and Qadeer, 2007). A pick among
 * ready threads, when the one that ran has blocked, is free. Nothing is kept but the path: each
 * schedule is run from the start, and its recorded choices say what could have been chosen after
 * its last deviation. */
#include "explore/hunt/hunt.h"

#include <string.h>

struct search {
    struct batch *batch;
    struct schedule path;
    struct default_run default_run;
};

static bool explore(struct search *search, uint64_t left);

/* Tries each deviation that the last run offered in [from, to), with `left` preemptions to spend.
 */
static bool branch(struct search *search, uint64_t from, uint64_t to, uint64_t left)
{
    struct batch_shared *shared = search->batch->shared;
    bool going = true;

    to = SIM_MIN(to, sim_tally_all_points(&shared->choices.tally));
    if (to > shared->choices.offer_capacity || search->path.count == DEVIATIONS_MAX) {
        shared->cut_short = true;
        return true;
    }
    if (from >= to)
        return true;

    SIM_AUTO struct alternatives *offers = sim_resize(NULL, to - from, sizeof *offers);
    memcpy(offers, shared->choices.offers + from, (to - from) * sizeof *offers);
    for (uint64_t point = from; going && point < to; point++) {
        struct alternatives offer = offers[point - from];
        unsigned open = offer.free | (left > 0 ? offer.costly : 0);

        shared->offer_cut |= offer.cut && open;
        for (unsigned option = 1; going && open >> option; option++) {
            if (!(open >> option & 1))
                continue;
            search->path.deviations[search->path.count++] = (struct deviation){
                .point = point + 1, .move = (enum sim_move)option, .target = BY_OPTION_NUMBER};
            going = explore(search, left - (offer.costly >> option & 1));
            search->path.count--;
        }
    }
    return going;
}

static bool explore(struct search *search, uint64_t left)
{
    struct plan plan = batch_plan(search->batch);

    plan.script = &search->path;
    plan.sites = &search->default_run.sites;
    /* One with preemptions to spare was counted under a lower bound. */
    if (!(left > 0 ? batch_run_uncounted : batch_run)(search->batch, &plan))
        return false;
    return branch(search, search->path.deviations[search->path.count - 1].point, UINT64_MAX, left);
}

void exhaustive_work(struct batch *batch, void *data)
{
    const struct subtree *subtree = data;
    SIM_AUTO struct search *search = sim_alloc(1, sizeof *search);
    struct plan plan = batch_plan(batch);

    search->batch = batch;
    plan.sites = &search->default_run.sites;
    if (default_run_measure(batch, &search->default_run) && batch_run_uncounted(batch, &plan))
        branch(search, subtree->first_point, subtree->first_point + subtree->point_count,
               subtree->preemptions);
}

void exhaustive_root_work(struct batch *batch, void *unused)
{
    struct plan plan = batch_plan(batch);

    (void)unused;
    if (!batch_run(batch, &plan) || !plan.injects)
        return;
    for (uint64_t resources = batch->shared->resources; plan.refused < resources;) {
        plan.refused++;
        if (!batch_run(batch, &plan))
            return;
    }
}
