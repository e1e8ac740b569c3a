#include "run/true_time.h"

#include "run/functions.h"

/* Time belongs to a pseudo frame, or else to a stack, whose key follows theirs. */
void true_time_add(struct sim_map *times, const struct sim_truth *truth, uint64_t ns)
{
    uint64_t pseudo = sim_pseudo_frame_of(truth);

    *sim_map_at(times, pseudo ? pseudo : SIM_PSEUDO_FRAME_COUNT + (uint64_t)truth->stack) += ns;
}

struct conversion {
    const struct judge_rules *rules;
    struct report_profile *profile;
    struct sim_map nodes; /* by stack */
    SIM_ARRAY(uint32_t) path;
};

static uint32_t node_of_stack(struct conversion *conversion, uint32_t stack)
{
    const struct sim_stack *stacks = conversion->rules->stacks->items;
    bool with_internals = conversion->rules->walker == PROFSIM_WALKER_NATIVE;
    const uint64_t *known = NULL;

    for (; stack != SIM_EMPTY_STACK && !(known = sim_map_find(&conversion->nodes, stack));
         stack = stacks[stack].caller)
        *SIM_PUSH(conversion->path) = stack;

    uint32_t node = known ? (uint32_t)*known : REPORT_ROOT;
    while (conversion->path.count > 0) {
        stack = conversion->path.items[--conversion->path.count];
        if (with_internals || stacks[stack].routine->kind != SIM_ROUTINE_INTERNAL) {
            struct prof_function function = function_of_routine(stacks[stack].routine);

            node = report_profile_child(conversion->profile, node, &function, 0);
        }
        *sim_map_at(&conversion->nodes, stack) = node;
    }
    return node;
}

static uint32_t node_of_key(struct conversion *conversion, uint64_t key)
{
    if (key < SIM_PSEUDO_FRAME_COUNT)
        return synthetic_child(conversion->profile, sim_pseudo_frame_names[key]);
    return node_of_stack(conversion, (uint32_t)(key - SIM_PSEUDO_FRAME_COUNT));
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const struct sim_map_slot *)left)->key;
    uint64_t b = ((const struct sim_map_slot *)right)->key;

    return (a > b) - (a < b);
}

void true_time_to_profile(const struct run *run, const struct sim_map *times,
                          struct report_profile *profile)
{
    struct conversion conversion = {.rules = &run->rules, .profile = profile};
    SIM_AUTO struct sim_map_slot *sorted = sim_alloc(times->count, sizeof *sorted);
    size_t count = 0;

    for (size_t i = 0; i < times->capacity; i++)
        if (times->slots[i].key)
            sorted[count++] = times->slots[i];
    qsort(sorted, count, sizeof *sorted, by_key); /* which is the order of first entry */
    for (size_t i = 0; i < count; i++)
        report_profile_hit(profile, node_of_key(&conversion, sorted[i].key), 0, sorted[i].value);
    free(conversion.path.items);
    sim_map_free(&conversion.nodes);
}
