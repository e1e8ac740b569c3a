/* Coroutines. Both sides of a switch stand in the switch stub, as in swapcontext. The truth changes
 * sides with sp, and the published fields change while sp is on the resumer's stack. */
#include "machine.h"

enum {
    GAP_BYTES = 64 /* above a stack, so that its end is not the start of another */
};

static struct vm_coroutine *coroutine_of(struct vm_thread *thread,
                                         const struct sim_routine *routine)
{
    uint64_t *known = sim_map_at(&thread->coroutine_of, (uint64_t)routine->index + 1);

    if (!*known) {
        struct vm_coroutine *coroutine = sim_arena_alloc(&thread->vm->arena, sizeof *coroutine);
        size_t bytes = vm_stack_bytes(routine->depth_max);
        uintptr_t low = (uintptr_t)sim_memory_map(bytes + GAP_BYTES);

        vm_fill_with_junk(low, bytes + GAP_BYTES);
        coroutine->shown = (struct sim_coroutine){.stack_low = low, .stack_high = low + bytes};
        coroutine->other.own_stack = thread->own_stack ? vm_own_stack_create() : NULL;
        *SIM_PUSH(thread->coroutines) = coroutine;
        *known = (uintptr_t)coroutine;
    }
    return (struct vm_coroutine *)*known;
}

bool vm_will_switch(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->verb == SIM_YIELD)
        return thread->coroutine != thread->forked_in;
    return !coroutine_of(thread, action->routine)->running;
}

/* Makes its stack look as if the coroutine stub had called the switch stub. */
static void prepare(struct vm_thread *thread, struct vm_coroutine *coroutine,
                    const struct sim_action *resume)
{
    struct vm_code *const *stubs = thread->isolate->stubs;
    struct vm_frame base = {.code = vm_code_hold(stubs[VM_COROUTINE_STUB]),
                            .return_slot = coroutine->shown.stack_high - sizeof(uintptr_t),
                            .call = resume};
    struct vm_frame top = {.code = vm_code_hold(stubs[VM_SWITCH_STUB]),
                           .index = vm_top(thread)->index,
                           .level = 1,
                           .return_slot = vm_sp_of(&base) - sizeof(uintptr_t)};

    *vm_slot(vm_fp_of(&base), SIM_SLOT_RETURN_ADDRESS) = vm_return_address(vm_top(thread));
    *vm_slot(vm_fp_of(&top), SIM_SLOT_RETURN_ADDRESS) = vm_return_address(&base);
    *vm_slot(vm_fp_of(&top), SIM_SLOT_CALLER_FP) = vm_fp_of(&base);
    *SIM_PUSH(coroutine->frames) = base;
    *SIM_PUSH(coroutine->frames) = top;
    coroutine->truth_below = SIM_EMPTY_STACK;
    coroutine->other = (struct vm_side){.sp = vm_sp_of(&top),
                                        .fp = vm_fp_of(&top),
                                        .state = SIM_STATE_MANAGED,
                                        .stack_low = coroutine->shown.stack_low,
                                        .stack_high = coroutine->shown.stack_high,
                                        .own_stack = coroutine->other.own_stack};
}

/* Returns `stack` with the part up to `old_base` replaced by the present truth. */
static uint32_t restack(struct vm_thread *thread, uint32_t stack, uint32_t old_base)
{
    SIM_AUTO SIM_ARRAY(struct sim_stack) frames = {0};
    struct sim_stacks *stacks = &thread->vm->stacks;

    for (; stack != old_base; stack = stacks->items[stack].caller)
        *SIM_PUSH(frames) = stacks->items[stack];
    if (frames.count > 0)
        SIM_LAST(frames)->call_line = thread->shown.truth.line;
    for (stack = thread->shown.truth.stack; frames.count > 0; frames.count--) {
        const struct sim_stack *frame = SIM_LAST(frames);

        stack = sim_stacks_extend(stacks, stack, frame->routine, frame->call_line, frame->inlined);
    }
    return stack;
}

/* Makes what the coroutine has kept stand on this resumer, and not on the last. */
static void adopt(struct vm_thread *thread, struct vm_coroutine *coroutine)
{
    const struct sim_truth *truth = &thread->shown.truth;
    const struct sim_stack *stacks = thread->vm->stacks.items;
    uint32_t levels = vm_level_above(vm_top(thread)) - coroutine->frames.items[0].level;
    uint32_t depths = stacks[truth->stack].depth - stacks[coroutine->truth_below].depth;
    uintptr_t *outermost_tag = &coroutine->other.tag;

    SIM_EACH (frame, coroutine->frames)
        frame->level += levels;
    for (size_t i = coroutine->blocks.count; i-- > 0;) {
        struct vm_block *block = &coroutine->blocks.items[i];

        if (block->opener->verb == SIM_TAG)
            outermost_tag = &block->saved.value;
        if (block->opener->verb == SIM_TRY) {
            block->handler.level += levels;
            block->handler.truth_depth += depths;
        }
    }
    *outermost_tag = thread->shown.published.tag;
    if (coroutine->other.truth == coroutine->truth_below)
        coroutine->other.line = truth->line;
    coroutine->other.truth = restack(thread, coroutine->other.truth, coroutine->truth_below);
    coroutine->truth_below = truth->stack;
    if (coroutine->other.own_stack)
        coroutine->other.own_stack->resumer = thread->own_stack;
    *vm_slot(vm_fp_of(coroutine->frames.items), SIM_SLOT_CALLER_FP) = vm_fp_of(vm_top(thread));
}

