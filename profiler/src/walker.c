#include "walker.h"

#include <string.h>

#define WORD ((int32_t)sizeof(uintptr_t))
#define HIDDEN_SLACK 8
#define NATIVE_FACTOR 3
#define STATE_COUNT 64

struct walk {
    struct prof_tick *tick;
    const struct prof_layout *layout;
    const struct prof_registers *registers;
    uintptr_t low, high; /* the live stack: all that may be read */
    uintptr_t entry_fp;  /* the next entry frame on the way out */
    bool native;
    /* C functions without frames may stand between a stub and the first frame below it. Only the
     * return address shows that, so the resolver must see it. */
    bool keeps_stubs;
};

uint32_t prof_walk_capacity(uint32_t max_depth, enum prof_walker walker)
{
    return (max_depth + HIDDEN_SLACK) * (walker == PROF_WALKER_NATIVE ? NATIVE_FACTOR : 1);
}

/* ---- Steps. Each returns false when the walk is over, having set the tick's end. ---- */

static bool end_walk(const struct walk *walk, enum prof_end end)
{
    walk->tick->end = end;
    return false;
}

static bool is_live(const struct walk *walk, uintptr_t address)
{
    return address % WORD == 0 && address >= walk->low && address < walk->high;
}

/* For a live address. In a VM built with AddressSanitizer, sp or a junk fp may point into the red
 * zone of a C frame, which is harmless to read. */
__attribute__((no_sanitize_address)) static inline uintptr_t peek(uintptr_t address)
{
    return *(const uintptr_t *)address;
}

static inline bool read_word(const struct walk *walk, uintptr_t fp, int32_t offset, uintptr_t *word)
{
    uintptr_t address = fp + (uintptr_t)(intptr_t)offset;

    if (!is_live(walk, address))
        return end_walk(walk, PROF_END_FRAME);
    *word = peek(address);
    return true;
}

static inline bool push(const struct walk *walk, uintptr_t address, enum prof_role role)
{
    struct prof_tick *tick = walk->tick;
    uint32_t index = tick->count;

    if (index == tick->capacity)
        return end_walk(walk, PROF_END_DEPTH);
    tick->count = index + 1;
    tick->addresses[index] = address;
    prof_tick_roles(tick)[index] = (uint8_t)role;
    return true;
}

/* Follows frame pointers until they arrive at a stub's frame. The last return address lies in that
 * stub, and is left out unless the walk keeps stubs. */
static bool follow_chain(const struct walk *walk, uintptr_t fp, uintptr_t stub_fp)
{
    /* This is the handler's loop. Copies, which no store to the tick can alias, stay in registers.
     */
    const uintptr_t return_offset = (uintptr_t)(intptr_t)walk->layout->return_address;
    const uintptr_t fp_offset = (uintptr_t)(intptr_t)walk->layout->caller_fp;
    const uintptr_t low = walk->low, live_bytes = walk->high - walk->low;
    const uintptr_t silent_fp = walk->keeps_stubs ? UINTPTR_MAX : stub_fp;
    struct prof_tick *tick = walk->tick;
    uint32_t first = tick->count, count = first, capacity = tick->capacity;
    enum prof_end end = PROF_END_FRAME;

    while (fp < stub_fp) {
        uintptr_t return_slot = fp + return_offset, fp_slot = fp + fp_offset;

        if ((return_slot | fp_slot) % WORD != 0 || return_slot - low >= live_bytes ||
            fp_slot - low >= live_bytes)
            break;

        uintptr_t caller_fp = peek(fp_slot);
        if (caller_fp != silent_fp) {
            if (count == capacity) {
                end = PROF_END_DEPTH;
                break;
            }
            tick->addresses[count++] = peek(return_slot);
        }
        if (caller_fp <= fp)
            break;
        fp = caller_fp;
    }
    tick->count = count;
    memset(prof_tick_roles(tick) + first, PROF_ROLE_RETURN, count - first);
    return fp == stub_fp || end_walk(walk, end);
}

static bool follow_c_frames(const struct walk *walk, uintptr_t fp, uintptr_t exit_fp)
{
    walk->tick->walk = PROF_WALK_NATIVE;
    return follow_chain(walk, fp, exit_fp);
}

static bool push_callee(const struct walk *walk, uintptr_t exit_fp)
{
    uintptr_t callee = 0;

    if (walk->layout->exit_callee && !read_word(walk, exit_fp, walk->layout->exit_callee, &callee))
        return false;
    return callee == 0 || push(walk, callee, PROF_ROLE_CALLEE);
}

/* Steps from the entry frame to the exit frame that it saved, and leaves that in *fp. */
static bool cross_entry_frame(struct walk *walk, uintptr_t *fp)
{
    const struct prof_layout *layout = walk->layout;
    uintptr_t entry_fp = walk->entry_fp, outer_entry_fp = 0, exit_fp;

    if (!is_live(walk, entry_fp))
        return end_walk(walk, PROF_END_FRAME);
    if (layout->saved_entry_fp &&
        !read_word(walk, entry_fp, layout->saved_entry_fp, &outer_entry_fp))
        return false;
    if (outer_entry_fp == 0)
        return end_walk(walk, PROF_END_COMPLETE);
    if (!read_word(walk, entry_fp, layout->saved_exit_fp, &exit_fp))
        return false;
    if (exit_fp <= entry_fp || exit_fp >= outer_entry_fp)
        return end_walk(walk, PROF_END_FRAME);
    if (walk->native && !follow_c_frames(walk, entry_fp, exit_fp))
        return false;
    walk->entry_fp = outer_entry_fp;
    *fp = exit_fp;
    return push_callee(walk, exit_fp);
}

