/* A sample against the truth. */
#include "run/session.h"

#include <string.h>

static bool claims(const struct session *session, enum profsim_claim claim)
{
    return session->adapter->claims & claim;
}

static bool is_claimed(const struct session *session, const struct sim_stack *frame)
{
    if (frame->inlined)
        return claims(session, PROFSIM_INLINING);
    if (frame->routine->kind == SIM_ROUTINE_NATIVE)
        return claims(session, PROFSIM_NATIVES);
    if (frame->routine->kind == SIM_ROUTINE_INTERNAL)
        return claims(session, PROFSIM_VM_FRAMES) &&
               session->settings.walker == PROFSIM_WALKER_NATIVE;
    return true;
}

static uint32_t skip_unclaimed(const struct session *session, const struct sim_stack *stacks,
                               uint32_t stack)
{
    while (stack != SIM_EMPTY_STACK && !is_claimed(session, &stacks[stack]))
        stack = stacks[stack].caller;
    return stack;
}

uint32_t judge_skip_unclaimed(const struct session *session, uint32_t stack)
{
    return skip_unclaimed(session, sim_vm_stacks(session->vm)->items, stack);
}

static bool is_only(const struct profsim_sample *sample, const char *name)
{
    return sample->depth == 1 && strcmp(sample->frames[0].name, name) == 0;
}

/* Says whether the sample names a state and no function, and that state is true. */
static bool is_true_state(const struct session *session, const struct sim_truth *truth,
                          const struct profsim_sample *sample)
{
    bool outside = judge_skip_unclaimed(session, truth->stack) == SIM_EMPTY_STACK;

    if (is_only(sample, "(garbage collector)"))
        return truth->collecting;
    if (is_only(sample, "(idle)"))
        return outside && !truth->collecting && truth->idleness != SIM_BUSY;
    if (sample->depth > 0 && !is_only(sample, "(program)"))
        return false;
    if (!claims(session, PROFSIM_STATES))
        return outside || truth->collecting;
    return outside && !truth->collecting && truth->idleness != SIM_IDLING;
}

/* With `generous`, a true frame that the profiler does not claim may be in the sample all the same.
 */
static enum verdict judge_frames(const struct session *session, const struct sim_truth *truth,
                                 const struct profsim_sample *sample, bool generous)
{
    const struct sim_stack *stacks = sim_vm_stacks(session->vm)->items;
    uint32_t stack = truth->stack;

    if (sample->depth == 0)
        return VERDICT_WRONG;
    for (size_t i = 0; i < sample->depth; i++, stack = stacks[stack].caller) {
        const struct profsim_frame *frame = &sample->frames[i];

        while (stack != SIM_EMPTY_STACK && !is_claimed(session, &stacks[stack]) &&
               !(generous && strcmp(frame->name, stacks[stack].routine->name) == 0))
            stack = stacks[stack].caller;
        if (stack == SIM_EMPTY_STACK || strcmp(frame->name, stacks[stack].routine->name) != 0)
            return VERDICT_WRONG;
        if (stack == truth->stack && claims(session, PROFSIM_LINES) && frame->line != truth->line)
            return VERDICT_WRONG;
    }
    if (sample->incomplete)
        return VERDICT_PARTIAL;
    return skip_unclaimed(session, stacks, stack) == SIM_EMPTY_STACK ? VERDICT_EXACT
                                                                     : VERDICT_WRONG;
}

/* The usual case, told apart at the least cost: every true frame, and no other. */
static bool is_whole(const struct session *session, const struct sim_truth *truth,
                     const struct profsim_sample *sample)
{
    const struct sim_stack *stacks = sim_vm_stacks(session->vm)->items;
    const struct sim_stack *stack = &stacks[truth->stack];

    if (sample->depth == 0 || sample->depth != stack->depth || sample->incomplete ||
        (claims(session, PROFSIM_LINES) && sample->frames[0].line != truth->line))
        return false;
    for (size_t i = 0; i < sample->depth; i++, stack = &stacks[stack->caller])
        if (strcmp(sample->frames[i].name, stack->routine->name) != 0)
            return false;
    return true;
}

enum verdict judge(const struct session *session, const struct sim_truth *truth,
                   const struct profsim_sample *sample)
{
    if (sample->depth == 0 && sample->incomplete)
        return VERDICT_DECLINED;
    if (is_whole(session, truth, sample))
        return VERDICT_EXACT;

    enum verdict verdict = judge_frames(session, truth, sample, false);
    if (verdict != VERDICT_WRONG)
        return verdict;
    if (is_true_state(session, truth, sample))
        return sample->incomplete ? VERDICT_PARTIAL : VERDICT_EXACT;
    return judge_frames(session, truth, sample, true);
}

bool judge_is_limited(const struct session *session, const struct tick *tick, const char *reason)
{
    const struct sim_stack *stack = &sim_vm_stacks(session->vm)->items[tick->truth.stack];

    return stack->depth > session->settings.max_depth || tick->corrupted ||
           session->settings.walker == PROFSIM_WALKER_PC_ONLY ||
           (reason && strcmp(reason, "lost_ring_full") == 0);
}
