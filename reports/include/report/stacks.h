/* A profile as it is printed: nodes whose stacks read the same are one.
 *
 * In a printed name, `;` has become `:` and each line break (LF, CR or CRLF) one space. */
#ifndef REPORT_STACKS_H
#define REPORT_STACKS_H

#include "report/profile.h"

struct report_stack {
    const char *name; /* of the innermost frame */
    uint32_t parent;  /* less than the stack's own id; the root is its own */
    uint32_t depth;   /* 0 for the root */
    uint64_t self, total;
    uint64_t true_self_ns, true_total_ns;
    bool sampled;        /* the profile has it, with or without hits, and not just the truth */
    const char *bailout; /* or NULL */
    /* The lines, deopts, allocations and requests of all its nodes together. */
    const struct report_node *sums;
    const uint32_t *children; /* by total, then by true total, largest first; then by name */
    uint32_t child_count;
    uint32_t next; /* the stack that a tree prints after this one; the root after the last */
};

struct report_stacks {
    struct report_stack *items; /* REPORT_ROOT comes first */
    uint32_t count;
    struct report_stacks_storage *storage;
};

/* `truth` may be NULL. The view must not outlive `profile`. Hits on the root itself go to a child
 * named (root), so that every hit has a stack. Returns NULL if either has failed or there is no
 * memory. */
struct report_stacks *report_stacks_create(const struct report_profile *profile,
                                           const struct report_profile *truth);
void report_stacks_free(struct report_stacks *stacks);

/* Spells a stack as `main;parse`, and the root as "". Returns a string to free, or NULL if there is
 * no memory. */
char *report_stacks_path(const struct report_stacks *stacks, const struct report_stack *stack);

#endif
