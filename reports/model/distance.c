/* Shares are kept as exact fractions of one denominator until the end, so that equal shares differ
 * by 0, and a distance of a tenth does not fail a limit of 0.1. */
#include "report/distance.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *report_compared_name(const char *name)
{
    name += strspn(name, " \t\n\v\f\r");

    char *printed = report_printed_name(*name ? name : "(anonymous)");
    for (char *end = printed ? strchr(printed, '\0') : NULL;
         end && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return printed;
}

static char *spell_name(const struct prof_function *function)
{
    return report_compared_name(function->name);
}

/* Line 1 counts as no line, since a scenario's function always has one. */
static char *spell_name_and_place(const struct prof_function *function)
{
    char *name = spell_name(function), *script = report_printed_name(function->script);
    char line[sizeof ":2147483647"] = "";

    if (function->line > 1)
        snprintf(line, sizeof line, ":%" PRId32, function->line);

    char *spelt = name && script ? malloc(strlen(name) + 1 + strlen(script) + sizeof line) : NULL;
    if (spelt)
        sprintf(spelt, "%s%s%s%s", name, *script || *line ? " " : "", script, line);
    free(name);
    free(script);
    return spelt;
}

static int largest_first(const void *left, const void *right)
{
    const struct report_difference *x = left, *y = right;
    int order = REPORT_COMPARE(fabs(y->change), fabs(x->change));

    return order ? order : REPORT_COMPARE(x->stack, y->stack);
}

static double share(__uint128_t part, __uint128_t whole)
{
    return (double)((long double)part / (long double)whole);
}

static void measure(struct report_comparison *comparison, const struct report_stacks *stacks)
{
    uint64_t a_total = stacks->items[REPORT_ROOT].total;
    uint64_t b_total = stacks->items[REPORT_ROOT].true_total_ns;
    __uint128_t whole = (__uint128_t)a_total * b_total, moved = 0;

    for (uint32_t id = 0; id < stacks->count; id++) {
        const struct report_stack *stack = &stacks->items[id];
        __uint128_t in_a = (__uint128_t)stack->self * b_total;
        __uint128_t in_b = (__uint128_t)stack->true_self_ns * a_total;

        comparison->stack_count += in_a || in_b;
        if (in_a == in_b)
            continue;
        moved += in_b > in_a ? in_b - in_a : 0;
        comparison->differences[comparison->difference_count++] = (struct report_difference){
            stack, share(in_a, whole), share(in_b, whole),
            in_b > in_a ? share(in_b - in_a, whole) : -share(in_a - in_b, whole)};
    }
    qsort(comparison->differences, comparison->difference_count, sizeof *comparison->differences,
          largest_first);
    comparison->distance = share(moved, whole);
}

struct report_comparison *report_compare(const struct report_profile *a,
                                         const struct report_profile *b, bool by_place)
{
    /* B takes the place of the truth in the view. */
    struct report_stacks *stacks =
        report_stacks_by_name(a, b, by_place ? spell_name_and_place : spell_name);
    struct report_comparison *comparison =
        stacks ? calloc(1, sizeof *comparison + stacks->count * sizeof *comparison->differences)
               : NULL;

    if (!comparison) {
        report_stacks_free(stacks);
        return NULL;
    }
    comparison->stacks = stacks;
    measure(comparison, stacks);
    return comparison;
}

void report_comparison_free(struct report_comparison *comparison)
{
    report_stacks_free(comparison->stacks);
    free(comparison);
}
