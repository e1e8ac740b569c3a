/* Runs a thread's script: stand before an instruction, do it, and so on. */
#include "machine.h"

static void reserve_locals(struct vm_thread *thread, const struct vm_frame *frame)
{
    uintptr_t end = vm_fp_of(frame) - frame->code->layout->frame_bytes;

    /* Locals that look like return addresses, for a walker that scans the stack. */
    while (thread->shown.cpu->sp > end)
        vm_push(thread, thread->shown.cpu->pc);
}

static void release_locals(struct vm_thread *thread, const struct vm_frame *frame)
{
    while (thread->shown.cpu->sp < vm_fp_of(frame))
        vm_pop(thread);
}

static void push_callee(struct vm_thread *thread, const struct vm_frame *frame)
{
    struct vm_code *code = vm_baseline_code(thread, frame->call->routine);

    vm_push(thread, code->start);
    vm_code_release(thread, code);
}

/* Does an instruction after which the next one follows. */
static void execute(struct vm_thread *thread, struct vm_frame *frame,
                    const struct vm_instruction *instruction)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    struct sim_published *published = &thread->shown.published;

    switch (instruction->op) {
    case OP_ACT:
        vm_act(thread, instruction->action);
        break;
    case OP_LAZY_DEOPT:
        vm_rebuild(thread);
        break;
    case OP_PUSH_FP:
        vm_push(thread, cpu->fp);
        break;
    case OP_SET_FP:
        cpu->fp = cpu->sp;
        break;
    case OP_PUSH_CONTEXT:
        vm_push(thread, (uintptr_t)thread->isolate->heap);
        break;
    case OP_RESERVE:
        reserve_locals(thread, frame);
        break;
    case OP_CLOBBER_FP: /* The worst junk: a true frame, from which a walk succeeds and misleads. */
        cpu->fp = vm_fp_of(frame - 2);
        break;
    case OP_RELEASE:
        release_locals(thread, frame);
        break;
    case OP_POP_FP:
        cpu->fp = vm_pop(thread);
        break;
    case OP_SAVE_EXIT_FP:
        vm_push(thread, published->exit_fp);
        break;
    case OP_SAVE_ENTRY_FP:
        vm_push(thread, published->entry_fp);
        break;
    case OP_PUBLISH_ENTRY_FP:
        published->entry_fp = cpu->fp;
        break;
    case OP_CLEAR_EXIT_FP:
        published->exit_fp = 0;
        break;
    case OP_RESTORE_EXIT_FP:
        published->exit_fp = *vm_slot(cpu->fp, SIM_SLOT_SAVED_EXIT_FP);
        break;
    case OP_RESTORE_ENTRY_FP:
        published->entry_fp = *vm_slot(cpu->fp, SIM_SLOT_SAVED_ENTRY_FP);
        break;
    case OP_PUSH_CALLEE:
        push_callee(thread, frame);
        break;
    case OP_PUBLISH_EXIT_FP:
        published->exit_fp = cpu->fp;
        vm_truth_push(thread, frame->call->routine, false);
        break;
    case OP_WITHDRAW_EXIT_FP:
        published->exit_fp = 0;
        vm_truth_pop(thread);
        break;
    case OP_SWITCH_STATE:
        frame->saved_state = published->state;
        published->state = instruction->target;
        break;
    case OP_RESTORE_STATE:
        published->state = frame->saved_state;
        break;
    default:
        break;
    }
}

static void jump(struct vm_thread *thread, const struct vm_instruction *instruction)
{
    vm_go_to(thread, instruction->target);
}

/* The instructions that set the pc themselves. */
static void (*const transfers[OP_COUNT])(struct vm_thread *, const struct vm_instruction *) = {
    [OP_JUMP] = jump,        [OP_CALL] = vm_call,       [OP_INVOKE] = vm_invoke,
    [OP_CALL_C] = vm_call_c, [OP_RECURSE] = vm_recurse, [OP_TAIL_JUMP] = vm_tail_jump,
    [OP_RETURN] = vm_return,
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

void vm_interpret(struct vm_thread *thread)
{
    const struct sim_vm_config *config = &thread->vm->config;
    const struct vm_layout *script = vm_compile(config->compiler, thread->shown.script->routine);

    vm_await_world(thread);
    /* The script is the embedder's C code, of which no profiler is told. */
    vm_enter(thread, vm_code_load(thread, script), NULL);
    sim_signals_hold(config->safepoints);
    while (thread->frames.count > 0) {
        struct vm_frame *frame = vm_top(thread);
        const struct vm_instruction *instruction = vm_instruction_of(frame);

        vm_step(thread, instruction->step);
        if (instruction->safepoint)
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
