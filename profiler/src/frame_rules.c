#include "frame_rules.h"

#include "resolver.h"

struct place {
    uintptr_t pc, sp, fp;
};

static bool add_bytecode_in_slots(const struct prof_walk *walk, uintptr_t fp)
{
    uintptr_t start, offset;

    return read_word(walk, fp, walk->layout->bytecode, &start) &&
           read_word(walk, fp, walk->layout->bytecode_offset, &offset) &&
           push(walk, start + offset, PROF_ROLE_LEAF);
}

/* Frames before the first that this one runs are being rebuilt, or belong to a coroutine that is
 * being entered or left. The loop may also have none as yet. */
static bool add_own_frames(struct prof_walk *walk, uintptr_t fp)
{
    uint32_t next = 0;

    while (next < walk->own_count && walk->own_fps[next] != fp)
        next++;
    if (next < walk->own_count) {
        for (; next < walk->own_count && walk->own_fps[next] == fp; next++)
            if (!push(walk, walk->own_addresses[next], PROF_ROLE_LEAF))
                return false;
        walk->own_addresses += next;
        walk->own_fps += next;
        walk->own_count -= next;
        next = 0;
    }
    return next < walk->own_count || walk->own_end == PROF_END_COMPLETE ||
           end_walk(walk, walk->own_end);
}

static bool add(struct prof_walk *walk, const struct prof_frame_row *row, uintptr_t address,
                enum prof_role role, uintptr_t fp)
{
    if (!row->interprets)
        return push(walk, address, role);
    return walk->layout->bytecode ? add_bytecode_in_slots(walk, fp) : add_own_frames(walk, fp);
}

/* Nothing can be said of the frame of unknown code. */
static struct prof_frame_row row_at(const struct prof_walk *walk, uintptr_t address,
                                    enum prof_role role)
{
    const struct prof_site *site =
        prof_resolver_site(walk->resolver, address - prof_role_follows_call(role));

    return site ? *site->frame : (struct prof_frame_row){.rule = PROF_FRAME_UNTRUSTED};
}

bool prof_rules_add_caller(struct prof_walk *walk, uintptr_t return_address, uintptr_t fp)
{
    struct prof_frame_row row = row_at(walk, return_address, PROF_ROLE_UNWOUND);

    /* Unknown code may be a dispatch loop, whose frames would be left out. */
    return add(walk, &row, return_address, PROF_ROLE_UNWOUND, fp) &&
           (row.rule != PROF_FRAME_UNTRUSTED || end_walk(walk, PROF_END_FRAME));
}

/* Where the frame pointer points, or would. */
static uintptr_t frame_of(const struct prof_walk *walk, const struct prof_frame_row *row,
                          const struct place *at)
{
    uintptr_t return_offset = row->rule == PROF_FRAME_SIZED    ? row->return_offset
                              : row->rule == PROF_FRAME_PUSHED ? WORD
                                                               : 0;

    if (row->rule == PROF_FRAME_BUILT)
        return at->fp;
    return at->sp + return_offset - (uintptr_t)(intptr_t)walk->layout->return_address;
}

/* sp only rises, so a walk ends whatever the rules say. */
static bool leave(const struct prof_walk *walk, const struct prof_frame_row *row, struct place *at)
{
    uintptr_t fp = frame_of(walk, row, at);
    uintptr_t return_slot = fp + (uintptr_t)(intptr_t)walk->layout->return_address;

    if (row->rule == PROF_FRAME_OUTERMOST)
        return end_walk(walk, walk->no_entry_frames ? PROF_END_COMPLETE : PROF_END_FRAME);
    if (row->rule == PROF_FRAME_UNTRUSTED || return_slot < at->sp)
        return end_walk(walk, PROF_END_FRAME);
    at->sp = return_slot + WORD;
    if (row->rule == PROF_FRAME_BUILT && !read_word(walk, fp, walk->layout->caller_fp, &at->fp))
        return false;
    if (row->rule == PROF_FRAME_SIZED && row->fp_offset &&
        !read_word(walk, return_slot, -row->fp_offset, &at->fp))
        return false;
    return read_word(walk, return_slot, 0, &at->pc);
}

static bool follow(struct prof_walk *walk, struct place at, enum prof_role role, uintptr_t stub_fp)
{
    for (;; role = PROF_ROLE_UNWOUND) {
        struct prof_frame_row row = row_at(walk, at.pc, role);

        if (row.rule == PROF_FRAME_BUILT && at.fp == stub_fp && !walk->pc_only)
            return true;
        if (!add(walk, &row, at.pc, role, frame_of(walk, &row, &at)) || walk->pc_only ||
            !leave(walk, &row, &at))
            return false;
    }
}

bool prof_rules_follow_registers(struct prof_walk *walk, uintptr_t stub_fp)
{
    const struct prof_origin *origin = walk->origin;

    return follow(walk, (struct place){origin->pc, origin->sp, origin->fp}, PROF_ROLE_LEAF,
                  stub_fp);
}

bool prof_rules_follow_frame(struct prof_walk *walk, uintptr_t fp, uintptr_t stub_fp)
{
    struct place at = {.fp = fp};

    return fp == stub_fp || (leave(walk, &(struct prof_frame_row){.rule = PROF_FRAME_BUILT}, &at) &&
                             follow(walk, at, PROF_ROLE_UNWOUND, stub_fp));
}
