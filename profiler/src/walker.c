#include "walker.h"

#include "frame_rules.h"

#include <string.h>

/* A resumer's stack does not change what the tick counts as. */
static void count_as(const struct prof_walk *walk, enum prof_counter kind)
{
    if (walk->tick->walk == PROF_WALK_NONE)
        walk->tick->walk = kind;
}

/* ---- Steps ---- */

/* Returns a bound below which every aligned frame from `fp` up has both its slots in the live
 * stack.
 */
static uintptr_t end_of_live_frames(const struct prof_walk *walk, uintptr_t fp)
{
    uintptr_t return_slot = fp + (uintptr_t)(intptr_t)walk->layout->return_address;
    uintptr_t fp_slot = fp + (uintptr_t)(intptr_t)walk->layout->caller_fp;

    if (!is_live(walk->origin, return_slot) || !is_live(walk->origin, fp_slot))
        return 0;
    return fp + (walk->origin->high - (return_slot > fp_slot ? return_slot : fp_slot));
}

/* Follows frame pointers until they arrive at a stub's frame. The last return address lies in that
 * stub, and is left out unless the walk keeps stubs. */
static bool follow_chain(const struct prof_walk *walk, uintptr_t fp, uintptr_t stub_fp)
{
    /* This is the handler's loop. Copies, which no store to the tick can alias, stay in registers.
     */
    const uintptr_t return_offset = (uintptr_t)(intptr_t)walk->layout->return_address;
    const uintptr_t fp_offset = (uintptr_t)(intptr_t)walk->layout->caller_fp;
    const uintptr_t live_end = end_of_live_frames(walk, fp);
    const uintptr_t bound = live_end < stub_fp ? live_end : stub_fp;
    const uintptr_t silent_fp = walk->keeps_stubs ? UINTPTR_MAX : stub_fp;
    struct prof_tick *tick = walk->tick;
    size_t first = tick->count, count = first, capacity = tick->capacity;
    enum prof_end end = PROF_END_FRAME;

    while (fp < bound && fp % WORD == 0) {
        uintptr_t caller_fp = peek(fp + fp_offset);

        if (caller_fp != silent_fp) {
            if (count == capacity) {
                end = PROF_END_DEPTH;
                break;
            }
            tick->addresses[count++] = peek(fp + return_offset);
        }
        if (caller_fp <= fp)
            break;
        fp = caller_fp;
    }
    tick->count = (uint32_t)count;
    memset(prof_tick_roles(tick) + first, PROF_ROLE_RETURN, count - first);
    return fp == stub_fp || end_walk(walk, end);
}

static bool follow_frames(struct prof_walk *walk, uintptr_t fp, uintptr_t stub_fp)
{
    return walk->resolver ? prof_rules_follow_frame(walk, fp, stub_fp)
                          : fp == stub_fp || follow_chain(walk, fp, stub_fp);
}

static bool follow_c_frames(struct prof_walk *walk, uintptr_t fp, uintptr_t exit_fp)
{
    walk->tick->walk = PROF_WALK_NATIVE;
    return follow_frames(walk, fp, exit_fp);
}

static bool push_callee(const struct prof_walk *walk, uintptr_t exit_fp)
{
    uintptr_t callee = 0;

    if (walk->layout->exit_callee && !read_word(walk, exit_fp, walk->layout->exit_callee, &callee))
        return false;
    return callee == 0 || push(walk, callee, PROF_ROLE_CALLEE);
}

