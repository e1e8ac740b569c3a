/* What each verb does, but for calls. */
#include "machine.h"

/* A corruption has a word to put back, which a patch would make stale. */
static void park(struct vm_thread *thread, const struct sim_action *action, bool on_cpu)
{
    thread->parked = !thread->shown.corrupted;
    thread->suspendable = !action->spend.holds;
    vm_spend_in_libc(thread, action, on_cpu);
    vm_await_world(thread);
    thread->parked = thread->suspendable = false;
}

static void do_work(struct vm_thread *thread, const struct sim_action *action)
{
    park(thread, action, true);
}

static void set_collecting(struct vm_thread *thread, bool collecting, uintptr_t state)
{
    vm_set_collecting(thread, collecting, state);
    vm_step(thread, SIM_STEP_STATE);
}

/* The collector is C code that keeps no frame pointer. */
static void do_gc(struct vm_thread *thread, const struct sim_action *action)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    struct sim_cpu before = *cpu;
    uintptr_t state = thread->shown.published.state;

    set_collecting(thread, true, SIM_STATE_GC);
    vm_enter_runtime(thread, SIM_STEP_STATE);
    vm_store(thread, &cpu->fp, VM_JUNK, SIM_STEP_STATE);
    vm_spend(thread, vm_draw_duration(thread, action), true);
    vm_store(thread, &cpu->fp, before.fp, SIM_STEP_STATE);
    vm_store(thread, &cpu->pc, before.pc, SIM_STEP_STATE);
    set_collecting(thread, false, state);
}

static void do_start(struct vm_thread *thread, const struct sim_action *action)
{
    thread->vm->config.hooks.start(&thread->shown, action);
}

/* A scenario with no start is profiled throughout. */
static void do_stop(struct vm_thread *thread, const struct sim_action *action)
{
    if (thread->vm->config.scenario->has_start)
        thread->vm->config.hooks.stop(&thread->shown, action->text);
}

static void do_take(struct vm_thread *thread, const struct sim_action *action)
{
    if (thread->vm->config.hooks.take)
        thread->vm->config.hooks.take(&thread->shown, action->text);
}

static void notify(struct vm_thread *thread, struct sim_notice notice)
{
    thread->vm->config.hooks.notice(&thread->shown, &notice);
}

static void do_allocate(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->allocate.traced)
        notify(thread, (struct sim_notice){.kind = SIM_NOTICE_ALLOCATION,
                                           .name = action->text,
                                           .bytes = action->allocate.bytes});
}

static void do_sample(struct vm_thread *thread, const struct sim_action *action)
{
    (void)action;
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_SAMPLE});
}

static void do_dump(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_DUMP,
                                       .on = action->dump.native,
                                       .reenter = action->dump.reenter});
}

static void do_log(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_LOG, .on = action->on});
}

static void do_drain(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_DRAIN, .on = action->on});
}

static void do_memory(struct vm_thread *thread, const struct sim_action *action)
{
    (void)thread;
    sim_resources_withhold(!action->on);
}

static void do_signal(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->signal.time == SIM_SIGNAL_AT_STEP) {
        thread->armed_signal = action;
        thread->armed_signal_fired = false;
    } else if (action->signal.time == SIM_SIGNAL_NOW) {
        thread->vm->config.hooks.signal(&thread->shown, thread->shown.os);
    } else if (action->signal.time == SIM_SIGNAL_PROGRAM) {
        if (thread->vm->config.hooks.program_signal)
            thread->vm->config.hooks.program_signal(&thread->shown);
    } else if (thread->isolate->helper) { /* The child of a fork has none. */
        thread->vm->config.hooks.signal(&thread->shown, thread->isolate->helper);
    }
}

/* ---- Actions that hold others ---- */

static struct vm_block *open_block(struct vm_thread *thread, const struct sim_action *opener)
{
    struct vm_block *block = SIM_PUSH(thread->blocks);

    block->opener = opener;
    return block;
}

