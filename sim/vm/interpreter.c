/* Runs a thread's script: stand before an instruction, do it, and so on. */
#include "machine.h"

/* Does an instruction that only builds a frame or takes it down. */
static inline void change_frame(struct vm_thread *thread, const struct vm_frame *frame,
                                enum vm_op op)
{
    struct sim_cpu *cpu = thread->shown.cpu;

    switch (op) {
    case OP_PUSH_FP:
        vm_push(thread, cpu->fp);
        break;
    case OP_SET_FP:
    case OP_USE_FP:
        cpu->fp = vm_fp_in(thread, frame);
        break;
    case OP_PUSH_CONTEXT:
        vm_push(thread, (uintptr_t)thread->isolate->heap);
        break;
    case OP_RESERVE: /* Locals that look like return addresses, for a walker that scans the stack.
                      */
        for (uintptr_t sp = vm_sp_of(frame); cpu->sp > sp;)
            vm_push(thread, cpu->pc);
        break;
    case OP_RELEASE:
        for (uintptr_t fp = vm_fp_of(frame); cpu->sp < fp;)
            vm_pop(thread);
        break;
    case OP_POP_FP:
        cpu->fp = vm_pop(thread);
        break;
    default:
        break;
    }
}

static void release_locals(struct vm_thread *thread, struct vm_frame *frame)
{
    change_frame(thread, frame, OP_RELEASE);
    if (frame->filled)
        vm_truth_pop(thread);
    frame->filled = false;
}

/* The collector is named by the state, and has no address. */
static void push_callee(struct vm_thread *thread, const struct vm_frame *frame)
{
    struct vm_code *code =
        frame->call->verb == SIM_NATIVE ? vm_lowest_code(thread, frame->call->routine) : NULL;

    vm_push(thread, code ? code->start : 0);
    if (code)
        vm_code_release(thread, code);
}

/* When a native collects, its own exit frame stays published. */
static void publish_exit_fp(struct vm_thread *thread, const struct vm_frame *frame)
{
    if (!*thread->exit_fp)
        *thread->exit_fp = vm_fp_of(frame);
    if (frame->call->verb == SIM_NATIVE)
        vm_truth_push(thread, frame->call->routine, false);
}

static void withdraw_exit_fp(struct vm_thread *thread, const struct vm_frame *frame)
{
    if (*thread->exit_fp == vm_fp_of(frame))
        *thread->exit_fp = 0;
    if (frame->call->verb == SIM_NATIVE)
        vm_truth_pop(thread);
}

static void set_state(struct vm_thread *thread, uintptr_t state, bool collecting)
{
    if (collecting != thread->shown.truth.collecting)
        vm_set_collecting(thread, collecting, state);
    else
        thread->shown.published.state = state;
}

/* A deopt with a finalizer leaves it to the collector's stub to end its state. */
static void switch_state(struct vm_thread *thread, struct vm_frame *frame, uintptr_t state)
{
    uintptr_t before = thread->shown.published.state;

    frame->saved_state =
        state == SIM_STATE_GC && before == SIM_STATE_DEOPT ? SIM_STATE_MANAGED : before;
    frame->was_collecting = thread->shown.truth.collecting;
    set_state(thread, state, state == SIM_STATE_GC);
}

