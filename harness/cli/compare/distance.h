/* How far apart two profiles are, as shares of their own totals. */
#ifndef HARNESS_COMPARE_DISTANCE_H
#define HARNESS_COMPARE_DISTANCE_H

#include "cli/compare/weights.h"
#include "report/stacks.h"
#include "sim/memory.h"

struct difference {
    const struct report_stack *stack;
    double a, b, change; /* its two shares, and b less a */
};

struct comparison {
    /* Total variation: the share of one that must move to other stacks to give the other. */
    double distance;
    size_t stack_count;                       /* those with weight in either */
    SIM_ARRAY(struct difference) differences; /* largest first; equal shares are left out */
    struct report_stacks *stacks;
};

/* Neither total may be 0. The result must not outlive `a`. */
struct comparison comparison_of(const struct weights *a, const struct weights *b);
void comparison_free(struct comparison *comparison);

#endif
