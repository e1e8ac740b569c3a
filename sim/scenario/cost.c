#include "cost.h"

#include <inttypes.h>

enum {
    STEPS_PER_TRANSITION = 12 /* into a routine and out again, or through the compiler */
};

static uint64_t plus(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t times(uint64_t a, uint64_t b)
{
    uint64_t product;

    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static uint64_t most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Returns the highest price among a run of step kinds. */
static uint64_t dearest_ns(const struct sim_scenario *scenario, enum sim_step_kind first,
                           enum sim_step_kind last)
{
    uint64_t price_ns = 0;

    for (enum sim_step_kind kind = first; kind <= last; kind++)
        price_ns = most(price_ns, scenario->vm.price_ns[kind]);
    return price_ns;
}

/* What the steps of the runtime's own routines add to an action's time. */
static uint64_t runtime_ns(const struct sim_scenario *scenario, enum sim_verb verb)
{
    switch (verb) {
    case SIM_GC:
    case SIM_IDLE:
        return times(STEPS_PER_TRANSITION, scenario->vm.price_ns[SIM_STEP_STATE]);
    case SIM_COMPILE:
    case SIM_OPTIMIZE:
    case SIM_DEOPT:
    case SIM_MOVE:
    case SIM_FREE:
        return times(STEPS_PER_TRANSITION, dearest_ns(scenario, SIM_STEP_COMPILE, SIM_STEP_OSR));
    case SIM_THROW:
        return times(STEPS_PER_TRANSITION, scenario->vm.price_ns[SIM_STEP_UNWIND]);
    default:
        return 0;
    }
}

struct sim_cost sim_cost_of(const struct sim_scenario *scenario, const struct sim_action *action,
                            const struct sim_cost *callee)
{
    uint64_t step_ns = dearest_ns(scenario, SIM_STEP_BODY, SIM_STEP_NATIVE);

    if (!callee)
        return (struct sim_cost){
            .steps = 1,
            .time_ns =
                plus(plus(action->duration_ns.max, step_ns), runtime_ns(scenario, action->verb)),
            .stack_passes = action->verb == SIM_MOVE || action->verb == SIM_DEOPT};

    uint64_t frames = action->verb == SIM_CALL ? most(action->call.depth, 1) : 1;
    uint64_t steps = frames * STEPS_PER_TRANSITION;
    if (action->routine->throws)
        step_ns = most(step_ns, scenario->vm.price_ns[SIM_STEP_UNWIND]);

    struct sim_cost cost = {.steps = steps, .time_ns = times(steps, step_ns), .stacks = frames};
    sim_cost_add(&cost, *callee);
    cost.depth = plus(frames, callee->depth);
    return cost;
}

void sim_cost_add(struct sim_cost *cost, struct sim_cost more)
{
    cost->steps = plus(cost->steps, more.steps);
    cost->time_ns = plus(cost->time_ns, more.time_ns);
    cost->stack_passes = plus(cost->stack_passes, more.stack_passes);
    cost->stacks = plus(cost->stacks, more.stacks);
    cost->depth = most(cost->depth, more.depth);
}

void sim_cost_repeat(struct sim_cost *cost, uint64_t count)
{
    cost->steps = times(cost->steps, count);
    cost->time_ns = times(cost->time_ns, count);
    cost->stack_passes = times(cost->stack_passes, count);
}

/* ---- Limits ---- */

static bool within(struct sim_loader *loader, struct sim_place place, uint64_t amount,
                   uint64_t limit, const char *what)
{
    /* A sum that has saturated is past any limit. */
    if (amount <= limit && amount < UINT64_MAX)
        return true;
    sim_fault(loader, place, "this takes the run past the limit of %" PRIu64 " %s", limit, what);
    return false;
}

static bool check_counts(struct sim_loader *loader, const struct sim_cost *cost, uint64_t ticks,
                         struct sim_place place)
{
    return within(loader, place, cost->depth, SIM_MAX_CALL_DEPTH, "calls deep") &&
           within(loader, place, cost->stacks, SIM_MAX_STACKS, "distinct stacks") &&
           within(loader, place, cost->steps, loader->max_steps, "steps; --max-steps raises it") &&
           within(loader, place, ticks, loader->max_ticks, "ticks; --max-ticks raises it");
}

static bool check_time(struct sim_loader *loader, uint64_t time_ns, struct sim_place place)
{
    return time_ns < SIM_CENTURY_NS || within(loader, place, UINT64_MAX, 100, "years");
}

bool sim_check_cost(struct sim_loader *loader, const struct sim_cost *cost, struct sim_place place)
{
    return check_counts(loader, cost, cost->time_ns / loader->scenario->sampler.interval_ns,
                        place) &&
           check_time(loader, cost->time_ns, place);
}

/* Adds what only the whole thread shows: its late start, the frames that each pass may patch, and
 * the compiling of each routine at its first call. */
static struct sim_cost cost_of_thread(const struct sim_scenario *scenario, struct sim_cost cost,
                                      uint64_t after_ns)
{
    uint64_t patches = times(cost.stack_passes, cost.depth);
    uint64_t compiles =
        cost.stacks < scenario->routine_count ? cost.stacks : scenario->routine_count;
    uint64_t patch_ns = times(patches, dearest_ns(scenario, SIM_STEP_MOVE, SIM_STEP_DEOPT));
    uint64_t compile_ns = times(compiles, scenario->vm.price_ns[SIM_STEP_COMPILE]);

    sim_cost_add(&cost, (struct sim_cost){.steps = patches,
                                          .time_ns = plus(after_ns, plus(patch_ns, compile_ns))});
    return cost;
}

bool sim_check_run(struct sim_loader *loader, const struct sim_cost *costs)
{
    const struct sim_scenario *scenario = loader->scenario;
    struct sim_cost total = {0};
    uint64_t ticks = 0, thread_count = 0;

    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        const struct sim_isolate_script *isolate = &scenario->isolates[i];

        for (uint32_t j = 0; j < isolate->thread_count; j++) {
            const struct sim_thread_script *thread = &isolate->threads[j];
            struct sim_place place = thread->routine->place;
            struct sim_cost cost = cost_of_thread(scenario, costs[thread->routine->index],
                                                  isolate->after_ns + thread->after_ns);

            sim_cost_add(&total, cost);
            ticks = plus(ticks, cost.time_ns / scenario->sampler.interval_ns);
            if (!check_counts(loader, &total, ticks, place) ||
                !check_time(loader, cost.time_ns, place) ||
                !within(loader, place, ++thread_count * total.depth, SIM_MAX_FRAMES,
                        "frames (threads x the deepest stack)"))
                return false;
        }
    }
    return true;
}