/* Does an instruction after which the next one follows. */
static void execute(struct vm_thread *thread, struct vm_frame *frame,
                    const struct vm_instruction *instruction)
{
    struct sim_cpu *cpu = thread->shown.cpu;

    switch (instruction->op) {
    case OP_ACT:
        vm_act(thread, instruction->action);
        break;
    case OP_LAZY_DEOPT:
        vm_rebuild(thread);
        break;
    case OP_PUSH_BYTECODE:
        vm_push(thread, frame->code->start);
        break;
    case OP_PUSH_OFFSET:
        vm_push(thread, instruction->offset);
        frame->filled = true;
        vm_truth_push(thread, frame->code->layout->routine, false);
        break;
    case OP_PUSH_RECORD:
        vm_fill_frame(thread, frame, instruction->step);
        vm_truth_push(thread, frame->code->layout->routine, false);
        break;
    case OP_SWITCH:
        vm_switch(thread);
        break;
    case OP_CLOBBER_FP: /* The worst junk: a true frame, from which a walk succeeds and misleads. */
        cpu->fp = vm_fp_of(frame - 2);
        break;
    case OP_RELEASE:
        release_locals(thread, frame);
        break;
    case OP_SAVE_EXIT_FP:
        vm_push(thread, *thread->exit_fp);
        break;
    case OP_SAVE_ENTRY_FP:
        vm_push(thread, *thread->entry_fp);
        break;
    case OP_PUBLISH_ENTRY_FP:
        *thread->entry_fp = cpu->fp;
        break;
    case OP_CLEAR_EXIT_FP:
        *thread->exit_fp = 0;
        break;
    case OP_RESTORE_EXIT_FP:
        *thread->exit_fp = *vm_slot(cpu->fp, SIM_SLOT_SAVED_EXIT_FP);
        break;
    case OP_RESTORE_ENTRY_FP:
        *thread->entry_fp = *vm_slot(cpu->fp, SIM_SLOT_SAVED_ENTRY_FP);
        break;
    case OP_PUSH_CALLEE:
        push_callee(thread, frame);
        break;
    case OP_PUBLISH_EXIT_FP:
        publish_exit_fp(thread, frame);
        break;
    case OP_WITHDRAW_EXIT_FP:
        withdraw_exit_fp(thread, frame);
        break;
    case OP_SWITCH_STATE:
        switch_state(thread, frame, instruction->target);
        break;
    case OP_RESTORE_STATE:
        set_state(thread, frame->saved_state, frame->was_collecting);
        break;
    default:
        change_frame(thread, frame, instruction->op);
    }
}

static void jump(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    vm_go_to(thread, instruction->target);
}

/* The instructions that set the pc themselves. */
static void (*const transfers[OP_COUNT])(struct vm_thread *, const struct vm_instruction *) = {
    [OP_JUMP] = jump,
    [OP_CALL] = vm_call,
    [OP_INVOKE] = vm_invoke,
    [OP_CALL_C] = vm_call_c,
    [OP_RECURSE] = vm_recurse,
    [OP_TAIL_JUMP] = vm_tail_jump,
    [OP_RETURN] = vm_return,
    [OP_POP_RECORD] = vm_pop_record,
    [OP_BEGIN_COROUTINE] = vm_begin_coroutine,
    [OP_END_COROUTINE] = vm_end_coroutine,
};

static void pass_safepoint(struct vm_thread *thread, const struct sim_vm_config *config)
{
    if (config->safepoints) {
        sim_signals_hold(false);
        sim_signals_hold(true);
    }
    if (config->hooks.safepoint)
        config->hooks.safepoint(&thread->shown);
}

/* Goes through a prologue or an epilogue of machine code without standing, for when nothing could
 * see those steps. Returns the instruction at whose step it ends. */
static inline const struct vm_instruction *hurry(struct vm_thread *thread, struct vm_frame *frame,
                                                 const struct vm_instruction *first)
{
    const struct vm_instruction *next = first;

    for (; vm_only_changes_frame(next->op); next++) {
        thread->shown.cpu->pc = frame->code->start + next->offset;
        change_frame(thread, frame, next->op);
    }
    thread->vm->steps += (uint64_t)(next - first);
    thread->shown.step = next->step;
    vm_go_to(thread, frame->index + (uint32_t)(next - first));
    return next;
}

void vm_interpret(struct vm_thread *thread)
{
    const struct sim_vm_config *config = &thread->vm->config;
    const struct vm_layout *script = vm_compile(config->compiler, thread->shown.script->routine);
    const bool has_safepoints = config->safepoints || config->hooks.safepoint;

    if (config->scenario->vm.interpreter == SIM_OWN_STACK)
        thread->shown.published.own_stack = thread->own_stack = vm_own_stack_create();
    vm_await_world(thread);
    /* The script is the embedder's C code, of which no profiler is told. */
    vm_enter(thread, vm_code_load(thread, script), NULL);
    sim_signals_hold(config->safepoints);
    while (thread->frames.count > 0) {
        struct vm_frame *frame = vm_top(thread);
        const struct vm_instruction *instruction = vm_instruction_of(frame);

        if (vm_step(thread, instruction->step) && !has_safepoints &&
            vm_only_changes_frame(instruction->op) && !vm_is_interpreted(frame))
            instruction = hurry(thread, frame, instruction);
        if (has_safepoints && instruction->safepoint)
            pass_safepoint(thread, config);
        if (transfers[instruction->op]) {
            transfers[instruction->op](thread, instruction);
        } else {
            execute(thread, frame, instruction);
            vm_advance(thread);
        }
    }
    sim_signals_hold(false);
}
