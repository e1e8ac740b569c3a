/* Copies a thread's stack into a tick. It reads stack words and published fields, and trusts
 * neither. All of it is signal-safe. */
#ifndef PROF_WALKER_H
#define PROF_WALKER_H

#include "tick.h"

#include <stdatomic.h>

/* What a walk may know of its thread, which is always the calling one. */
struct prof_stack {
    struct prof_thread_fields fields;
    uintptr_t low, high;
    atomic_bool idle;
};

static inline uintptr_t prof_field(const volatile uintptr_t *field)
{
    return field ? *field : 0;
}

/* How many addresses a tick must hold for a stack of max_depth printed frames. */
uint32_t prof_walk_capacity(uint32_t max_depth, enum prof_walker walker);

/* Fills in the tick from `walk` on. It must have room for the walker's capacity. `registers` may be
 * NULL. */
void prof_walk(struct prof_tick *tick, const struct prof_options *options, enum prof_walker walker,
               struct prof_stack *stack, const struct prof_registers *registers);

#endif
