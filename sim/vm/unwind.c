/* Exceptions. As in a longjmp, the registers are set one by one and no epilogue runs. */
#include "machine.h"

static void rewrite(struct vm_thread *thread, uintptr_t *word, uintptr_t value)
{
    vm_change(thread, word, value, SIM_STEP_UNWIND);
}

/* Ends every block up to the innermost try, and returns that. */
static struct vm_block close_blocks(struct vm_thread *thread)
{
    for (;;) {
        struct vm_block block = thread->blocks.items[--thread->blocks.count];

        if (block.opener->verb == SIM_TRY)
            return block;
        if (block.opener->verb == SIM_TAG)
            rewrite(thread, block.saved.word, block.saved.value);
    }
}

/* Makes `frame` the innermost, at the end of its try. A deopt may have changed which frame and
 * which inlined body that is since the try began, but not its level. */
static void land(struct vm_thread *thread, struct vm_frame *frame, const struct vm_block *block)
{
    const struct vm_layout *layout = frame->code->layout;
    const struct vm_instance *instances = layout->instances.items;

    while (thread->vm->stacks.items[thread->shown.truth.stack].depth > block->handler.truth_depth)
        vm_truth_pop(thread);
    while (frame->level + instances[frame->instance].depth > block->handler.level)
        frame->instance = instances[frame->instance].caller;
    thread->frames.count = (size_t)(frame - thread->frames.items) + 1;

    uint32_t opener = vm_site_of(layout, frame->instance, block->opener);
    vm_go_to(thread, layout->instructions.items[opener].target);
}

/* Unwind tables go by the pc, so the other registers change in code whose table leads to `to`. */
static void jump_by_runtime(struct vm_thread *thread, const struct sim_cpu *to)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    uintptr_t pc = cpu->pc;

    cpu->caller.pc = pc + 1;
    cpu->caller.sp = to->sp;
    cpu->caller.fp = to->fp;
    rewrite(thread, &cpu->pc, thread->vm->runtime);
    rewrite(thread, &cpu->fp, to->fp);
    rewrite(thread, &cpu->sp, to->sp);
    cpu->pc = pc;
}

void vm_do_throw(struct vm_thread *thread, const struct sim_action *action)
{
    struct sim_published *published = &thread->shown.published;
    struct sim_cpu *cpu = thread->shown.cpu;
    struct vm_block block = close_blocks(thread);
    struct vm_frame *thrower = vm_top(thread), *catcher = thrower;
    size_t records = 0;

    (void)action;
    for (; catcher->level > block.handler.level; catcher--)
        records += catcher->own_stack != NULL;

    struct sim_cpu to = {.sp = vm_sp_of(catcher),
                         .fp = catcher->code->layout->routine->junk_fp ? VM_JUNK
                                                                       : vm_fp_in(thread, catcher)};
    rewrite(thread, &published->state, SIM_STATE_UNWINDING);
    rewrite(thread, thread->entry_fp, block.handler.entry_fp);
    rewrite(thread, thread->exit_fp, block.handler.exit_fp);
    if (records > 0)
        rewrite(thread, &thread->own_stack->count, thread->own_stack->count - records);
    if (thread->vm->config.unwind_tables) {
        land(thread, catcher, &block);
        jump_by_runtime(thread, &to);
    } else {
        rewrite(thread, &cpu->fp, to.fp);
        rewrite(thread, &cpu->sp, to.sp);
        land(thread, catcher, &block);
    }
    vm_step(thread, SIM_STEP_UNWIND);
    rewrite(thread, &published->state, block.handler.state);

    for (; thrower > catcher; thrower--)
        vm_code_release(thread, thrower->code);
    if (catcher->deopt)
        vm_rebuild(thread);
}
