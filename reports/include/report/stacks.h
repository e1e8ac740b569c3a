/* A profile seen from the root down. Nothing here recurses, so any depth will do. */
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
    const struct prof_function *function;
    /* The lines, deopts, allocations and requests of all its nodes together. */
    const struct report_node *sums;
    uint32_t *children;
    uint32_t child_count;
    uint32_t next; /* once sorted: the stack printed after this one, or the root after the last */
};

/* It must not outlive its profile, or its truth. */
struct report_stacks {
    struct report_stack *items; /* REPORT_ROOT comes first */
    uint32_t count;
    struct report_profile *merged; /* the nodes behind the stacks, if not the profile's own */
    uint32_t children[];           /* of all the stacks */
};

/* Returns a string to free, or NULL if there is no memory. */
typedef char *report_spelling(const struct prof_function *function);

/* Each of these returns NULL if a profile has failed or there is no memory. */

/* A stack for each node, under the node's id. Children are in the order of their ids. */
struct report_stacks *report_stacks_of_nodes(const struct report_profile *profile);
/* Nodes whose stacks are spelt alike are one, and a function is its spelling alone.
 * `truth` may be NULL. Hits on the root itself go to a child named (root),
 * so that every hit has a stack. Children are sorted by total, then by true total, largest first;
 * then by name and place. */
struct report_stacks *report_stacks_by_name(const struct report_profile *profile,
                                            const struct report_profile *truth,
                                            report_spelling *spell);
/* The same, by printed names. */
struct report_stacks *report_stacks_create(const struct report_profile *profile,
                                           const struct report_profile *truth);
/* The same, but functions of one name stay apart if they are defined in different places. A
 * profiler need not give places, so it is matched with its truth by name unless it has told two
 * apart, or the truth has such functions and the profiler gives scripts. */
struct report_stacks *report_stacks_by_function(const struct report_profile *profile,
                                                const struct report_profile *truth);
void report_stacks_free(struct report_stacks *stacks);

/* Orders each stack's children, and sets `next`. */
typedef int report_stack_order(const struct report_stack *a, const struct report_stack *b);
void report_stacks_sort(struct report_stacks *stacks, report_stack_order *order);

/* By script, line and column. */
int report_compare_places(const struct prof_function *a, const struct prof_function *b);

/* For comparison functions: negative, zero or positive. */
#define REPORT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Each of these returns a string to free, or NULL if there is no memory. */

/* In a printed name, `;` has become `:` and each line break (LF, CR or CRLF) one space. */
char *report_printed_name(const char *name);
/* Spells a stack as `main;parse`, and the root as "". */
char *report_stacks_path(const struct report_stacks *stacks, const struct report_stack *stack);

#endif
