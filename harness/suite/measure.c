#include "suite/measure.h"

#include "report/write.h"
#include "views/titles.h"

#include <string.h>

void measurer_init(struct measurer *measurer, const struct run_result *result)
{
    *measurer = (struct measurer){.result = result, .titles = titles_of(&result->profiles)};
}

void measurer_free(struct measurer *measurer)
{
    titles_free_sum(&measurer->sum);
    sim_names_free(&measurer->titles);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* ---- Stacks ---- */

/* If the stack's first frame is `name` as folded output spells it, returns the end of that frame.
 */
static const char *skip_frame(const char *stack, const char *name)
{
    for (; *name; name++, stack++) {
        name += name[0] == '\r' && name[1] == '\n';
        if (*stack != (*name == ';' ? ':' : *name == '\n' || *name == '\r' ? ' ' : *name))
            return NULL;
    }
    return *stack == ';' || *stack == '\0' ? stack : NULL;
}

static bool begins_with_title(const struct measurer *measurer,
                              const struct sim_expectation *expectation)
{
    if (expectation->profile || measurer->titles.count < 2)
        return false;
    SIM_EACH (title, measurer->titles)
        if (skip_frame(expectation->stack, *title))
            return true;
    return false;
}

static const struct report_profile *sum_for(struct measurer *measurer,
                                            const struct sim_expectation *expectation)
{
    bool under_titles = begins_with_title(measurer, expectation);

    if (measurer->sum.sampled) {
        if (same_text(measurer->sum_title, expectation->profile) &&
            measurer->sum_under_titles == under_titles)
            return measurer->sum.sampled;
        titles_free_sum(&measurer->sum);
    }
    measurer->sum = titles_sum(&measurer->result->profiles, expectation->profile, under_titles);
    measurer->sum_title = expectation->profile;
    measurer->sum_under_titles = under_titles;
    return measurer->sum.sampled;
}

static uint64_t count_line_hits(const struct report_node *node, int32_t line)
{
    for (uint32_t i = 0; i < node->line_count; i++)
        if (node->lines[i].line == line)
            return node->lines[i].hits;
    return 0;
}

static uint64_t count_allocations(const struct report_node *node, const char *class_name)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < node->allocation_count; i++)
        if (!class_name || same_text(class_name, node->allocations[i].class_name))
            count += node->allocations[i].count;
    return count;
}

static uint64_t count_deopts(const struct report_profile *profile, const struct report_node *node,
                             const struct sim_expectation *expectation)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < node->deopt_count; i++) {
        SIM_AUTO char *frames =
            expectation->frames ? report_deopt_frames(profile, &node->deopts[i]) : NULL;

        if ((!expectation->name || same_text(expectation->name, node->deopts[i].reason)) &&
            same_text(expectation->frames, frames))
            count += node->deopts[i].count;
    }
    return count;
}

static uint64_t count_at_node(const struct report_profile *profile, const struct report_node *node,
                              const struct sim_expectation *expectation)
{
    switch (expectation->subject) {
    case SIM_EXPECT_NODES:
        return 1;
    case SIM_EXPECT_REQUESTS:
        return node->requests;
    case SIM_EXPECT_ALLOCATIONS:
        return count_allocations(node, expectation->name);
    case SIM_EXPECT_DEOPTS:
        return count_deopts(profile, node, expectation);
    case SIM_EXPECT_BAILOUT:
        return same_text(profile->functions[node->function].bailout, expectation->name);
    default:
        return expectation->line ? count_line_hits(node, expectation->line) : node->self;
    }
}

/* Goes by nodes and not by printed stacks, since an expectation may count them or pick a call's
 * line. */
static struct measurement measure_stack(const struct report_profile *profile,
                                        const struct sim_expectation *expectation)
{
    struct match {
        const char *rest; /* the frames left to match below this node, or NULL */
        bool inside;      /* it is a node that the expectation means, or lies below one */
    } *matches = sim_alloc(profile->node_count, sizeof *matches);
    struct measurement found = {.stack_missing = true};

    matches[REPORT_ROOT].rest = expectation->stack;
    for (uint32_t id = REPORT_ROOT + 1; id < profile->node_count; id++) {
        const struct report_node *node = &profile->nodes[id];
        const struct match *parent = &matches[node->parent];
        const char *name = profile->functions[node->function].name;
        const char *end = parent->rest ? skip_frame(parent->rest, name) : NULL;
        bool spelt = end && !*end;
        bool meant =
            spelt && (!expectation->call_line || expectation->call_line == node->call_line);

        matches[id] = (struct match){end && *end ? end + 1 : NULL, meant || parent->inside};
        found.stack_missing &= !spelt;
        if (expectation->subject == SIM_EXPECT_TOTAL ? matches[id].inside : meant)
            found.count += count_at_node(profile, node, expectation);
    }
    if (expectation->subject == SIM_EXPECT_BAILOUT)
        found.count = found.count > 0;
    free(matches);
    return found;
}

/* ---- The rest ---- */

static uint64_t count_named(const char *name, const char *const *names, size_t name_count,
                            const uint64_t *counts)
{
    for (size_t i = 0; names && i < name_count; i++)
        if (same_text(name, names[i]))
            return counts[i];
    return 0;
}

static uint64_t count_in_profile(const struct report_profile *profile,
                                 const struct sim_expectation *expectation)
{
    if (expectation->profile && !same_text(expectation->profile, profile->title))
        return 0;
    if (expectation->subject == SIM_EXPECT_SAMPLES)
        return profile->listed_count;
    if (expectation->subject == SIM_EXPECT_TAG)
        return count_named(expectation->name, profile->tag_names, profile->tag_name_count,
                           profile->tag_hits);
    return count_named(expectation->name, profile->state_names, profile->state_name_count,
                       profile->state_hits);
}

struct measurement measurer_measure(struct measurer *measurer,
                                    const struct sim_expectation *expectation)
{
    const struct run_result *result = measurer->result;
    struct measurement found = {0};

    if (expectation->stack && strcmp(expectation->stack, REPORT_LOST) == 0 &&
        (expectation->subject == SIM_EXPECT_SELF || expectation->subject == SIM_EXPECT_TOTAL))
        return (struct measurement){.count = sum_for(measurer, expectation)->lost};
    if (expectation->stack)
        return measure_stack(sum_for(measurer, expectation), expectation);
    if (expectation->subject == SIM_EXPECT_COUNTER) {
        SIM_EACH (counter, result->counters)
            found.count += same_text(expectation->name, counter->name) ? counter->count : 0;
    } else if (expectation->subject == SIM_EXPECT_VERDICT) {
        found.count =
            count_named(expectation->name, verdict_names, VERDICT_COUNT, result->verdicts.all);
    } else if (expectation->subject == SIM_EXPECT_CHECK) {
        for (size_t i = 0; i < CHECK_COUNT; i++)
            found.count +=
                same_text(expectation->name, check_names[i]) ? result->violations[i].count : 0;
    } else {
        SIM_EACH (profile, result->profiles)
            found.count += count_in_profile(profile->sampled, expectation);
    }
    return found;
}
