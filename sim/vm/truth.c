#include "sim/truth.h"

void sim_stacks_init(struct sim_stacks *stacks)
{
    *stacks = (struct sim_stacks){0};
    *SIM_PUSH(*stacks) = (struct sim_stack){0};
}

void sim_stacks_free(struct sim_stacks *stacks)
{
    free(stacks->items);
    sim_map_free(&stacks->by_callee);
    sim_map_free(&stacks->calls);
}

static void note_name(struct sim_stack *stack)
{
    size_t bytes = strlen(stack->routine->name) + 1;

    if (bytes > sizeof stack->name_word) {
        stack->name_word = UINT64_MAX;
        return;
    }
    memcpy(&stack->name_word, stack->routine->name, bytes);
    memset(&stack->name_mask, UINT8_MAX, bytes);
}

/* This is not inlined, so that the usual case needs no stack frame. */
__attribute__((noinline)) static uint32_t find_or_add(struct sim_stacks *stacks, uint32_t caller,
                                                      const struct sim_routine *routine,
                                                      int32_t call_line, bool inlined)
{
    uint64_t *call = sim_map_at(&stacks->calls, (uint64_t)call_line << 32 |
                                                    ((uint64_t)routine->index + 1) << 1 | inlined);

    if (!*call)
        *call = stacks->calls.count;

    uint64_t *known = sim_map_at(&stacks->by_callee, (uint64_t)caller << 32 | *call);
    if (!*known) {
        uint32_t depth = stacks->items[caller].depth + 1;

        *known = stacks->count;
        *SIM_PUSH(*stacks) = (struct sim_stack){.routine = routine,
                                                .caller = caller,
                                                .depth = depth,
                                                .call_line = call_line,
                                                .inlined = inlined};
        note_name(SIM_LAST(*stacks));
    }
    return stacks->items[caller].last_callee = (uint32_t)*known;
}

uint32_t sim_stacks_extend(struct sim_stacks *stacks, uint32_t caller,
                           const struct sim_routine *routine, int32_t call_line, bool inlined)
{
    const struct sim_stack *last = &stacks->items[stacks->items[caller].last_callee];

    if (last->routine == routine && last->call_line == call_line && last->inlined == inlined)
        return stacks->items[caller].last_callee;
    return find_or_add(stacks, caller, routine, call_line, inlined);
}

const char *sim_truth_name(const struct sim_stacks *stacks, const struct sim_truth *truth)
{
    enum sim_pseudo_frame pseudo = sim_pseudo_frame_of(truth);

    return pseudo ? sim_pseudo_frame_names[pseudo] : stacks->items[truth->stack].routine->name;
}