#define SWAP(a, b)                \
    do {                          \
        __typeof__(a) held = (a); \
        (a) = (b);                \
        (b) = held;               \
    } while (0)

static void swap_word(struct vm_thread *thread, uintptr_t *word, uintptr_t *other)
{
    uintptr_t value = *other;

    *other = *word;
    vm_change(thread, word, value, SIM_STEP_SWITCH);
}

static void swap_fields(struct vm_thread *thread, struct vm_side *other)
{
    struct sim_published *published = &thread->shown.published;

    swap_word(thread, &thread->shown.cpu->fp, &other->fp);
    swap_word(thread, thread->entry_fp, &other->entry_fp);
    swap_word(thread, thread->exit_fp, &other->exit_fp);
    swap_word(thread, &published->state, &other->state);
    swap_word(thread, &published->tag, &other->tag);
    if (thread->own_stack) {
        SWAP(thread->own_stack, other->own_stack);
        published->own_stack = thread->own_stack;
        vm_step(thread, SIM_STEP_SWITCH);
    }
}

static void swap_stacks(struct vm_thread *thread, struct vm_side *other)
{
    SWAP(thread->shown.cpu->sp, other->sp);
    SWAP(thread->shown.stack_low, other->stack_low);
    SWAP(thread->shown.stack_high, other->stack_high);
    SWAP(thread->shown.truth.stack, other->truth);
    SWAP(thread->shown.truth.line, other->line);
    vm_truth_changed(thread);
    vm_step(thread, SIM_STEP_SWITCH);
}

/* Moves the items from `first` on to the end of another list. */
#define MOVE_ITEMS(to, from, first)                        \
    do {                                                   \
        for (size_t at = (first); at < (from).count; at++) \
            *SIM_PUSH(to) = (from).items[at];              \
        (from).count = (first);                            \
    } while (0)

static uint32_t count_idle_blocks(const struct vm_coroutine *coroutine)
{
    uint32_t count = 0;

    SIM_EACH (block, coroutine->blocks)
        count += block->opener->verb == SIM_IDLE;
    return count;
}

static void notify(struct vm_thread *thread, enum sim_notice_kind kind,
                   struct vm_coroutine *coroutine)
{
    thread->vm->config.hooks.notice(
        &thread->shown, &(struct sim_notice){.kind = kind, .coroutine = &coroutine->shown});
}

static void resume(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_coroutine *coroutine = coroutine_of(thread, action->routine);

    if (coroutine->frames.count == 0)
        prepare(thread, coroutine, action);
    adopt(thread, coroutine);
    notify(thread, SIM_NOTICE_RESUME, coroutine);
    vm_step(thread, SIM_STEP_SWITCH);
    swap_fields(thread, &coroutine->other);

    coroutine->running = true;
    coroutine->resumer = thread->coroutine;
    coroutine->first_frame = thread->frames.count;
    coroutine->first_block = thread->blocks.count;
    thread->coroutine = coroutine;
    thread->idle_blocks += count_idle_blocks(coroutine);
    MOVE_ITEMS(thread->frames, coroutine->frames, 0);
    MOVE_ITEMS(thread->blocks, coroutine->blocks, 0);
    swap_stacks(thread, &coroutine->other);
}

static void suspend(struct vm_thread *thread, bool finished)
{
    struct vm_coroutine *coroutine = thread->coroutine;

    MOVE_ITEMS(coroutine->frames, thread->frames, coroutine->first_frame);
    MOVE_ITEMS(coroutine->blocks, thread->blocks, coroutine->first_block);
    thread->idle_blocks -= count_idle_blocks(coroutine);
    thread->coroutine = coroutine->resumer;
    coroutine->running = false;
    swap_stacks(thread, &coroutine->other);
    swap_fields(thread, &coroutine->other);
    notify(thread, SIM_NOTICE_YIELDED, coroutine);
    while (finished && coroutine->frames.count > 0)
        vm_code_release(thread, coroutine->frames.items[--coroutine->frames.count].code);
}

void vm_switch(struct vm_thread *thread)
{
    const struct sim_action *action = vm_top(thread)->call;

    if (action && action->verb == SIM_RESUME)
        resume(thread, action);
    else
        suspend(thread, !action);
}

void vm_free_coroutines(struct vm_thread *thread)
{
    SIM_EACH (coroutine, thread->coroutines) {
        free((*coroutine)->frames.items);
        free((*coroutine)->blocks.items);
    }
    free(thread->coroutines.items);
    sim_map_free(&thread->coroutine_of);
}
