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
}

uint32_t sim_stacks_extend(struct sim_stacks *stacks, uint32_t caller,
                           const struct sim_routine *routine, bool inlined)
{
    uint32_t last = stacks->items[caller].last_callee;

    if (stacks->items[last].routine == routine && stacks->items[last].inlined == inlined)
        return last;

    uint64_t key = (uint64_t)caller << 32 | ((uint64_t)routine->index + 1) << 1 | inlined;
    uint64_t *known = sim_map_at(&stacks->by_callee, key);
    if (!*known) {
        uint32_t depth = stacks->items[caller].depth + 1;

        *known = stacks->count;
        *SIM_PUSH(*stacks) = (struct sim_stack){
            .routine = routine, .caller = caller, .depth = depth, .inlined = inlined};
    }
    return stacks->items[caller].last_callee = (uint32_t)*known;
}

const char *sim_truth_name(const struct sim_stacks *stacks, const struct sim_truth *truth)
{
    enum sim_pseudo_frame pseudo = sim_pseudo_frame_of(truth);

    return pseudo ? sim_pseudo_frame_names[pseudo] : stacks->items[truth->stack].routine->name;
}
