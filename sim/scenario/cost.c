#include "cost.h"

#include "verbs.h"

enum {
    STEPS_PER_TRANSITION = 12 /* into a routine and out again, or through the compiler */
};

/* `kinds` has a bit for each kind of step. */
static uint64_t highest_price_ns(const struct sim_scenario *scenario, unsigned kinds)
{
    uint64_t price_ns = 0;

    for (size_t kind = 0; kinds; kind++, kinds >>= 1)
        if (kinds & 1)
            price_ns = SIM_MAX(price_ns, scenario->vm.price_ns[kind]);
    return price_ns;
}

static uint64_t add_optimized_size(uint64_t size, const struct sim_action *optimize,
                                   const struct sim_routine *routine, unsigned depth)
{
    for (uint32_t i = 0; i < routine->action_count; i++) {
        const struct sim_action *action = &routine->actions[i];

        if (++size < SIM_MAX_INLINED_SIZE && depth < SIM_MAX_INLINED_DEPTH &&
            sim_may_inline(optimize, action))
            size = add_optimized_size(size, optimize, action->routine, depth + 1);
    }
    return size;
}

void sim_cost_add_code(struct sim_cost *cost, const struct sim_routine *routine,
                       const struct sim_action *optimize)
{
    uint64_t size = optimize ? add_optimized_size(1, optimize, routine, 0)
                             : 1 + (uint64_t)routine->action_count;

    sim_cost_add(cost, (struct sim_cost){.code_changes = 1, .code = size, .largest_code = size});
}

static struct sim_cost cost_without_call(const struct sim_scenario *scenario,
                                         const struct sim_action *action, uint64_t step_ns)
{
    const struct sim_verb_rule *verb = &sim_verbs[action->verb];
    uint64_t runtime_ns =
        times(STEPS_PER_TRANSITION, highest_price_ns(scenario, verb->runtime_steps));
    struct sim_cost cost = {
        .steps = 1, .time_ns = plus(plus(action->duration_ns.max, step_ns), runtime_ns), .code = 1};

    sim_cost_add(&cost, verb->cost);
    if (verb->add_cost)
        verb->add_cost(action, &cost);
    return cost;
}

struct sim_cost sim_cost_of(const struct sim_scenario *scenario, const struct sim_action *action,
                            const struct sim_cost *callee)
{
    uint64_t step_ns = highest_price_ns(scenario, STEPS(BODY, NATIVE));

    if (!callee)
        return cost_without_call(scenario, action, step_ns);

    uint64_t frames = action->verb == SIM_CALL ? SIM_MAX(action->call.depth, 1) : 1;
    uint64_t steps = frames * STEPS_PER_TRANSITION;
    if (action->routine->throws)
        step_ns = SIM_MAX(step_ns, scenario->vm.price_ns[SIM_STEP_UNWIND]);

    struct sim_cost cost = {
        .steps = steps, .time_ns = times(steps, step_ns), .stacks = frames, .code = 1};
    sim_cost_add(&cost, *callee);
    cost.depth = plus(frames, callee->depth);
    return cost;
}

void sim_cost_add(struct sim_cost *cost, struct sim_cost more)
{
    cost->steps = plus(cost->steps, more.steps);
    cost->time_ns = plus(cost->time_ns, more.time_ns);
    cost->stack_passes = plus(cost->stack_passes, more.stack_passes);
    cost->requests = plus(cost->requests, more.requests);
    cost->code_changes = plus(cost->code_changes, more.code_changes);
    cost->starts = plus(cost->starts, more.starts);
    cost->yields = plus(cost->yields, more.yields);
    cost->stacks = plus(cost->stacks, more.stacks);
    cost->code = plus(cost->code, more.code);
    cost->titles = plus(cost->titles, more.titles);
    cost->depth = SIM_MAX(cost->depth, more.depth);
    cost->coroutines = SIM_MAX(cost->coroutines, more.coroutines);
    cost->largest_code = SIM_MAX(cost->largest_code, more.largest_code);
    cost->pauses_drain |= more.pauses_drain;
    cost->patches_others |= more.patches_others;
    cost->signals_steps |= more.signals_steps;
}

static void scale(struct sim_cost *cost, uint64_t (*by)(uint64_t, uint64_t), uint64_t count)
{
    uint64_t *const growing[] = {&cost->steps,       &cost->time_ns, &cost->stack_passes,
                                 &cost->requests,    &cost->starts,  &cost->yields,
                                 &cost->code_changes};

    for (size_t i = 0; i < SIM_COUNT(growing); i++)
        *growing[i] = by(*growing[i], count);
}

void sim_cost_repeat(struct sim_cost *cost, uint64_t count)
{
    scale(cost, times, count);
}

static uint64_t share(uint64_t total, uint64_t parts)
{
    return total / parts + (total % parts > 0);
}

void sim_cost_add_resume(struct sim_cost *cost, struct sim_cost whole)
{
    scale(&whole, share, plus(whole.yields, 1));
    whole.yields = 0;
    whole.depth = plus(whole.depth, 1);
    whole.coroutines++;
    sim_cost_add(cost, whole);
}

/* That is its late start, the frames that each pass may patch, and the compiling of each routine at
 * its first call, but no later one. */
void sim_cost_finish(struct sim_cost *cost, const struct sim_isolate_script *isolate,
                     const struct sim_thread_script *thread, const struct sim_scenario *scenario,
                     uint64_t code)
{
    uint64_t after_ns = isolate->after_ns + thread->after_ns;
    uint64_t patches = times(cost->stack_passes, cost->depth);
    uint64_t compiles = SIM_MIN(cost->stacks, scenario->routine_count);
    uint64_t patch_ns = times(patches, highest_price_ns(scenario, STEPS(MOVE, DEOPT)));
    uint64_t compile_ns = times(compiles, scenario->vm.price_ns[SIM_STEP_COMPILE]);

    sim_cost_add(cost, (struct sim_cost){.steps = patches,
                                         .time_ns = plus(after_ns, plus(patch_ns, compile_ns))});
    cost->code = SIM_MIN(cost->code, code);
}
