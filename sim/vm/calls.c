/* Calls and returns, within managed code and across its border. */
#include "machine.h"

static void enter_stub(struct vm_thread *thread, enum vm_stub stub, const struct sim_action *call)
{
    vm_enter(thread, vm_code_hold(thread->isolate->stubs[stub]), call);
}

static void enter_routine(struct vm_thread *thread, const struct sim_routine *routine,
                          const struct sim_action *call, uint32_t depth)
{
    struct vm_code *code = vm_current_code(thread, routine);

    if (!code->loop) /* An interpreted function waits until its frame is filled. */
        vm_truth_push(thread, routine, false);
    vm_enter(thread, code, call);
    vm_top(thread)->recursions_left = depth ? depth - 1 : 0;
}

/* With no exit frame to tell of the native, the anchor does. */
static void enter_fast_native(struct vm_thread *thread, const struct sim_action *native)
{
    struct vm_code *code = vm_current_code(thread, native->routine);
    uintptr_t *anchor = thread->shown.published.anchor;

    vm_store(thread, &anchor[1], vm_return_address(vm_top(thread)), SIM_STEP_CALL);
    vm_store(thread, &anchor[2], vm_fp_of(vm_top(thread)), SIM_STEP_CALL);
    vm_truth_push(thread, native->routine, false);
    vm_store(thread, &anchor[0], code->start, SIM_STEP_CALL);
    vm_enter(thread, code, native);
}

static void call_from_managed_code(struct vm_thread *thread, const struct sim_action *call)
{
    if (call->verb != SIM_NATIVE)
        enter_routine(thread, call->routine, call, call->call.depth);
    else if (call->routine->exit == SIM_EXIT_FRAME)
        enter_stub(thread, VM_EXIT_STUB, call);
    else if (call->routine->exit == SIM_EXIT_FAST)
        enter_fast_native(thread, call);
    else
        enter_routine(thread, call->routine, call, 0);
}

static void call_switch_stub(struct vm_thread *thread, const struct sim_action *action)
{
    if (vm_will_switch(thread, action))
        enter_stub(thread, VM_SWITCH_STUB, action);
    else
        vm_advance(thread);
}

void vm_begin_coroutine(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    (void)instruction;
    enter_stub(thread, VM_ENTRY_STUB, vm_top(thread)->call);
}

void vm_end_coroutine(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    (void)instruction;
    enter_stub(thread, VM_SWITCH_STUB, NULL);
}

void vm_call(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    const struct sim_action *call = instruction->action;
    enum sim_routine_kind caller = vm_top(thread)->code->layout->routine->kind;
    bool from_c = caller == SIM_ROUTINE_NATIVE || caller == SIM_ROUTINE_SCRIPT;

    if (call->verb == SIM_RESUME || call->verb == SIM_YIELD)
        call_switch_stub(thread, call);
    else if (call->call.by_collector)
        enter_stub(thread, VM_COLLECTOR_STUB, call);
    else if (call->routine->kind == SIM_ROUTINE_INTERNAL)
        enter_routine(thread, call->routine, call, 0);
    else if (from_c)
        enter_stub(thread, VM_ENTRY_STUB, call);
    else
        call_from_managed_code(thread, call);
}

void vm_invoke(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    (void)instruction;
    call_from_managed_code(thread, vm_top(thread)->call);
}

/* The native has been on the true stack since its exit frame was published. */
void vm_call_c(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    const struct sim_action *call = vm_top(thread)->call;

    (void)instruction;
    if (call->verb == SIM_NATIVE)
        vm_enter(thread, vm_current_code(thread, call->routine), call);
    else
        enter_stub(thread, VM_ENTRY_STUB, call);
}

void vm_recurse(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    const struct vm_frame *frame = vm_top(thread);

    (void)instruction;
    if (frame->recursions_left > 0)
        enter_routine(thread, frame->code->layout->routine, frame->call, frame->recursions_left);
    else
        vm_go_to(thread, frame->index + 2);
}

void vm_tail_jump(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    const struct sim_routine *callee = instruction->action->routine;
    struct vm_code *code = vm_current_code(thread, callee);
    struct vm_frame *frame = vm_top(thread);
    struct vm_code *left = frame->code;

    if (!left->loop)
        vm_truth_pop(thread);
    if (!code->loop)
        vm_truth_push(thread, callee, false);
    *frame = (struct vm_frame){.code = code,
                               .level = frame->level,
                               .return_slot = frame->return_slot,
                               .call = instruction->action};
    vm_go_to(thread, 0);
    vm_code_release(thread, left);
}

/* Takes a routine that has returned off the true stack, unless its exit stub is to do that. */
static void leave_routine(struct vm_thread *thread, const struct sim_routine *routine)
{
    bool native = routine->kind == SIM_ROUTINE_NATIVE;

    if (native && routine->exit == SIM_EXIT_FRAME)
        return;
    if (native && routine->exit == SIM_EXIT_FAST) {
        vm_store(thread, &thread->shown.cpu->pc, vm_return_address(vm_top(thread)), SIM_STEP_CALL);
        thread->shown.published.anchor[0] = 0;
    }
    vm_truth_pop(thread);
}

void vm_return(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    struct vm_code *left = vm_top(thread)->code;

    (void)instruction;
    vm_pop(thread);
    if (--thread->frames.count == 0) {
        thread->shown.cpu->pc = thread->vm->outermost;
        return;
    }
    if (left->layout->routine && !left->loop)
        leave_routine(thread, left->layout->routine);

    const struct vm_frame *caller = vm_top(thread);
    vm_go_to(thread, caller->deopt ? vm_instruction_of(caller)->target : caller->index + 1);
    vm_code_release(thread, left);
}

/* A frame that shares its machine frame has nothing more to take down. */
void vm_pop_record(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    const struct sim_action *tail_call = instruction->action;
    struct vm_frame *frame = vm_top(thread);
    struct vm_code *left = frame->code;

    thread->own_stack->count--;
    frame->filled = false;
    vm_truth_pop(thread);
    if (!frame->shared) {
        vm_advance(thread);
        return;
    }
    thread->frames.count--;
    vm_step(thread, SIM_STEP_EPILOGUE);
    if (tail_call)
        enter_routine(thread, tail_call->routine, tail_call, 0);
    else
        vm_advance(thread);
    vm_code_release(thread, left);
}
