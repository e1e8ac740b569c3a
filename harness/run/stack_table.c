#include "run/stack_table.h"

#include "sim/random.h"

#include <inttypes.h>

enum {
    FRAMES_SHOWN = 8
};

struct named_stack {
    const char *name;
    uint32_t caller;
    int32_t call_line;
};

uint32_t stack_table_child(struct stack_table *table, uint32_t caller, const char *name,
                           int32_t call_line)
{
    uint64_t place = (uint64_t)caller << 32 | (uint32_t)call_line;
    uint64_t *stack = sim_map_at(&table->by_key, (sim_mix(place) + sim_hash_string(name)) | 1);

    if (!*stack) {
        *SIM_PUSH(table->stacks) =
            (struct named_stack){sim_arena_string(&table->names, name), caller, call_line};
        *stack = table->stacks.count;
    }
    return (uint32_t)*stack;
}

static uint32_t of_frames(struct stack_table *table, const struct run *run,
                          const struct profsim_sample *sample)
{
    bool by_line = run->settings.caller_lines && run->adapter->claims & PROFSIM_CALLER_LINES;
    uint32_t stack = 0;

    if (sample->incomplete || sample->depth == 0)
        stack = stack_table_child(table, 0, sample->depth ? "(truncated)" : "(program)", 0);
    for (size_t i = sample->depth; i-- > 0;)
        stack =
            stack_table_child(table, stack, sample->frames[i].name,
                              by_line && i + 1 < sample->depth ? sample->frames[i + 1].line : 0);
    return stack;
}

uint32_t stack_table_of_sample(struct stack_table *table, const struct run *run,
                               const struct judgement *judgement)
{
    const struct sim_truth *truth = &judgement->tick->truth;

    /* Most samples are the whole true stack, and so belong where the last of that stack did. */
    if (judgement->verdict != VERDICT_EXACT || sim_pseudo_frame_of(truth) ||
        judgement->sample->depth != run->rules.stacks->items[truth->stack].depth ||
        judgement->sample->depth < 2)
        return of_frames(table, run, judgement->sample);

    uint32_t *known = SIM_AT(table->of_truth, truth->stack);

    return *known ? *known : (*known = of_frames(table, run, judgement->sample));
}

uint32_t stack_table_of_truth(struct stack_table *table, const struct run *run,
                              const struct sim_truth *truth)
{
    const struct sim_stack *stacks = run->rules.stacks->items;
    SIM_AUTO SIM_ARRAY(struct profsim_frame) frames = {0};
    int32_t line = truth->line;

    for (uint32_t id = truth->stack; id != SIM_EMPTY_STACK; id = stacks[id].caller) {
        if (judge_skip_unclaimed(&run->rules, id) == id)
            *SIM_PUSH(frames) = (struct profsim_frame){stacks[id].routine->name, .line = line};
        line = stacks[id].call_line;
    }
    if (frames.count == 0 && sim_pseudo_frame_of(truth) && run->adapter->claims & PROFSIM_STATES)
        return stack_table_child(table, 0, sim_truth_name(run->rules.stacks, truth), 0);
    return of_frames(
        table, run,
        &(struct profsim_sample){frames.items, SIM_MIN(frames.count, run->settings.max_depth),
                                 .incomplete = frames.count > run->settings.max_depth});
}

uint32_t *stack_table_of_profile(struct stack_table *table, const struct report_profile *profile)
{
    uint32_t *stacks = sim_alloc(profile->node_count, sizeof *stacks);

    for (uint32_t id = REPORT_ROOT + 1; id < profile->node_count; id++) {
        const struct report_node *node = &profile->nodes[id];

        stacks[id] = stack_table_child(table, stacks[node->parent],
                                       profile->functions[node->function].name, node->call_line);
    }
    return stacks;
}

uint32_t stack_table_caller(const struct stack_table *table, uint32_t stack)
{
    return stack ? table->stacks.items[stack - 1].caller : 0;
}

const char *stack_table_name(const struct stack_table *table, uint32_t stack)
{
    return stack ? table->stacks.items[stack - 1].name : "(root)";
}

static void describe(struct sim_text *out, const struct stack_table *table, uint32_t stack,
                     unsigned room)
{
    uint32_t caller = stack_table_caller(table, stack);

    if (caller && room > 1)
        describe(out, table, caller, room - 1);
    else if (caller)
        sim_text_add(out, "...");
    if (stack && table->stacks.items[stack - 1].call_line)
        sim_text_printf(out, " (line %" PRId32 ")", table->stacks.items[stack - 1].call_line);
    sim_text_printf(out, "%s%s", caller ? ";" : "", stack_table_name(table, stack));
}

void stack_table_describe(struct sim_text *out, const struct stack_table *table, uint32_t stack)
{
    describe(out, table, stack, FRAMES_SHOWN);
}

void stack_table_free(struct stack_table *table)
{
    free(table->stacks.items);
    free(table->of_truth.items);
    sim_map_free(&table->by_key);
    sim_arena_free(&table->names);
}