/* Steps from the entry frame to the exit frame that it saved, and leaves that in *fp. */
static bool cross_entry_frame(struct prof_walk *walk, uintptr_t *fp)
{
    const struct prof_layout *layout = walk->layout;
    uintptr_t entry_fp = walk->entry_fp, outer_entry_fp = 0, exit_fp;

    if (!is_live(walk->origin, entry_fp))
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

static void walk_outwards(struct prof_walk *walk, uintptr_t fp)
{
    while (follow_frames(walk, fp, walk->entry_fp) && cross_entry_frame(walk, &fp))
        continue;
}

/* ---- Starts ---- */

static void keep_only(const struct prof_walk *walk, uintptr_t pc)
{
    walk->tick->walk = PROF_WALK_PC_ONLY;
    walk->tick->end = PROF_END_PC_ONLY;
    if (pc != 0)
        push(walk, pc, PROF_ROLE_LEAF);
}

/* The pc of a dispatch loop says nothing, but its frame does. */
static void keep_innermost(struct prof_walk *walk)
{
    prof_rules_follow_registers(walk, 0);
    keep_only(walk, 0);
}

static void refuse_registers(const struct prof_walk *walk, uintptr_t pc)
{
    walk->tick->bad_registers = true;
    keep_only(walk, pc);
}

/* Only the resolver can tell whether the leaf has a frame, so keep what it needs if not. */
static bool push_registers(const struct prof_walk *walk, uintptr_t stub_fp)
{
    const struct prof_origin *origin = walk->origin;
    struct prof_tick *tick = walk->tick;

    for (uintptr_t at = origin->sp; tick->top_count < 2 && is_live(origin, at); at += WORD)
        tick->top[tick->top_count++] = peek(at);
    tick->called_by_stub = origin->fp == stub_fp && !walk->keeps_stubs;
    return push(walk, origin->pc, PROF_ROLE_PC);
}

static bool follow_registers(struct prof_walk *walk, uintptr_t stub_fp, enum prof_counter kind)
{
    const struct prof_origin *origin = walk->origin;

    if (kind == PROF_WALK_NATIVE)
        walk->tick->walk = kind;
    count_as(walk, kind);
    if (origin->kind == PROF_SUSPENDED)
        return follow_frames(walk, origin->fp, stub_fp);
    /* Outermost code needs no fp, and only the resolver can tell that code. */
    bool needs_fp = !walk->resolver && !walk->no_entry_frames;
    if (origin->kind == PROF_NO_REGISTERS || (needs_fp && !is_live(origin, origin->fp))) {
        refuse_registers(walk, origin->pc);
        return false;
    }
    if (walk->resolver)
        return prof_rules_follow_registers(walk, stub_fp);
    return push_registers(walk, stub_fp) && follow_chain(walk, origin->fp, stub_fp);
}

static void walk_from_registers(struct prof_walk *walk)
{
    if (follow_registers(walk, walk->entry_fp, PROF_WALK_MANAGED))
        walk_outwards(walk, walk->entry_fp);
}

static void walk_from_exit(struct prof_walk *walk, uintptr_t exit_fp)
{
    count_as(walk, PROF_WALK_EXIT);
    if (walk->native && walk->origin->kind != PROF_NO_REGISTERS &&
        !follow_registers(walk, exit_fp, PROF_WALK_NATIVE))
        return;
    if (push_callee(walk, exit_fp))
        walk_outwards(walk, exit_fp);
}

static void walk_from_anchor(struct prof_walk *walk, const uintptr_t *anchor)
{
    uintptr_t fp = anchor[2];

    walk->tick->walk = PROF_WALK_ANCHOR;
    push(walk, anchor[0], PROF_ROLE_LEAF);
    if (fp == walk->entry_fp || (walk->resolver ? prof_rules_add_caller(walk, anchor[1], fp)
                                                : push(walk, anchor[1], PROF_ROLE_RETURN)))
        walk_outwards(walk, fp);
}

void prof_walk_stack(struct prof_walk *walk, const struct prof_origin *origin)
{
    bool anchored = origin->anchor[0] != 0;
    uintptr_t pc = anchored ? origin->anchor[0] : origin->pc;

    walk->origin = origin;
    walk->entry_fp = origin->entry_fp;
    if (walk->pc_only && walk->resolver && !anchored && origin->kind == PROF_REGISTERS)
        keep_innermost(walk);
    else if (walk->pc_only)
        keep_only(walk, pc);
    else if (origin->kind == PROF_BAD_SP)
        refuse_registers(walk, pc);
    else if (anchored)
        walk_from_anchor(walk, origin->anchor);
    else if (has_exit_frame(origin))
        walk_from_exit(walk, origin->exit_fp);
    else
        walk_from_registers(walk);
}
