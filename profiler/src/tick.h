/* A stack as the walker leaves it: addresses, not yet names. */
#ifndef PROF_TICK_H
#define PROF_TICK_H

#include "profcore.h"

/* What an address is, which says how to look it up. */
enum prof_role {
    PROF_ROLE_PC,      /* from the registers: its frame may be half built */
    PROF_ROLE_LEAF,    /* a pc or a bytecode, whose caller was not found through its frame */
    PROF_ROLE_RETURN,  /* just past a call */
    PROF_ROLE_UNWOUND, /* the same, but its caller was found by its frame rule */
    PROF_ROLE_CALLEE,  /* the C function that an exit frame names */
};

static inline bool prof_role_follows_call(enum prof_role role)
{
    return role == PROF_ROLE_RETURN || role == PROF_ROLE_UNWOUND;
}

/* Why a stack goes no further. */
enum prof_end {
    PROF_END_COMPLETE,
    PROF_END_PC_ONLY,
    PROF_END_DEPTH,
    PROF_END_FRAME,
    PROF_END_UNRESOLVED,
};

enum prof_client {
    PROF_FOR_PROFILES = 1,
    PROF_FOR_LOG = 2,
};

struct prof_tick {
    uint64_t time_ns;
    uint64_t number;       /* among its thread's ticks, from 1 */
    uint64_t event_number; /* of the latest code event */
    unsigned clients;      /* those that were on */

    enum prof_counter walk; /* one of PROF_WALK_... */
    enum prof_end end;
    uint8_t state, tag;
    bool waits;  /* for a safepoint, and has no stack */
    bool waited; /* it was taken for a thread in an announced wait */
    bool in_gc, idle, bad_registers;
    bool open_ended; /* whatever `end` says, the stack is whole at an outermost frame */

    /* For a pc with no frame: the words at sp, and whether its caller is an entry or exit stub. */
    bool called_by_stub;
    uint8_t top_count;
    uintptr_t top[2];

    /* If it is not 0, the tick holds copies of so many stacks, and has yet to be walked. Its
     * addresses and its end are then those of the VM's own frames. */
    uint32_t copies;

    uint32_t count, capacity;
    uintptr_t addresses[]; /* innermost first; after `capacity` of them, a role byte for each */
};

static inline size_t prof_tick_bytes(uint32_t capacity)
{
    size_t role_words = (capacity + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);

    return sizeof(struct prof_tick) + (capacity + role_words) * sizeof(uintptr_t);
}

static inline uint8_t *prof_tick_roles(const struct prof_tick *tick)
{
    return (uint8_t *)(tick->addresses + tick->capacity);
}

#endif
