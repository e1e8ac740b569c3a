/* The truth: a logical call stack, kept apart from stack memory and never derived from it.
 *
 * Stacks are nodes of one tree that only grows, so a truth is a few words and can be kept for as
 * long as a sample waits to be judged. */
#ifndef SIM_TRUTH_H
#define SIM_TRUTH_H

#include "sim/map.h"
#include "sim/memory.h"
#include "sim/scenario.h"

enum {
    SIM_EMPTY_STACK = 0
};

struct sim_stack {
    const struct sim_routine *routine; /* the innermost; NULL for the empty stack */
    uint32_t caller, depth;
    int32_t call_line;    /* in the caller, or 0 */
    uint32_t last_callee; /* saves most look-ups */
    bool inlined;
    /* The first word of the routine's name, and a mask of its bytes up to the NUL. For a longer
     * name, they match nothing. */
    uint64_t name_word, name_mask;
};

struct sim_stacks {
    struct sim_stack *items;
    size_t count, capacity;
    struct sim_map by_callee, calls; /* the second numbers each routine with its call line */
};

/* Most names are short, and one aligned word compares them. It may reach past the end of `name`,
 * but not into another page. */
static inline bool sim_stack_is_named(const struct sim_stack *stack, const char *name)
{
#ifndef SIM_ASAN
    uint64_t word;

    if ((uintptr_t)name % sizeof word == 0) {
        memcpy(&word, name, sizeof word);
        if ((word & stack->name_mask) == stack->name_word)
            return true;
    }
#endif
    return strcmp(name, stack->routine->name) == 0;
}

enum sim_idleness {
    SIM_BUSY,
    SIM_IDLING,
    SIM_GIVING_NOTICE, /* the call that tells the profiler is under way, so either may be seen */
};

struct sim_truth {
    uint32_t stack;
    int32_t line; /* of the innermost function, or 0 */
    /* While an exit frame or an interpreted one is being built or taken down, the stack with its
     * routine if `stack` lacks that, or else without. Only sim_vm_truth sets it. */
    uint32_t other_stack;
    enum sim_idleness idleness;
    bool collecting;
};

/* What a profile shows in place of a stack. */
enum sim_pseudo_frame {
    SIM_NO_PSEUDO_FRAME,
    SIM_PSEUDO_COLLECTOR,
    SIM_PSEUDO_IDLE,
    SIM_PSEUDO_PROGRAM,
    SIM_PSEUDO_FRAME_COUNT
};

static const char *const sim_pseudo_frame_names[] = {NULL, "(garbage collector)", "(idle)",
                                                     "(program)"};

static inline enum sim_pseudo_frame sim_pseudo_frame_of(const struct sim_truth *truth)
{
    if (truth->collecting)
        return SIM_PSEUDO_COLLECTOR;
    if (truth->stack != SIM_EMPTY_STACK)
        return SIM_NO_PSEUDO_FRAME;
    return truth->idleness == SIM_IDLING ? SIM_PSEUDO_IDLE : SIM_PSEUDO_PROGRAM;
}

/* The name of the pseudo frame, or else of the innermost routine. */
const char *sim_truth_name(const struct sim_stacks *stacks, const struct sim_truth *truth);

void sim_stacks_init(struct sim_stacks *stacks);
void sim_stacks_free(struct sim_stacks *stacks);
/* Returns the stack that is `caller` with one more frame. */
uint32_t sim_stacks_extend(struct sim_stacks *stacks, uint32_t caller,
                           const struct sim_routine *routine, int32_t call_line, bool inlined);

#endif