static void close_block(struct vm_thread *thread, const struct sim_action *opener)
{
    (void)opener;
    thread->blocks.count--;
}

static void go_to_other_end(struct vm_thread *thread)
{
    vm_go_to(thread, vm_instruction_of(vm_top(thread))->target);
}

static void do_repeat(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->repeat_count == 0)
        go_to_other_end(thread);
    else
        open_block(thread, action)->rounds_left = action->repeat_count;
}

static void end_repeat(struct vm_thread *thread, const struct sim_action *opener)
{
    if (--SIM_LAST(thread->blocks)->rounds_left > 0)
        go_to_other_end(thread);
    else
        close_block(thread, opener);
}

static void do_fork(struct vm_thread *thread, const struct sim_action *action)
{
    if (vm_fork(thread, action))
        open_block(thread, action);
    else
        go_to_other_end(thread);
}

/* A notice of idleness holds only if it is given with no function on the stack. */
static void give_idle_notice(struct vm_thread *thread, bool idle)
{
    struct sim_truth *truth = &thread->shown.truth;
    bool ignored = idle && truth->stack != SIM_EMPTY_STACK;

    if (!ignored)
        truth->idleness = SIM_GIVING_NOTICE;
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_IDLE, .on = idle});
    if (!ignored) {
        truth->idleness = idle ? SIM_IDLING : SIM_BUSY;
        vm_truth_changed(thread);
    }
    vm_step(thread, SIM_STEP_STATE);
}

static void do_idle(struct vm_thread *thread, const struct sim_action *action)
{
    open_block(thread, action);
    thread->idle_blocks++;
    give_idle_notice(thread, true);
}

static void end_idle(struct vm_thread *thread, const struct sim_action *opener)
{
    if (opener->spend.announced)
        vm_wait_announced(thread, opener);
    else
        park(thread, opener, false);
    if (--thread->idle_blocks == 0) /* Otherwise the outer block's notice stands. */
        give_idle_notice(thread, false);
    close_block(thread, opener);
}

