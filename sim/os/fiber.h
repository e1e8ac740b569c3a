/* Real stacks to run on, pooled across runs. Every switch is made from host code. */
#ifndef SIM_OS_FIBER_H
#define SIM_OS_FIBER_H

#include <stddef.h>

#include <stdbool.h>
#include <stdint.h>

struct sim_fiber;

/* Sees that the pool has so many, each with room for its thread-local variables. */
void sim_fibers_prepare(size_t count);
/* Bracket a run. In between, the calling context is the fiber that begin returns. */
struct sim_fiber *sim_fibers_begin(void);
void sim_fibers_end(void);

/* The entry function must not return. A run's first fiber goes on with the caller's thread-local
 * variables, and each of the others starts with its own. */
struct sim_fiber *sim_fiber_create(void (*entry)(void));
void sim_fiber_set_name(struct sim_fiber *fiber, const char *name);
void sim_fiber_switch(struct sim_fiber *to);
/* Tells AddressSanitizer that the running fiber is on another stack, or with NULL on its own. */
void sim_fiber_declare_stack(char *low, size_t bytes);
bool sim_fiber_holds(uintptr_t address); /* on the running one's stack */
/* Says whether the running fiber, with this stack pointer, has no room for a handler. */
bool sim_fiber_is_full(uintptr_t sp);
/* The last switch of the running fiber, which goes back to the pool. */
void sim_fiber_exit(struct sim_fiber *to);
/* For ThreadSanitizer, what the fiber has done, and any that was discarded, comes before what the
 * running one does next. It may be NULL. */
void sim_fiber_inherit(const struct sim_fiber *fiber);
/* Takes back a fiber that is not running, wherever it had got to. */
void sim_fiber_discard(struct sim_fiber *fiber);

#endif
