/* A walk that is under way, and its smallest steps. Each returns false when the walk is over,
 * having set the tick's end. A walk trusts nothing that it reads. */
#ifndef PROF_WALK_H
#define PROF_WALK_H

#include "tick.h"

#define WORD ((int32_t)sizeof(uintptr_t))

struct prof_resolver;

/* Where the walk of one stack begins. */
struct prof_origin {
    enum {
        PROF_NO_REGISTERS,
        PROF_REGISTERS,
        PROF_BAD_SP,
        PROF_SUSPENDED, /* it has resumed a coroutine, from the frame `fp` */
    } kind;
    uintptr_t pc, sp, fp;
    uintptr_t entry_fp, exit_fp, anchor[3];
    uintptr_t low, high; /* the live stack: all that may be read */
};

struct prof_walk {
    struct prof_tick *tick;
    const struct prof_layout *layout;
    bool native, pc_only, no_entry_frames;
    /* C functions without frames may stand between a stub and the first frame below it. Only the
     * return address shows that, so the resolver must see it. */
    bool keeps_stubs;

    const struct prof_origin *origin;
    uintptr_t entry_fp; /* the next entry frame on the way out */

    /* Only for a copy, which is walked by the frame rules. */
    struct prof_resolver *resolver;
    uintptr_t shift; /* from an address on the stack to its copy */
    const uintptr_t *own_addresses, *own_fps;
    uint32_t own_count; /* of the VM's own frames that are left */
    enum prof_end own_end;
};

static inline bool end_walk(const struct prof_walk *walk, enum prof_end end)
{
    walk->tick->end = end;
    return false;
}

static inline bool is_live(const struct prof_origin *origin, uintptr_t address)
{
    return address % WORD == 0 && address >= origin->low && address < origin->high;
}

/* An exit frame above the entry frame is an older one that the VM has yet to clear. */
static inline bool has_exit_frame(const struct prof_origin *origin)
{
    return origin->exit_fp != 0 && origin->exit_fp < origin->entry_fp;
}

/* For a live address. In a VM built with AddressSanitizer, sp or a junk fp may point into the red
 * zone of a C frame, which is harmless to read. */
__attribute__((no_sanitize_address)) static inline uintptr_t peek(uintptr_t address)
{
    return *(const uintptr_t *)address;
}

static inline bool read_word(const struct prof_walk *walk, uintptr_t fp, int32_t offset,
                             uintptr_t *word)
{
    uintptr_t address = fp + (uintptr_t)(intptr_t)offset;

    if (!is_live(walk->origin, address))
        return end_walk(walk, PROF_END_FRAME);
    *word = peek(address + walk->shift);
    return true;
}

static inline bool push(const struct prof_walk *walk, uintptr_t address, enum prof_role role)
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

#endif
