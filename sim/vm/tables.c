/* What a profiler is told of some code: its frame rules, lines, inlined functions and deopts. */
#include "layout.h"

#include <string.h>

#define WORD ((uint32_t)sizeof(uintptr_t))

struct sim_function sim_function_of(const struct sim_routine *routine)
{
    static const enum sim_code_kind kinds[] = {
        [SIM_ROUTINE_FUNCTION] = SIM_CODE_FUNCTION, [SIM_ROUTINE_BUILTIN] = SIM_CODE_BUILTIN,
        [SIM_ROUTINE_REGEXP] = SIM_CODE_REGEXP,     [SIM_ROUTINE_STUB] = SIM_CODE_STUB,
        [SIM_ROUTINE_INTERNAL] = SIM_CODE_NATIVE,   [SIM_ROUTINE_NATIVE] = SIM_CODE_NATIVE,
        [SIM_ROUTINE_SCRIPT] = SIM_CODE_HIDDEN,
    };

    return (struct sim_function){.name = routine->name,
                                 .script = routine->script,
                                 .kind = kinds[routine->kind],
                                 .script_id = routine->script_id,
                                 .line = routine->line,
                                 .column = routine->column,
                                 .bailout = routine->bailout};
}

static enum sim_frame_rule rule_after(enum vm_op op, enum sim_frame_rule before)
{
    switch (op) {
    case OP_PUSH_FP:
        return SIM_FRAME_PUSHED;
    case OP_CLOBBER_FP:
        return SIM_FRAME_UNTRUSTED;
    case OP_POP_FP:
        return SIM_FRAME_ABSENT;
    case OP_SET_FP:
    case OP_USE_FP:
    case OP_RETURN: /* What follows these two is reached from the body. */
    case OP_TAIL_JUMP:
        return SIM_FRAME_BUILT;
    default:
        return before;
    }
}

static uint32_t depth_after(const struct vm_layout *layout, enum vm_op op, uint32_t before)
{
    switch (op) {
    case OP_PUSH_FP:
    case OP_PUSH_CONTEXT:
    case OP_PUSH_BYTECODE:
    case OP_PUSH_OFFSET:
    case OP_PUSH_CALLEE:
    case OP_SAVE_EXIT_FP:
    case OP_SAVE_ENTRY_FP:
        return before + WORD;
    case OP_RELEASE:
        return WORD;
    case OP_POP_FP:
        return 0;
    case OP_RESERVE:
    case OP_RETURN:
    case OP_TAIL_JUMP:
        return WORD + layout->frame_bytes;
    default:
        return before;
    }
}

/* `rule` is what it would be with a frame pointer. */
static struct sim_frame_row row_at(const struct vm_layout *layout,
                                   const struct vm_instruction *instruction,
                                   enum sim_frame_rule rule)
{
    bool lies = layout->routine && layout->routine->frame_rules == SIM_TABLE_WRONG &&
                rule == SIM_FRAME_BUILT;
    bool saved_fp = rule == SIM_FRAME_PUSHED || rule == SIM_FRAME_BUILT;

    if (!lies && !(saved_fp && layout->no_frame_pointer))
        return (struct sim_frame_row){.rule = rule};
    /* A wrong rule forgets that fp was pushed, which is a common slip in assembly code. */
    return (struct sim_frame_row){.rule = SIM_FRAME_SIZED,
                                  .return_offset = instruction->frame_depth - (lies ? WORD : 0),
                                  .fp_offset = lies ? 0 : WORD};
}

