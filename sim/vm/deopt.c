/* Replacing a frame while it runs: on-stack replacement and deoptimisation.
 *
 * A deopt rebuilds the innermost frame at once. Any other frame that runs the code has its return
 * address patched, and is rebuilt when it is returned to. */
#include "machine.h"

/* Until end_replacing, the anchor stands in for the innermost frame if it is `walkable`. */
static void begin_replacing(struct vm_thread *thread, bool walkable, enum sim_step_kind kind)
{
    const struct vm_frame *frame = vm_top(thread);
    struct sim_published *published = &thread->shown.published;

    if (walkable) {
        vm_store(thread, &published->anchor[1], *(uintptr_t *)frame->return_slot, kind);
        vm_store(thread, &published->anchor[2], vm_fp_of(frame - 1), kind);
        vm_store(thread, &published->anchor[0],
                 frame->code->start + vm_instruction_of(frame)->offset, kind);
    }
    vm_store(thread, &published->state, SIM_STATE_DEOPT, kind);
    vm_enter_runtime(thread, kind);
    vm_store(thread, &thread->shown.cpu->fp, VM_JUNK, kind);
}

static void end_replacing(struct vm_thread *thread, uintptr_t state, enum sim_step_kind kind)
{
    vm_change(thread, &thread->shown.published.state, state, kind);
    vm_change(thread, &thread->shown.published.anchor[0], 0, kind);
}

/* Writes what a call and a prologue would have. */
static void link_frame(struct vm_thread *thread, const struct vm_frame *frame,
                       enum sim_step_kind kind)
{
    uintptr_t fp = vm_fp_of(frame);

    vm_store(thread, vm_slot(fp, SIM_SLOT_RETURN_ADDRESS), vm_return_address(frame - 1), kind);
    vm_store(thread, vm_slot(fp, SIM_SLOT_CALLER_FP), vm_fp_in(thread, frame - 1), kind);
    vm_store(thread, vm_slot(fp, SIM_SLOT_CONTEXT), (uintptr_t)thread->isolate->heap, kind);
}

/* ---- On-stack replacement ---- */

/* The frame stays where it is and grows, unless it had no machine frame of its own. */
static void rebuild_optimized(struct vm_thread *thread, struct vm_frame replacement)
{
    struct vm_frame *frame = vm_top(thread);
    struct sim_cpu *cpu = thread->shown.cpu;
    uintptr_t state = thread->shown.published.state;
    bool shared = frame->shared;

    begin_replacing(thread, !shared, SIM_STEP_OSR);
    if (frame->own_stack)
        vm_store(thread, &frame->own_stack->count, frame->record, SIM_STEP_OSR);
    if (shared)
        replacement.return_slot = cpu->sp - sizeof(uintptr_t);
    *frame = replacement;
    vm_store(thread, &cpu->sp, vm_sp_of(frame), SIM_STEP_OSR);
    if (shared)
        link_frame(thread, frame, SIM_STEP_OSR);
    vm_store(thread, &cpu->fp, vm_fp_in(thread, frame), SIM_STEP_OSR);
    vm_go_to(thread, frame->index);
    vm_step(thread, SIM_STEP_OSR);
    end_replacing(thread, state, SIM_STEP_OSR);
}

void vm_replace_on_stack(struct vm_thread *thread, struct vm_code *code)
{
    struct vm_frame *frame = vm_top(thread);
    struct vm_code *old = frame->code;
    struct vm_frame replacement = {
        .code = vm_code_hold(code),
        .index = vm_site_of(code->layout, 0, vm_instruction_of(frame)->action),
        .level = frame->level,
        .return_slot = frame->return_slot,
        .call = frame->call};

    if (frame->own_stack || code->layout->no_frame_pointer || thread->vm->config.unwind_tables) {
        rebuild_optimized(thread, replacement);
    } else { /* Nothing goes by sp, so the frame can grow under the old code. */
        vm_store(thread, &thread->shown.cpu->sp, vm_sp_of(&replacement), SIM_STEP_OSR);
        *frame = replacement;
        vm_go_to(thread, frame->index);
        vm_step(thread, SIM_STEP_OSR);
    }
    vm_code_release(thread, old);
}

/* ---- Deoptimisation ---- */

/* Appends a frame of the lowest tier for each body that the optimised one is in, outermost first.
 * They are not counted among the thread's frames yet. Returns how many there are. */
static uint32_t plan_frames(struct vm_thread *thread, const struct vm_frame *old)
{
    const struct vm_instance *instances = old->code->layout->instances.items;
    const struct vm_instance *body = &instances[old->instance];
    const struct sim_action *action = vm_instruction_of(old)->action;
    uint32_t count = body->depth + 1;

    SIM_RESERVE(thread->frames, thread->frames.count + count);
    struct vm_frame *frames = &thread->frames.items[thread->frames.count];
    for (uint32_t i = count; i-- > 0; action = body->call, body = &instances[body->caller]) {
        struct vm_code *code = vm_lowest_code(thread, body->routine);

        frames[i] = (struct vm_frame){
            .code = code,
            .index = action ? vm_site_of(code->layout, 0, action) : code->layout->recursion,
            .level = old->level + i,
            .call = i ? body->call : old->call,
        };
    }
    frames[0].return_slot = old->return_slot;
    for (uint32_t i = 1; i < count; i++) {
        frames[i].shared = thread->own_stack;
        frames[i].return_slot =
            frames[i].shared ? old->return_slot : vm_sp_of(&frames[i - 1]) - sizeof(uintptr_t);
    }
    return count;
}

static void write_frames(struct vm_thread *thread, struct vm_frame *frames, uint32_t count)
{
    struct sim_cpu *cpu = thread->shown.cpu;

    vm_store(thread, &cpu->sp, vm_sp_of(&frames[count - 1]), SIM_STEP_DEOPT);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && !frames[i].shared)
            link_frame(thread, &frames[i], SIM_STEP_DEOPT);
        if (vm_is_interpreted(&frames[i])) {
            vm_fill_frame(thread, &frames[i], SIM_STEP_DEOPT);
            vm_step(thread, SIM_STEP_DEOPT);
        }
    }
    vm_store(thread, &cpu->fp, vm_fp_in(thread, &frames[count - 1]), SIM_STEP_DEOPT);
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
    struct vm_frame old = *vm_top(thread);
    const struct sim_action *deopt = old.deopt;
    /* The next action calls the finalizer, and ends the state. */
    bool collects = deopt->finalizer && vm_instruction_of(&old)->action == deopt;
    uint32_t count = plan_frames(thread, &old);

    vm_code_announce(thread, old.code,
                     (struct sim_code_event){.change = SIM_CODE_DEOPTIMIZED,
                                             .deopt_id = old.index,
                                             .reason = deopt->text});
    begin_replacing(thread, deopt->deopt_walkable, SIM_STEP_DEOPT);
    write_frames(thread, vm_top(thread) + 1, count);
    resume_in(thread, count);
    end_replacing(thread, collects ? SIM_STATE_DEOPT : SIM_STATE_MANAGED, SIM_STEP_DEOPT);
    vm_code_release(thread, old.code);
}

/* Frames of other threads and of suspended coroutines go on in the code, which lasts until they
 * have left it. */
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
            vm_store(thread, (uintptr_t *)frame[1].return_slot, vm_return_address(frame),
                     SIM_STEP_DEOPT);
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
