#include "suite/measure.h"

#include "report/write.h"
#include "views/titles.h"

#include <string.h>

void gauge_init(struct gauge *gauge, const struct run_result *result)
{
    *gauge = (struct gauge){.result = result, .titles = titles_of(&result->profiles)};
}

void gauge_free(struct gauge *gauge)
{
    if (gauge->sum.sampled)
        titles_free_sum(&gauge->sum);
    sim_names_free(&gauge->titles);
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

static bool begins_with_title(const struct gauge *gauge, const struct sim_expectation *claim)
{
    if (claim->profile || gauge->titles.count < 2)
        return false;
    SIM_EACH (title, gauge->titles)
        if (skip_frame(claim->stack, *title))
            return true;
    return false;
}

static const struct report_profile *sum_for(struct gauge *gauge,
                                            const struct sim_expectation *claim)
{
    bool under_titles = begins_with_title(gauge, claim);

    if (gauge->sum.sampled) {
        if (same_text(gauge->sum_title, claim->profile) && gauge->sum_under_titles == under_titles)
            return gauge->sum.sampled;
        titles_free_sum(&gauge->sum);
    }
    gauge->sum = titles_sum(&gauge->result->profiles, claim->profile, under_titles);
    gauge->sum_title = claim->profile;
    gauge->sum_under_titles = under_titles;
    return gauge->sum.sampled;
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
                             const struct sim_expectation *claim)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < node->deopt_count; i++) {
        char *frames = claim->frames ? report_deopt_frames(profile, &node->deopts[i]) : NULL;

        if ((!claim->name || same_text(claim->name, node->deopts[i].reason)) &&
            same_text(claim->frames, frames))
            count += node->deopts[i].count;
        free(frames);
    }
    return count;
}

static uint64_t count_at_node(const struct report_profile *profile, const struct report_node *node,
                              const struct sim_expectation *claim)
{
    switch (claim->subject) {
    case SIM_EXPECT_NODES:
        return 1;
    case SIM_EXPECT_REQUESTS:
        return node->requests;
    case SIM_EXPECT_ALLOCATIONS:
        return count_allocations(node, claim->name);
    case SIM_EXPECT_DEOPTS:
        return count_deopts(profile, node, claim);
    case SIM_EXPECT_BAILOUT:
        return same_text(profile->functions[node->function].bailout, claim->name);
    default:
        return claim->line ? count_line_hits(node, claim->line) : node->self;
    }
}

/* Goes by nodes and not by printed stacks, since a claim may count them or pick a call's line. */
static struct measurement measure_stack(const struct report_profile *profile,
                                        const struct sim_expectation *claim)
{
    struct match {
        const char *rest; /* the frames left to match below this node, or NULL */
        bool inside;      /* it is a node that the claim means, or lies below one */
    } *matches = sim_alloc(profile->node_count, sizeof *matches);
    struct measurement found = {.stack_missing = true};

    matches[REPORT_ROOT].rest = claim->stack;
    for (uint32_t id = REPORT_ROOT + 1; id < profile->node_count; id++) {
        const struct report_node *node = &profile->nodes[id];
        const struct match *parent = &matches[node->parent];
        const char *name = profile->functions[node->function].name;
        const char *end = parent->rest ? skip_frame(parent->rest, name) : NULL;
        bool spelt = end && !*end;
        bool meant = spelt && (!claim->call_line || claim->call_line == node->call_line);

        matches[id] = (struct match){end && *end ? end + 1 : NULL, meant || parent->inside};
        found.stack_missing &= !spelt;
        if (claim->subject == SIM_EXPECT_TOTAL ? matches[id].inside : meant)
            found.count += count_at_node(profile, node, claim);
    }
    if (claim->subject == SIM_EXPECT_BAILOUT)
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
                                 const struct sim_expectation *claim)
{
    if (claim->profile && !same_text(claim->profile, profile->title))
        return 0;
    if (claim->subject == SIM_EXPECT_SAMPLES)
        return profile->listed_count;
    if (claim->subject == SIM_EXPECT_TAG)
        return count_named(claim->name, profile->tag_names, profile->tag_name_count,
                           profile->tag_hits);
    return count_named(claim->name, profile->state_names, profile->state_name_count,
                       profile->state_hits);
}

struct measurement gauge_measure(struct gauge *gauge, const struct sim_expectation *claim)
{
    const struct run_result *result = gauge->result;
    struct measurement found = {0};

    switch (claim->subject) {
    case SIM_EXPECT_SELF:
    case SIM_EXPECT_TOTAL:
    case SIM_EXPECT_NODES:
    case SIM_EXPECT_REQUESTS:
    case SIM_EXPECT_ALLOCATIONS:
    case SIM_EXPECT_DEOPTS:
    case SIM_EXPECT_BAILOUT:
        return measure_stack(sum_for(gauge, claim), claim);
    case SIM_EXPECT_SAMPLES:
    case SIM_EXPECT_TAG:
    case SIM_EXPECT_STATE:
        SIM_EACH (profile, result->profiles)
            found.count += count_in_profile(profile->sampled, claim);
        break;
    case SIM_EXPECT_COUNTER:
        SIM_EACH (counter, result->counters)
            found.count += same_text(claim->name, counter->name) ? counter->count : 0;
        break;
    case SIM_EXPECT_VERDICT:
        found.count = count_named(claim->name, verdict_names, VERDICT_COUNT, result->verdicts);
        break;
    case SIM_EXPECT_CHECK:
        for (size_t i = 0; i < CHECK_COUNT; i++)
            found.count += same_text(claim->name, check_names[i]) ? result->violations[i].count : 0;
        break;
    case SIM_EXPECT_SHARE:
    case SIM_EXPECT_BIAS:
    case SIM_EXPECT_SPREAD:
        break; /* No one run has these. */
    }
    return found;
}
