/* Deoptimisation. The innermost frame is rebuilt at once. Any other frame that runs the code has
 * its return address patched, and is rebuilt when it is returned to. */
#include "machine.h"

static void rewrite(struct vm_thread *thread, uintptr_t *word, uintptr_t value)
{
    vm_store(thread, word, value, SIM_STEP_DEOPT);
}

/* Appends a baseline frame for each body that the optimised one is in, outermost first. They are
 * not counted among the thread's frames yet. Returns how many there are. */
static uint32_t plan_frames(struct vm_thread *thread, const struct vm_frame *old)
{
    const struct vm_instance *instances = old->code->layout->instances.items;
    const struct vm_instance *body = &instances[old->instance];
    const struct sim_action *action = vm_instruction_of(old)->action;
    uint32_t count = body->depth + 1;

    SIM_RESERVE(thread->frames, thread->frames.count + count);
    struct vm_frame *frames = &thread->frames.items[thread->frames.count];
    for (uint32_t i = count; i-- > 0; action = body->call, body = &instances[body->caller]) {
        struct vm_code *code = vm_baseline_code(thread, body->routine);

        frames[i] = (struct vm_frame){
            .code = code,
            .index = action ? vm_site_of(code->layout, 0, action) : code->layout->recursion,
            .level = old->level + i,
            .call = i ? body->call : old->call,
        };
    }
    frames[0].return_slot = old->return_slot;
    for (uint32_t i = 1; i < count; i++)
        frames[i].return_slot =
            vm_fp_of(&frames[i - 1]) - frames[i - 1].code->layout->frame_bytes - sizeof(uintptr_t);
    return count;
}

static void publish_anchor(struct vm_thread *thread)
{
    const struct sim_cpu *cpu = thread->shown.cpu;
    uintptr_t *anchor = thread->shown.published.anchor;

    rewrite(thread, &anchor[1], *vm_slot(cpu->fp, SIM_SLOT_RETURN_ADDRESS));
    rewrite(thread, &anchor[2], *vm_slot(cpu->fp, SIM_SLOT_CALLER_FP));
    rewrite(thread, &anchor[0], cpu->pc);
}

static void write_frames(struct vm_thread *thread, const struct vm_frame *frames, uint32_t count)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    const struct vm_frame *innermost = &frames[count - 1];

    rewrite(thread, &cpu->pc, thread->vm->runtime);
    rewrite(thread, &cpu->fp, VM_JUNK);
    rewrite(thread, &cpu->sp, vm_fp_of(innermost) - innermost->code->layout->frame_bytes);
    for (uint32_t i = 1; i < count; i++) {
        uintptr_t fp = vm_fp_of(&frames[i]);

        rewrite(thread, vm_slot(fp, SIM_SLOT_RETURN_ADDRESS), vm_return_address(&frames[i - 1]));
        rewrite(thread, vm_slot(fp, SIM_SLOT_CALLER_FP), vm_fp_of(&frames[i - 1]));
        rewrite(thread, vm_slot(fp, SIM_SLOT_CONTEXT), (uintptr_t)thread->isolate->heap);
    }
    rewrite(thread, &cpu->fp, vm_fp_of(innermost));
}

/* The same functions are on the true stack as before; only, none of them is inlined now. */
static void resume_in(struct vm_thread *thread, uint32_t count)
{
    struct sim_stacks *stacks = &thread->vm->stacks;
    uint32_t *stack = &thread->shown.truth.stack;
    struct vm_frame *frames = vm_top(thread);

    int32_t call_line = 0;

    for (uint32_t i = 0; i < count; i++) {
        frames[i] = frames[i + 1];
        call_line = stacks->items[*stack].call_line;
        *stack = stacks->items[*stack].caller;
    }
    for (uint32_t i = 0; i < count; i++) {
        *stack =
            sim_stacks_extend(stacks, *stack, frames[i].code->layout->routine, call_line, false);
        call_line = vm_instruction_of(&frames[i])->line;
    }
    thread->frames.count += count - 1;
    vm_go_to(thread, vm_top(thread)->index);
    if (count > 1)
        vm_truth_changed(thread);
    vm_step(thread, SIM_STEP_DEOPT);
}

void vm_rebuild(struct vm_thread *thread)
{
    struct sim_published *published = &thread->shown.published;
    struct vm_frame old = *vm_top(thread);
    const struct sim_action *deopt = old.deopt;
    uint32_t count = plan_frames(thread, &old);

    vm_code_announce(thread, old.code,
                     (struct sim_code_event){.change = SIM_CODE_DEOPTIMIZED,
                                             .deopt_id = old.index,
                                             .reason = deopt->text});
    if (deopt->deopt_walkable)
        publish_anchor(thread);
    rewrite(thread, &published->state, SIM_STATE_DEOPT);
    write_frames(thread, vm_top(thread) + 1, count);
    resume_in(thread, count);
    rewrite(thread, &published->state, SIM_STATE_MANAGED);
    if (deopt->deopt_walkable)
        rewrite(thread, &published->anchor[0], 0);
    vm_code_release(thread, old.code);
}

/* Frames of other threads go on in the code, which lasts until they have left it. */
static void mark_callers(struct vm_thread *thread, const struct vm_code *code,
                         const struct sim_action *deopt)
{
    uint32_t unseen = code->holders - 1 - (vm_top(thread)->code == code);

    for (size_t i = thread->frames.count - 1; i-- > 0 && unseen > 0;) {
        struct vm_frame *frame = &thread->frames.items[i];

        if (frame->code != code)
            continue;
        unseen--;
        if (!frame->deopt) {
            frame->deopt = deopt;
            rewrite(thread, (uintptr_t *)frame[1].return_slot, vm_return_address(frame));
        }
    }
}

/* Returns the code of the function in which the action stands, past any natives in between. */
static struct vm_code *enclosing_code(struct vm_thread *thread)
{
    const struct vm_frame *frame = vm_top(thread);

    while (!frame->code->layout->routine ||
           frame->code->layout->routine->kind == SIM_ROUTINE_NATIVE)
        frame--;
    return frame->code;
}

void vm_do_deopt(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_code *code = action->routine ? vm_function_of(thread, action->routine)->optimized
                                           : enclosing_code(thread);

    if (!code || !code->layout->info.optimized)
        return;

    struct vm_function *function = vm_function_of(thread, code->layout->routine);
    vm_code_hold(code);
    if (function->optimized == code) {
        function->optimize = NULL;
        vm_discard(thread, &function->optimized);
    }
    mark_callers(thread, code, action);
    if (vm_top(thread)->code == code) {
        vm_top(thread)->deopt = action;
        vm_rebuild(thread);
    }
    vm_code_release(thread, code);
}
