#include "cost.h"

#include "code_size.h"

enum {
    STEPS_PER_TRANSITION = 12 /* into a routine and out again, or through the compiler */
};

/* Returns the highest price among a run of step kinds. */
static uint64_t highest_price_ns(const struct sim_scenario *scenario, enum sim_step_kind first,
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
        return times(STEPS_PER_TRANSITION,
                     highest_price_ns(scenario, SIM_STEP_COMPILE, SIM_STEP_OSR));
    case SIM_THROW:
        return times(STEPS_PER_TRANSITION, scenario->vm.price_ns[SIM_STEP_UNWIND]);
    default:
        return 0;
    }
}

static struct sim_cost cost_without_call(const struct sim_action *action, uint64_t time_ns)
{
    enum sim_verb verb = action->verb;
    uint64_t code = sim_code_size(action);

    return (struct sim_cost){
        .steps = 1,
        .time_ns = time_ns,
        .stack_passes = verb == SIM_MOVE || verb == SIM_DEOPT,
        .requests = verb == SIM_SAMPLE || verb == SIM_DUMP || verb == SIM_SIGNAL ||
                    verb == SIM_START || verb == SIM_DEOPT ||
                    (verb == SIM_ALLOCATE && action->allocate.traced),
        .code_changes = code > 0 || verb == SIM_DEOPT,
        .starts = verb == SIM_START,
        .code = 1 + code,
        .titles = verb == SIM_START,
        .largest_code = code,
        .pauses_drain = verb == SIM_DRAIN && !action->on,
        .signals_steps = verb == SIM_SIGNAL && action->signal.time == SIM_SIGNAL_AT_STEP,
    };
}

struct sim_cost sim_cost_of(const struct sim_scenario *scenario, const struct sim_action *action,
                            const struct sim_cost *callee)
{
    uint64_t step_ns = highest_price_ns(scenario, SIM_STEP_BODY, SIM_STEP_NATIVE);

    if (!callee)
        return cost_without_call(action, plus(plus(action->duration_ns.max, step_ns),
                                              runtime_ns(scenario, action->verb)));

    uint64_t frames = action->verb == SIM_CALL ? most(action->call.depth, 1) : 1;
    uint64_t steps = frames * STEPS_PER_TRANSITION;
    if (action->routine->throws)
        step_ns = most(step_ns, scenario->vm.price_ns[SIM_STEP_UNWIND]);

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
    cost->stacks = plus(cost->stacks, more.stacks);
    cost->code = plus(cost->code, more.code);
    cost->titles = plus(cost->titles, more.titles);
    cost->depth = most(cost->depth, more.depth);
    cost->largest_code = most(cost->largest_code, more.largest_code);
    cost->pauses_drain |= more.pauses_drain;
    cost->signals_steps |= more.signals_steps;
}

void sim_cost_repeat(struct sim_cost *cost, uint64_t count)
{
    cost->steps = times(cost->steps, count);
    cost->time_ns = times(cost->time_ns, count);
    cost->stack_passes = times(cost->stack_passes, count);
    cost->requests = times(cost->requests, count);
    cost->code_changes = times(cost->code_changes, count);
    cost->starts = times(cost->starts, count);
}

/* That is its late start, the frames that each pass may patch, and the compiling of each routine at
 * its first call, but no later one. */
void sim_cost_finish(struct sim_cost *cost, const struct sim_isolate_script *isolate,
                     const struct sim_thread_script *thread, const struct sim_scenario *scenario,
                     uint64_t code)
{
    uint64_t after_ns = isolate->after_ns + thread->after_ns;
    uint64_t patches = times(cost->stack_passes, cost->depth);
    uint64_t compiles = least(cost->stacks, scenario->routine_count);
    uint64_t patch_ns = times(patches, highest_price_ns(scenario, SIM_STEP_MOVE, SIM_STEP_DEOPT));
    uint64_t compile_ns = times(compiles, scenario->vm.price_ns[SIM_STEP_COMPILE]);

    sim_cost_add(cost, (struct sim_cost){.steps = patches,
                                         .time_ns = plus(after_ns, plus(patch_ns, compile_ns))});
    cost->code = least(cost->code, code);
}