static void walk_outwards(struct walk *walk, uintptr_t fp)
{
    while (follow_chain(walk, fp, walk->entry_fp) && cross_entry_frame(walk, &fp))
        continue;
}

/* ---- Starts ---- */

static void keep_only(const struct walk *walk, uintptr_t pc)
{
    walk->tick->walk = PROF_WALK_PC_ONLY;
    walk->tick->end = PROF_END_PC_ONLY;
    if (pc != 0)
        push(walk, pc, PROF_ROLE_LEAF);
}

static uintptr_t pc_of(const struct walk *walk)
{
    return walk->registers ? walk->registers->pc : 0;
}

static void refuse_registers(const struct walk *walk, uintptr_t pc)
{
    walk->tick->bad_registers = true;
    keep_only(walk, pc);
}

/* Only the resolver can tell whether the leaf has a frame, so keep what it needs if not. */
static bool push_registers(const struct walk *walk, uintptr_t stub_fp)
{
    const struct prof_registers *registers = walk->registers;
    struct prof_tick *tick = walk->tick;

    if (!registers || !is_live(walk, registers->fp)) {
        refuse_registers(walk, pc_of(walk));
        return false;
    }
    for (uintptr_t at = registers->sp; tick->top_count < 2 && is_live(walk, at); at += WORD)
        tick->top[tick->top_count++] = peek(at);
    tick->called_by_stub = registers->fp == stub_fp && !walk->keeps_stubs;
    return push(walk, registers->pc, PROF_ROLE_PC);
}

static void walk_from_registers(struct walk *walk)
{
    walk->tick->walk = PROF_WALK_MANAGED;
    if (push_registers(walk, walk->entry_fp))
        walk_outwards(walk, walk->registers->fp);
}

static void walk_from_exit(struct walk *walk, uintptr_t exit_fp)
{
    walk->tick->walk = PROF_WALK_EXIT;
    if (walk->native && walk->registers &&
        !(push_registers(walk, exit_fp) && follow_c_frames(walk, walk->registers->fp, exit_fp)))
        return;
    if (push_callee(walk, exit_fp))
        walk_outwards(walk, exit_fp);
}

static void walk_from_anchor(struct walk *walk, const volatile uintptr_t *anchor)
{
    uintptr_t fp = anchor[2];

    walk->tick->walk = PROF_WALK_ANCHOR;
    push(walk, anchor[0], PROF_ROLE_LEAF);
    if (fp != walk->entry_fp)
        push(walk, anchor[1], PROF_ROLE_RETURN);
    walk_outwards(walk, fp);
}

/* Below sp the stack is dead. Returns false if sp is not in the stack at all. */
static bool narrow_to_sp(struct walk *walk)
{
    if (!walk->registers)
        return true;
    if (!is_live(walk, walk->registers->sp))
        return false;
    walk->low = walk->registers->sp;
    return true;
}

static void walk_frames(struct walk *walk, const struct prof_thread_fields *fields, bool pc_only)
{
    uintptr_t anchor_pc = prof_field(fields->anchor);
    uintptr_t exit_fp = prof_field(fields->exit_fp);
    uintptr_t pc = anchor_pc ? anchor_pc : pc_of(walk);

    if (pc_only)
        keep_only(walk, pc);
    else if (!narrow_to_sp(walk))
        refuse_registers(walk, pc);
    else if (anchor_pc)
        walk_from_anchor(walk, fields->anchor);
    /* An exit frame above the entry frame is an older one that the VM has yet to clear. */
    else if (exit_fp != 0 && exit_fp < walk->entry_fp)
        walk_from_exit(walk, exit_fp);
    else
        walk_from_registers(walk);
}

static bool is_among(uint64_t states, uintptr_t state)
{
    return state < STATE_COUNT && (states >> state & 1);
}

void prof_walk(struct prof_tick *tick, const struct prof_options *options, enum prof_walker walker,
               struct prof_stack *stack, const struct prof_registers *registers)
{
    const struct prof_thread_fields *fields = &stack->fields;
    uintptr_t state = prof_field(fields->state), tag = prof_field(fields->tag);
    struct walk walk = {.tick = tick,
                        .layout = &options->layout,
                        .registers = registers,
                        .low = stack->low,
                        .high = stack->high,
                        .entry_fp = prof_field(fields->entry_fp),
                        .native = walker == PROF_WALKER_NATIVE,
                        .keeps_stubs = walker == PROF_WALKER_NATIVE && options->name_native};

    *tick = (struct prof_tick){
        .walk = PROF_WALK_NONE,
        .state = state < STATE_COUNT ? (uint8_t)state : 0,
        .tag = tag <= UINT8_MAX ? (uint8_t)tag : 0,
        .in_gc = is_among(options->gc_states, state),
        /* Relaxed: this thread wrote it. */
        .idle = atomic_load_explicit(&stack->idle, memory_order_relaxed),
        .capacity = prof_walk_capacity(options->max_depth, walker),
    };
    if (tick->in_gc)
        return;

    bool anchored = prof_field(fields->anchor) != 0;
    bool in_pieces = !anchored && is_among(options->unwalkable_states, state);
    if (anchored || in_pieces || walk.entry_fp != 0)
        walk_frames(&walk, fields, in_pieces || walker == PROF_WALKER_PC_ONLY);
}
