#include "run/judge.h"

const char *const verdict_names[VERDICT_COUNT] = {RUN_VERDICTS(SIM_NAME_OF)};

static bool is_claimed(const struct judge_rules *rules, const struct sim_stack *frame)
{
    if (frame->inlined)
        return rules->claims & PROFSIM_INLINING;
    if (frame->routine->kind == SIM_ROUTINE_NATIVE)
        return rules->claims & PROFSIM_NATIVES;
    if (frame->routine->kind == SIM_ROUTINE_INTERNAL)
        return (rules->claims & PROFSIM_VM_FRAMES) && rules->walker == PROFSIM_WALKER_NATIVE;
    return true;
}

uint32_t judge_skip_unclaimed(const struct judge_rules *rules, uint32_t stack)
{
    while (stack != SIM_EMPTY_STACK && !is_claimed(rules, &rules->stacks->items[stack]))
        stack = rules->stacks->items[stack].caller;
    return stack;
}

static bool is_only(const struct profsim_sample *sample, enum sim_pseudo_frame frame)
{
    return sample->depth == 1 && strcmp(sample->frames[0].name, sim_pseudo_frame_names[frame]) == 0;
}

/* Says whether the sample names a state and no function, and that state is true. */
static bool is_true_state(const struct judge_rules *rules, const struct sim_truth *truth,
                          const struct profsim_sample *sample)
{
    bool outside = judge_skip_unclaimed(rules, truth->stack) == SIM_EMPTY_STACK;

    if (is_only(sample, SIM_PSEUDO_COLLECTOR))
        return truth->collecting;
    if (is_only(sample, SIM_PSEUDO_IDLE))
        return outside && !truth->collecting && truth->idleness != SIM_BUSY;
    if (sample->depth > 0 && !is_only(sample, SIM_PSEUDO_PROGRAM))
        return false;
    if (!(rules->claims & PROFSIM_STATES))
        return outside || truth->collecting;
    return outside && !truth->collecting && truth->idleness != SIM_IDLING;
}

/* A profiler that knows of no inlining may give the line inside the inlined function. */
static bool has_wrong_call_line(const struct judge_rules *rules, const struct sim_stack *callee,
                                const struct profsim_frame *caller)
{
    return caller->line != callee->call_line && (rules->claims & PROFSIM_CALLER_LINES) &&
           (caller->line || rules->caller_lines) &&
           (!callee->inlined || (rules->claims & PROFSIM_INLINING));
}

/* With `generous`, a true frame that the profiler does not claim may be in the sample all the same.
 */
static enum verdict judge_frames(const struct judge_rules *rules, const struct sim_truth *truth,
                                 const struct profsim_sample *sample, bool generous)
{
    const struct sim_stack *stacks = rules->stacks->items;
    uint32_t stack = truth->stack, callee = SIM_EMPTY_STACK;

    if (sample->depth == 0)
        return VERDICT_WRONG;
    for (size_t i = 0; i < sample->depth; i++, callee = stack, stack = stacks[stack].caller) {
        const struct profsim_frame *frame = &sample->frames[i];

        while (stack != SIM_EMPTY_STACK && !is_claimed(rules, &stacks[stack]) &&
               !(generous && strcmp(frame->name, stacks[stack].routine->name) == 0))
            stack = stacks[callee = stack].caller;
        if (stack == SIM_EMPTY_STACK || strcmp(frame->name, stacks[stack].routine->name) != 0)
            return VERDICT_WRONG;
        if (stack == truth->stack && (rules->claims & PROFSIM_LINES) && frame->line != truth->line)
            return VERDICT_WRONG;
        if (i > 0 && has_wrong_call_line(rules, &stacks[callee], frame))
            return VERDICT_WRONG;
    }
    if (sample->incomplete)
        return VERDICT_PARTIAL;
    return judge_skip_unclaimed(rules, stack) == SIM_EMPTY_STACK ? VERDICT_EXACT : VERDICT_WRONG;
}

/* The usual case, told apart at the least cost: every true frame, and no other. */
static bool is_whole(const struct judge_rules *rules, const struct sim_truth *truth,
                     const struct profsim_sample *sample)
{
    const struct sim_stack *stacks = rules->stacks->items;
    const struct sim_stack *stack = &stacks[truth->stack];

    if (sample->depth == 0 || sample->depth != stack->depth || sample->incomplete ||
        ((rules->claims & PROFSIM_LINES) && sample->frames[0].line != truth->line))
        return false;

    const struct profsim_frame *frame = sample->frames, *outermost = frame + sample->depth - 1;

    for (; frame < outermost; frame++, stack = &stacks[stack->caller])
        if (!sim_stack_is_named(stack, frame->name) || has_wrong_call_line(rules, stack, frame + 1))
            return false;
    return sim_stack_is_named(stack, outermost->name);
}

static enum verdict judge_stack(const struct judge_rules *rules, const struct sim_truth *truth,
                                const struct profsim_sample *sample)
{
    if (sample->depth == 0 && sample->incomplete)
        return VERDICT_DECLINED;
    if (is_whole(rules, truth, sample))
        return VERDICT_EXACT;

    enum verdict verdict = judge_frames(rules, truth, sample, false);
    if (verdict != VERDICT_WRONG)
        return verdict;
    if (is_true_state(rules, truth, sample))
        return sample->incomplete ? VERDICT_PARTIAL : VERDICT_EXACT;
    return judge_frames(rules, truth, sample, true);
}

enum verdict judge(const struct judge_rules *rules, const struct sim_truth *truth,
                   const struct profsim_sample *sample)
{
    enum verdict verdict = judge_stack(rules, truth, sample);

    if (verdict != VERDICT_WRONG || truth->other_stack == SIM_EMPTY_STACK)
        return verdict;

    const struct sim_stack *stacks = rules->stacks->items;
    struct sim_truth other = *truth;

    other.stack = truth->other_stack;
    other.line = stacks[truth->stack].caller == other.stack ? stacks[truth->stack].call_line
                                                            : stacks[other.stack].routine->line;
    return judge_stack(rules, &other, sample);
}