static void do_try(struct vm_thread *thread, const struct sim_action *action)
{
    const struct sim_published *published = &thread->shown.published;
    const struct vm_frame *frame = vm_top(thread);
    struct vm_block *block = open_block(thread, action);

    block->handler.level =
        frame->level + frame->code->layout->instances.items[frame->instance].depth;
    block->handler.truth_depth = thread->vm->stacks.items[thread->shown.truth.stack].depth;
    block->handler.entry_fp = *thread->entry_fp;
    block->handler.exit_fp = *thread->exit_fp;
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

static void restore(struct vm_thread *thread, const struct sim_action *opener)
{
    const struct vm_block *block = SIM_LAST(thread->blocks);

    *block->saved.word = block->saved.value;
    close_block(thread, opener);
}

static void do_tag(struct vm_thread *thread, const struct sim_action *action)
{
    overwrite(thread, action, &thread->shown.published.tag, action->tag);
}

static void do_state(struct vm_thread *thread, const struct sim_action *action)
{
    overwrite(thread, action, &thread->shown.published.state, action->state);
}

static uintptr_t *word_to_corrupt(struct vm_thread *thread, enum sim_corrupted_word word)
{
    uintptr_t fp = vm_fp_of(vm_top(thread));
    uintptr_t *const words[] = {
        [SIM_RETURN_ADDRESS] = vm_slot(fp, SIM_SLOT_RETURN_ADDRESS),
        [SIM_SAVED_FP] = vm_slot(fp, SIM_SLOT_CALLER_FP),
        [SIM_FP_REGISTER] = &thread->shown.cpu->fp,
        [SIM_SP_REGISTER] = &thread->shown.cpu->sp,
        [SIM_EXIT_FP] = thread->exit_fp,
        [SIM_ENTRY_FP] = thread->entry_fp,
        [SIM_SAVED_EXIT_FP] = vm_slot(*thread->entry_fp, SIM_SLOT_SAVED_EXIT_FP),
    };

    return words[word];
}

static uintptr_t damage_of(struct vm_thread *thread, enum sim_damage damage, uintptr_t right)
{
    /* A function or a native always has a stub and a script below it. */
    const struct vm_frame *frame = vm_top(thread);
    const uintptr_t values[] = {
        [SIM_WITH_JUNK] = VM_JUNK,
        [SIM_WITH_ZERO] = 0,
        [SIM_WITH_LOOP] = vm_fp_of(frame),
        [SIM_WITH_STALE] = thread->shown.cpu->sp - 8 * sizeof(uintptr_t),
        [SIM_WITH_OUTER] = vm_fp_of(frame - 2),
        [SIM_WITH_UNALIGNED] = right + sizeof(uintptr_t) / 2,
        [SIM_WITH_LAST] = thread->shown.stack_high - sizeof(uintptr_t),
        [SIM_WITH_BEYOND] = thread->shown.stack_high,
    };

    return values[damage];
}

static void do_corrupt(struct vm_thread *thread, const struct sim_action *action)
{
    uintptr_t *word = word_to_corrupt(thread, action->corrupt.word);

    overwrite(thread, action, word, damage_of(thread, action->corrupt.damage, *word));
    thread->shown.corrupted++;
}

static void end_corrupt(struct vm_thread *thread, const struct sim_action *opener)
{
    thread->shown.corrupted--;
    restore(thread, opener);
}

static const struct {
    vm_action_fn *begin;
    vm_action_fn *end; /* of a block; it is given the action that opened it */
} verbs[SIM_END] = {
    [SIM_WORK] = {.begin = do_work},
    [SIM_GC] = {.begin = do_gc},
    [SIM_START] = {.begin = do_start},
    [SIM_STOP] = {.begin = do_stop},
    [SIM_TAKE] = {.begin = do_take},
    [SIM_COMPILE] = {.begin = vm_do_compile},
    [SIM_OPTIMIZE] = {.begin = vm_do_optimize},
    [SIM_DEOPT] = {.begin = vm_do_deopt},
    [SIM_BAILOUT] = {.begin = vm_do_bailout},
    [SIM_MOVE] = {.begin = vm_do_move},
    [SIM_FREE] = {.begin = vm_do_free},
    [SIM_THROW] = {.begin = vm_do_throw},
    [SIM_ALLOCATE] = {.begin = do_allocate},
    [SIM_SAMPLE] = {.begin = do_sample},
    [SIM_DUMP] = {.begin = do_dump},
    [SIM_LOG] = {.begin = do_log},
    [SIM_DRAIN] = {.begin = do_drain},
    [SIM_MEMORY] = {.begin = do_memory},
    [SIM_SIGNAL] = {.begin = do_signal},
    [SIM_REPEAT] = {.begin = do_repeat, .end = end_repeat},
    [SIM_IDLE] = {.begin = do_idle, .end = end_idle},
    [SIM_TRY] = {.begin = do_try, .end = close_block},
    [SIM_TAG] = {.begin = do_tag, .end = restore},
    [SIM_CORRUPT] = {.begin = do_corrupt, .end = end_corrupt},
    [SIM_STATE] = {.begin = do_state, .end = restore},
    [SIM_SET_CLOCK] = {.begin = vm_do_clock},
    [SIM_EXEC] = {.begin = vm_do_exec},
    [SIM_DISPLACE] = {.begin = vm_do_displace},
    [SIM_FORK] = {.begin = do_fork, .end = vm_end_child},
};

void vm_act(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->verb == SIM_END) {
        const struct sim_action *opener = SIM_LAST(thread->blocks)->opener;

        verbs[opener->verb].end(thread, opener);
    } else {
        verbs[action->verb].begin(thread, action);
    }
}

bool vm_can_act(enum sim_verb verb, bool opens_block)
{
    return verbs[verb].begin && (verbs[verb].end || !opens_block);
}
