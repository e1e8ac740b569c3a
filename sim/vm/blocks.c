/* Actions that hold others: what happens at the beginning and the end of each. */
#include "machine.h"

static struct vm_block *open_block(struct vm_thread *thread, const struct sim_action *opener)
{
    struct vm_block *block = SIM_PUSH(thread->blocks);

    block->opener = opener;
    return block;
}

static void go_to_other_end(struct vm_thread *thread)
{
    vm_go_to(thread, vm_instruction_of(vm_top(thread))->target);
}

void vm_do_repeat(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->repeat_count == 0)
        go_to_other_end(thread);
    else
        open_block(thread, action)->rounds_left = action->repeat_count;
}

/* A notice of idleness holds only if it is given with no function on the stack. */
static void give_idle_notice(struct vm_thread *thread, bool idle)
{
    struct sim_truth *truth = &thread->shown.truth;
    bool ignored = idle && truth->stack != SIM_EMPTY_STACK;

    if (!ignored)
        truth->idleness = SIM_GIVING_NOTICE;
    thread->vm->config.hooks.notice(&thread->shown,
                                    &(struct sim_notice){.kind = SIM_NOTICE_IDLE, .on = idle});
    if (!ignored) {
        truth->idleness = idle ? SIM_IDLING : SIM_BUSY;
        vm_truth_changed(thread);
    }
    vm_step(thread, SIM_STEP_STATE);
}

void vm_do_idle(struct vm_thread *thread, const struct sim_action *action)
{
    open_block(thread, action);
    give_idle_notice(thread, true);
}

void vm_do_try(struct vm_thread *thread, const struct sim_action *action)
{
    const struct sim_published *published = &thread->shown.published;
    const struct vm_frame *frame = vm_top(thread);
    struct vm_block *block = open_block(thread, action);

    block->handler.level =
        frame->level + frame->code->layout->instances.items[frame->instance].depth;
    block->handler.truth_depth = thread->vm->stacks.items[thread->shown.truth.stack].depth;
    block->handler.entry_fp = published->entry_fp;
    block->handler.exit_fp = published->exit_fp;
    block->handler.state = published->state;
}

static void overwrite(struct vm_thread *thread, const struct sim_action *action, uintptr_t *word,
                      uintptr_t value)
{
    struct vm_block *block = open_block(thread, action);

    block->saved.word = word;
    block->saved.value = *word;
    *word = value;
}

void vm_do_tag(struct vm_thread *thread, const struct sim_action *action)
{
    overwrite(thread, action, &thread->shown.published.tag, action->tag);
}

static uintptr_t *word_to_corrupt(struct vm_thread *thread, enum sim_corrupted_word word)
{
    uintptr_t fp = vm_fp_of(vm_top(thread));
    uintptr_t *const words[] = {
        [SIM_RETURN_ADDRESS] = vm_slot(fp, SIM_SLOT_RETURN_ADDRESS),
        [SIM_SAVED_FP] = vm_slot(fp, SIM_SLOT_CALLER_FP),
        [SIM_FP_REGISTER] = &thread->shown.cpu->fp,
        [SIM_SP_REGISTER] = &thread->shown.cpu->sp,
        [SIM_EXIT_FP] = &thread->shown.published.exit_fp,
    };

    return words[word];
}

static uintptr_t damage_of(struct vm_thread *thread, enum sim_damage damage)
{
    /* A function or a native always has a stub and a script below it. */
    const struct vm_frame *frame = vm_top(thread);
    const uintptr_t values[] = {
        [SIM_WITH_JUNK] = VM_JUNK,
        [SIM_WITH_ZERO] = 0,
        [SIM_WITH_LOOP] = vm_fp_of(frame),
        [SIM_WITH_STALE] = thread->shown.cpu->sp - 8 * sizeof(uintptr_t),
        [SIM_WITH_OUTER] = vm_fp_of(frame - 2),
    };

    return values[damage];
}

void vm_do_corrupt(struct vm_thread *thread, const struct sim_action *action)
{
    overwrite(thread, action, word_to_corrupt(thread, action->corrupt.word),
              damage_of(thread, action->corrupt.damage));
    thread->shown.corrupted = true;
}

void vm_do_end(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_block *block = SIM_LAST(thread->blocks);

    (void)action;
    switch (block->opener->verb) {
    case SIM_REPEAT:
        if (--block->rounds_left > 0) {
            go_to_other_end(thread);
            return;
        }
        break;
    case SIM_IDLE:
        vm_spend(thread, vm_draw_duration(thread, block->opener), false);
        give_idle_notice(thread, false);
        break;
    case SIM_CORRUPT:
        thread->shown.corrupted = false;
        *block->saved.word = block->saved.value;
        break;
    case SIM_TAG:
        *block->saved.word = block->saved.value;
        break;
    default:
        break;
    }
    thread->blocks.count--;
}
