/* Holds a scenario to the limits on a run, by an estimate of its worst case.
 *
 * Stacks are paths through call sites, with `depth: N` as N. Ticks are each thread's longest time,
 * with prices and `after`, over the interval, and one for each action that takes a stack; in a
 * sweep, or a thread with `signal: KIND`, each step is one too. Both count once for each title of
 * the isolate.
 *
 * Steps are 12 for a call or a native, one for any other action or loop round, and one for each
 * frame that a move or a deopt may patch. A resume counts its coroutine's body over the number of
 * its parts. A tick adds its thread's deepest stack, up to max_depth. A code action adds the
 * isolate's threads, and the largest code that such an action names there.
 *
 * Compiled actions are those that each thread can reach, with inlined ones in every copy. Starts
 * are each start, take, `log: on` or fork that is run. */
#include "run_limits.h"

#include <inttypes.h>

enum {
    PROFILES_AT_ONCE = 100, /* the most that V8 or the core will run in an isolate */
    SMALLEST_CODE = 4       /* what keeping track of code costs, as if in actions */
};

/* What the limits are on. */
struct totals {
    uint64_t depth, stacks, steps, ticks, code, starts;
    uint64_t thread_count, longest_ns;
};

static bool within(struct sim_loader *loader, struct sim_place place, uint64_t amount,
                   uint64_t limit, const char *what)
{
    /* A sum that has saturated is past any limit. */
    if (amount <= limit && amount < UINT64_MAX)
        return true;
    sim_error(loader, place, "this takes the run past the limit of %" PRIu64 " %s", limit, what);
    return false;
}

static bool validate_totals(struct sim_loader *loader, const struct totals *totals,
                            struct sim_place place)
{
    uint64_t ring_frames =
        (uint64_t)loader->scenario->profiler.ring * loader->scenario->profiler.max_depth;

    return within(loader, place, totals->depth, SIM_MAX_CALL_DEPTH, "calls deep") &&
           within(loader, place, totals->stacks, SIM_MAX_STACKS, "distinct stacks") &&
           within(loader, place, totals->steps, loader->max_steps,
                  "steps; --max-steps raises it") &&
           within(loader, place, totals->ticks, loader->max_ticks,
                  "ticks; --max-ticks raises it") &&
           within(loader, place, totals->code, SIM_MAX_CODE_SIZE, "compiled actions") &&
           within(loader, place, totals->starts, SIM_MAX_STARTS, "starts") &&
           within(loader, place, totals->longest_ns < SIM_CENTURY_NS ? 0 : UINT64_MAX, 100,
                  "years") &&
           within(loader, place, totals->thread_count * totals->depth, SIM_MAX_FRAMES,
                  "frames (threads x the deepest stack)") &&
           within(loader, place, totals->thread_count * ring_frames, SIM_MAX_RUN_RING_FRAMES,
                  "frames (threads x ring x max_depth)");
}

bool sim_validate_cost(struct sim_loader *loader, const struct sim_cost *cost, uint64_t code,
                       struct sim_place place)
{
    struct totals totals = {.depth = cost->depth,
                            .stacks = cost->stacks,
                            .steps = cost->steps,
                            .ticks = cost->time_ns / loader->scenario->sampler.interval_ns,
                            .code = code,
                            .starts = cost->starts,
                            .longest_ns = cost->time_ns};

    return validate_totals(loader, &totals, place);
}

/* Adds a thread's own cost, and the profiler's in following it. `shared` is the sum over the
 * threads of its isolate. */
static void add_thread(struct totals *totals, const struct sim_loader *loader,
                       const struct sim_cost *cost, const struct sim_cost *shared,
                       uint32_t thread_count)
{
    const struct sim_scenario *scenario = loader->scenario;
    uint64_t titles = SIM_MIN(shared->titles, loader->titles.count);
    uint64_t profiles = SIM_MAX(SIM_MIN(titles, PROFILES_AT_ONCE), 1);
    uint64_t swept = loader->sweep || cost->signals_steps ? cost->steps : 0;
    uint64_t samples = plus(cost->time_ns / scenario->sampler.interval_ns, cost->requests);
    uint64_t ticks = times(plus(samples, swept), profiles);
    uint64_t walked = times(ticks, SIM_MIN(cost->depth, scenario->profiler.max_depth));
    uint64_t changed = times(cost->code_changes, shared->largest_code + SMALLEST_CODE);
    uint64_t told = times(cost->code_changes, thread_count);

    if (cost->patches_others)
        told = plus(told, times(cost->stack_passes, times(thread_count - 1, shared->depth)));
    totals->depth = SIM_MAX(totals->depth, cost->depth);
    totals->stacks = plus(totals->stacks, times(cost->stacks, profiles));
    totals->steps = plus(plus(totals->steps, cost->steps), plus(walked, plus(changed, told)));
    totals->ticks = plus(totals->ticks, ticks);
    /* A profiler that may not drain has to keep all the code that a waiting tick may be in. */
    totals->code = plus(totals->code, plus(cost->code, shared->pauses_drain ? changed : 0));
    totals->starts = plus(totals->starts, cost->starts);
    totals->longest_ns = SIM_MAX(totals->longest_ns, cost->time_ns);
    totals->thread_count++;
}

void sim_validate_run(struct sim_loader *loader, const struct sim_cost *costs, uint64_t code)
{
    const struct sim_scenario *scenario = loader->scenario;
    struct totals totals = {0};

    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        const struct sim_isolate_script *isolate = &scenario->isolates[i];
        struct sim_cost shared = {0};

        for (uint32_t j = 0; j < isolate->thread_count; j++)
            sim_cost_add(&shared, costs[isolate->threads[j].routine->index]);
        for (uint32_t j = 0; j < isolate->thread_count; j++) {
            const struct sim_thread_script *thread = &isolate->threads[j];
            struct sim_cost cost = costs[thread->routine->index];

            sim_cost_finish(&cost, isolate, thread, scenario, code);
            add_thread(&totals, loader, &cost, &shared, isolate->thread_count);
            if (!validate_totals(loader, &totals, thread->routine->place))
                return;
        }
    }
}
