/* Moving the pc, and the truth with it. */
#include "machine.h"

enum {
    /* An optimised frame, or a native's, with the stubs that may stand before it. */
    STACK_BYTES_PER_ROUTINE = 128,
    STACK_SPARE_BYTES = 512,
};

size_t vm_stack_bytes(uint32_t routines)
{
    return (size_t)routines * STACK_BYTES_PER_ROUTINE + STACK_SPARE_BYTES;
}

void vm_fill_with_junk(uintptr_t start, size_t bytes)
{
    for (uintptr_t at = start; at < start + bytes; at += sizeof(uintptr_t))
        *(uintptr_t *)at = VM_JUNK;
}

void vm_truth_changed(struct vm_thread *thread)
{
    if (thread->vm->config.hooks.truth_changed)
        thread->vm->config.hooks.truth_changed(&thread->shown);
}

void vm_set_collecting(struct vm_thread *thread, bool collecting, uintptr_t state)
{
    thread->shown.truth.collecting = collecting;
    vm_truth_changed(thread);
    thread->shown.published.state = state;
}

void vm_truth_push(struct vm_thread *thread, const struct sim_routine *routine, bool inlined)
{
    struct sim_truth *truth = &thread->shown.truth;

    truth->stack =
        sim_stacks_extend(&thread->vm->stacks, truth->stack, routine, truth->line, inlined);
    truth->line = routine->line;
    vm_truth_changed(thread);
}

void vm_truth_pop(struct vm_thread *thread)
{
    struct sim_truth *truth = &thread->shown.truth;

    truth->line = thread->vm->stacks.items[truth->stack].call_line;
    truth->stack = thread->vm->stacks.items[truth->stack].caller;
    vm_truth_changed(thread);
}

/* An inlined body is entered only at its first instruction, so the pc goes in one level at a time.
 * It may leave several at once. */
void vm_change_instance(struct vm_thread *thread, struct vm_frame *frame,
                        const struct vm_instruction *instruction)
{
    uint32_t to = instruction->instance;
    const struct vm_instance *instances = frame->code->layout->instances.items;

    while (frame->instance != to && frame->instance != instances[to].caller) {
        vm_truth_pop(thread);
        frame->instance = instances[frame->instance].caller;
    }
    if (frame->instance != to) {
        thread->shown.truth.line = instances[to].call->line;
        vm_truth_push(thread, instances[to].routine, true);
    }
    frame->instance = to;
    thread->shown.truth.line = instruction->line;
}

uintptr_t vm_return_address(const struct vm_frame *frame)
{
    const struct vm_layout *layout = frame->code->layout;
    uint32_t next = frame->deopt ? vm_instruction_of(frame)->target : frame->index + 1;

    if (vm_is_interpreted(frame))
        return vm_loop_return_address(frame);
    if (next == layout->instructions.count) /* Its last instruction is a call that never returns. */
        return frame->code->start + layout->info.size;
    return frame->code->start + layout->instructions.items[next].offset;
}

uint32_t vm_level_above(const struct vm_frame *frame)
{
    return frame->level + frame->code->layout->instances.items[frame->instance].depth + 1;
}

void vm_enter(struct vm_thread *thread, struct vm_code *code, const struct sim_action *call)
{
    bool called = thread->frames.count > 0;
    const struct vm_frame *caller = called ? vm_top(thread) : NULL;
    struct vm_frame frame = {
        .code = code, .level = called ? vm_level_above(caller) : 0, .call = call};

    if (code->loop && thread->own_stack && called && vm_is_interpreted(caller)) {
        frame.shared = true;
        frame.return_slot = caller->return_slot;
        frame.index =
            (uint32_t)(vm_find_op(code->layout, OP_PUSH_RECORD) - code->layout->instructions.items);
    } else {
        vm_push(thread, called ? vm_return_address(caller) : 0);
        frame.return_slot = thread->shown.cpu->sp;
    }
    *SIM_PUSH(thread->frames) = frame;
    vm_go_to(thread, frame.index);
}

/* A fast native is on the true stack for a step before the pc is in it, and for one after. */
static bool anchors_callee(const struct sim_vm_thread *shown, const struct sim_stacks *stacks,
                           const struct vm_frame *top)
{
    const struct sim_routine *leaf = stacks->items[shown->truth.stack].routine;

    return shown->published.anchor[0] && leaf && leaf->exit == SIM_EXIT_FAST &&
           leaf != top->code->layout->routine;
}

struct sim_truth sim_vm_truth(const struct sim_vm_thread *shown)
{
    const struct vm_thread *thread = (const struct vm_thread *)shown;
    struct sim_stacks *stacks = &thread->vm->stacks;
    struct sim_truth truth = shown->truth;

    if (thread->frames.count == 0)
        return truth;

    const struct vm_frame *top = SIM_LAST(thread->frames);

    if (top->code == thread->isolate->stubs[VM_EXIT_STUB])
        truth.other_stack =
            *thread->exit_fp == vm_fp_of(top)
                ? stacks->items[truth.stack].caller
                : sim_stacks_extend(stacks, truth.stack, top->call->routine, truth.line, false);
    else if (anchors_callee(shown, stacks, top))
        truth.other_stack = stacks->items[truth.stack].caller;
    else if (vm_is_interpreted(top) && !top->filled)
        truth.other_stack =
            sim_stacks_extend(stacks, truth.stack, top->code->layout->routine, truth.line, false);
    return truth;
}

size_t sim_vm_frame_count(const struct sim_vm_thread *thread)
{
    return ((const struct vm_thread *)thread)->frames.count;
}

struct sim_vm_frame sim_vm_frame(const struct sim_vm_thread *thread, size_t index)
{
    const struct vm_frame *frame = SIM_LAST(((const struct vm_thread *)thread)->frames) - index;
    const struct vm_layout *layout = frame->code->layout;
    struct sim_vm_frame shown = {
        .code = layout->info,
        .routine = layout->routine,
        .instruction = frame->code->start + vm_instruction_of(frame)->offset,
        .return_address = index > 0 ? vm_return_address(frame) : 0,
        .fp = vm_fp_of(frame),
        .hidden = layout->info.function.kind == SIM_CODE_HIDDEN ||
                  (vm_is_interpreted(frame) && !frame->filled),
        .entry = frame->code == ((const struct vm_thread *)thread)->isolate->stubs[VM_ENTRY_STUB],
        .shared = frame->shared,
        .in_slots = vm_is_interpreted(frame) && !thread->published.own_stack,
    };

    shown.code.start = frame->code->start;
    shown.depth = shown.hidden ? 0 : layout->instances.items[frame->instance].depth + 1;
    return shown;
}