static void describe_frame(struct vm_layout *layout, struct sim_arena *arena)
{
    SIM_AUTO SIM_ARRAY(struct sim_frame_row) rows = {0};
    enum sim_frame_rule rule = layout->starts_coroutine ? SIM_FRAME_BUILT : SIM_FRAME_ABSENT;
    uint32_t depth = layout->starts_coroutine ? WORD : 0;
    bool interprets = false;

    SIM_EACH (instruction, layout->instructions) {
        instruction->frame_depth = depth;
        interprets |= instruction->op == OP_PUSH_RECORD;

        struct sim_frame_row row = row_at(layout, instruction, rule);

        row.interprets = interprets;
        row.offset = rows.count ? SIM_LAST(rows)->offset : 0;
        if (rows.count == 0 || memcmp(&row, SIM_LAST(rows), sizeof row) != 0) {
            row.offset = instruction->offset;
            *SIM_PUSH(rows) = row;
        }
        rule = rule_after(instruction->op, rule);
        depth = depth_after(layout, instruction->op, depth);
        interprets =
            instruction->op == OP_PUSH_OFFSET || (interprets && instruction->op != OP_RELEASE);
    }
    if (layout->routine && layout->routine->frame_rules == SIM_TABLE_MISSING)
        return;
    layout->info.frame_rows = sim_arena_copy(arena, rows.items, rows.count * sizeof *rows.items);
    layout->info.frame_row_count = rows.count;
}

static void describe_lines(struct vm_layout *layout, struct sim_arena *arena)
{
    struct sim_line_row *rows = sim_arena_alloc(arena, layout->instructions.count * sizeof *rows);
    struct sim_line_row last = {0};
    size_t count = 0;

    SIM_EACH (instruction, layout->instructions)
        if (instruction->line != last.line || instruction->instance != last.inline_id)
            rows[count++] = last = (struct sim_line_row){.offset = instruction->offset,
                                                         .line = instruction->line,
                                                         .inline_id = instruction->instance};
    layout->info.line_rows = rows;
    layout->info.line_row_count = count;
}

static void describe_inlining(struct vm_layout *layout, struct sim_arena *arena)
{
    size_t count = layout->instances.count - 1;
    struct sim_inlined *inlined = sim_arena_alloc(arena, count * sizeof *inlined);

    for (size_t i = 0; i < count; i++) {
        const struct vm_instance *instance = &layout->instances.items[i + 1];

        inlined[i] = (struct sim_inlined){.function = sim_function_of(instance->routine),
                                          .caller_id = instance->caller,
                                          .call_line = instance->call->line};
    }
    layout->info.inlined = inlined;
    layout->info.inlined_count = count;
}

static bool may_deoptimize(const struct vm_layout *layout, const struct vm_instruction *instruction)
{
    if (instruction->op != OP_ACT)
        return instruction->op == OP_LAZY_DEOPT;
    if (instruction->action->verb == SIM_END) /* An exception may land in a frame marked lazy. */
        return layout->instructions.items[instruction->target].action->verb == SIM_TRY;
    return instruction->action->verb == SIM_DEOPT;
}

static struct sim_deopt_point deopt_point_at(const struct vm_layout *layout, uint32_t index,
                                             struct sim_arena *arena)
{
    const struct vm_instruction *instruction = &layout->instructions.items[index];
    const struct vm_instance *instance = &layout->instances.items[instruction->instance];
    uint32_t depth = instance->depth + 1;
    struct sim_position *frames = sim_arena_alloc(arena, depth * sizeof *frames);

    frames[0] = (struct sim_position){instance->routine->script_id, instruction->line};
    for (uint32_t i = 1; i < depth; i++) {
        int32_t line = instance->call->line;

        instance = &layout->instances.items[instance->caller];
        frames[i] = (struct sim_position){instance->routine->script_id, line};
    }
    return (struct sim_deopt_point){.id = index, .depth = depth, .frames = frames};
}

static void describe_deopts(struct vm_layout *layout, struct sim_arena *arena)
{
    SIM_AUTO SIM_ARRAY(struct sim_deopt_point) points = {0};

    for (uint32_t i = 0; i < layout->instructions.count; i++)
        if (may_deoptimize(layout, &layout->instructions.items[i]))
            *SIM_PUSH(points) = deopt_point_at(layout, i, arena);
    layout->info.deopt_points =
        sim_arena_copy(arena, points.items, points.count * sizeof *points.items);
    layout->info.deopt_point_count = points.count;
}

void vm_describe(struct vm_layout *layout, struct sim_arena *arena)
{
    layout->info.outermost = layout->routine && layout->routine->kind == SIM_ROUTINE_SCRIPT;
    if (!layout->info.interpreted)
        describe_frame(layout, arena);
    describe_lines(layout, arena);
    if (layout->info.optimized) {
        describe_inlining(layout, arena);
        describe_deopts(layout, arena);
    }
}
