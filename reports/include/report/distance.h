/* How far apart two profiles are, as shares of their own totals. */
#ifndef REPORT_DISTANCE_H
#define REPORT_DISTANCE_H

#include "report/stacks.h"

struct report_difference {
    const struct report_stack *stack;
    double a, b, change; /* its two shares, and b less a */
};

struct report_comparison {
    /* Total variation: the share of one that must move to other stacks to give the other. */
    double distance;
    struct report_stacks *stacks;
    size_t stack_count; /* those with hits in either */
    size_t difference_count;
    struct report_difference differences[]; /* largest first; equal shares are left out */
};

/* The printed name. So that formats agree, blanks around it do not count, and an empty one is
 * (anonymous). Returns a string to free, or NULL if there is no memory. */
char *report_compared_name(const char *name);

/* Stacks match by those names, to which `by_place` adds the file and line. Each profile's hits must
 * add up to between 1 and 2^64 - 1. The result must not outlive either, and is NULL if one has
 * failed or there is no memory. */
struct report_comparison *report_compare(const struct report_profile *a,
                                         const struct report_profile *b, bool by_place);
void report_comparison_free(struct report_comparison *comparison);

#endif
