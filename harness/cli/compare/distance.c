/* Shares are kept as exact fractions of one denominator until the end, so that equal shares differ
 * by 0, and a distance of a tenth does not fail a limit of 0.1. */
#include "cli/compare/distance.h"

#include <math.h>

static int largest_first(const void *left, const void *right)
{
    const struct difference *x = left, *y = right;

    if (fabs(x->change) != fabs(y->change))
        return fabs(x->change) < fabs(y->change) ? 1 : -1;
    return (x->stack > y->stack) - (x->stack < y->stack);
}

static double share(__uint128_t part, __uint128_t whole)
{
    return (double)((long double)part / (long double)whole);
}

struct comparison comparison_of(const struct weights *a, const struct weights *b)
{
    /* B takes the place of the truth in the view. */
    struct comparison comparison = {.stacks = report_stacks_create(a->profile, b->profile)};
    __uint128_t whole = (__uint128_t)a->total * b->total, moved = 0;

    if (!comparison.stacks)
        sim_out_of_memory();
    for (uint32_t id = 0; id < comparison.stacks->count; id++) {
        const struct report_stack *stack = &comparison.stacks->items[id];
        __uint128_t in_a = (__uint128_t)stack->self * b->total;
        __uint128_t in_b = (__uint128_t)stack->true_self_ns * a->total;

        comparison.stack_count += in_a || in_b;
        if (in_a == in_b)
            continue;
        moved += in_b > in_a ? in_b - in_a : 0;
        *SIM_PUSH(comparison.differences) = (struct difference){
            stack, share(in_a, whole), share(in_b, whole),
            in_b > in_a ? share(in_b - in_a, whole) : -share(in_a - in_b, whole)};
    }
    if (comparison.differences.count > 0)
        qsort(comparison.differences.items, comparison.differences.count, sizeof(struct difference),
              largest_first);
    comparison.distance = share(moved, whole);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    report_stacks_free(comparison->stacks);
    free(comparison->differences.items);
}
