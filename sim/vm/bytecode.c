/* Interpreted frames in memory: two slots of a machine frame, or a record on the VM's own stack. */
#include "machine.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 2 /* so small that most scenarios see the records move */
};

static const struct vm_instruction *in_loop(const struct vm_frame *frame)
{
    return vm_find_op(frame->code->loop->layout, vm_instruction_of(frame)->op);
}

static uintptr_t *offset_slot(const struct vm_frame *frame)
{
    return frame->own_stack ? &frame->own_stack->records[frame->record].offset
                            : vm_slot(vm_fp_of(frame), SIM_SLOT_BYTECODE_OFFSET);
}

uintptr_t *vm_bytecode_slot(const struct vm_frame *frame)
{
    return frame->own_stack ? &frame->own_stack->records[frame->record].bytecode
                            : vm_slot(vm_fp_of(frame), SIM_SLOT_BYTECODE);
}

void vm_dispatch(struct vm_thread *thread, const struct vm_frame *frame)
{
    thread->shown.cpu->pc = frame->code->loop->start + in_loop(frame)->offset;
    if (frame->filled) {
        *offset_slot(frame) = vm_instruction_of(frame)->offset;
        thread->shown.truth.line = vm_instruction_of(frame)->line;
    }
}

uintptr_t vm_loop_return_address(const struct vm_frame *frame)
{
    return frame->code->loop->start + in_loop(frame)[1].offset;
}

static struct sim_record *map_records(size_t capacity)
{
    struct sim_record *records = sim_memory_map(capacity * sizeof *records);

    vm_fill_with_junk((uintptr_t)records, capacity * sizeof *records);
    return records;
}

struct sim_own_stack *vm_own_stack_create(void)
{
    struct sim_own_stack *stack = sim_memory_map(sizeof *stack);

    *stack = (struct sim_own_stack){map_records(FIRST_CAPACITY), .capacity = FIRST_CAPACITY};
    return stack;
}

static void grow(struct vm_thread *thread, struct sim_own_stack *stack, enum sim_step_kind kind)
{
    struct sim_record *old = stack->records;
    size_t bytes = stack->capacity * sizeof *old;

    stack->capacity *= 2;
    stack->records = memcpy(map_records(stack->capacity), old, bytes);
    vm_step(thread, kind);
    vm_fill_with_junk((uintptr_t)old, bytes);
    sim_memory_poison((uintptr_t)old, bytes);
}

/* As in CPython, the record can be seen before it is filled. */
static void push_record(struct vm_thread *thread, struct vm_frame *frame, enum sim_step_kind kind)
{
    struct sim_own_stack *stack = frame->own_stack = thread->own_stack;

    if (stack->count == stack->capacity)
        grow(thread, stack, kind);
    frame->record = (uint32_t)stack->count;
    vm_store(thread, vm_bytecode_slot(frame), 0, kind);
    vm_store(thread, &stack->count, stack->count + 1, kind);
    vm_store(thread, &stack->records[frame->record].fp, vm_fp_of(frame), kind);
}

void vm_fill_frame(struct vm_thread *thread, struct vm_frame *frame, enum sim_step_kind kind)
{
    if (thread->own_stack)
        push_record(thread, frame, kind);
    vm_store(thread, offset_slot(frame), vm_instruction_of(frame)->offset, kind);
    *vm_bytecode_slot(frame) = frame->code->start;
    frame->filled = true;
}
