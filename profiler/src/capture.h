/* Takes a tick of the calling thread: its published fields, the frames that its VM supplies, and
 * its stacks, from the running coroutine's outwards. A stack is either walked at once or copied. */
#ifndef PROF_CAPTURE_H
#define PROF_CAPTURE_H

#include "tick.h"

#include <stdatomic.h>

struct prof_resolver;

/* What prof_coroutine.place keeps of the resumer. */
enum {
    PROF_RESUMER, /* its own coroutine, or 0 */
    PROF_RESUMER_FP,
    PROF_RESUMER_ENTRY_FP,
    PROF_RESUMER_EXIT_FP,
};

/* What a capture may know of its thread. */
struct prof_stack {
    struct prof_thread_fields fields;
    uintptr_t low, high;
    atomic_bool idle;
    volatile bool wants_safepoint; /* a tick has been put off since the last one */
    const struct prof_coroutine *volatile coroutine; /* the innermost, or NULL */
};

static inline uintptr_t prof_field(const volatile uintptr_t *field)
{
    return field ? *field : 0;
}

/* How many addresses a tick must hold for a stack of max_depth printed frames. */
uint32_t prof_walk_capacity(const struct prof_options *options, enum prof_walker walker);
/* The size of a tick that prof_capture can fill. */
size_t prof_capture_bytes(const struct prof_options *options, enum prof_walker walker);

/* Fills in the tick from `walk` on. `registers` may be NULL. The resolver takes the frames that
 * come by name. In the handler it is NULL, and then this is signal-safe. */
void prof_capture(struct prof_tick *tick, const struct prof_options *options,
                  enum prof_walker walker, struct prof_stack *stack,
                  const struct prof_registers *registers, struct prof_resolver *resolver);

/* Walks a tick's copies into `spare`, and returns that. The code map must be as it was at the tick.
 */
const struct prof_tick *prof_walk_copies(const struct prof_tick *tick, struct prof_tick *spare,
                                         const struct prof_options *options,
                                         enum prof_walker walker, struct prof_resolver *resolver);

#endif
