#include "suite/measure.h"

#include "report/write.h"
#include "views/titles.h"

#include <inttypes.h>
#include <string.h>

/* A path is a stack as folded output spells it, which several nodes may share. */
struct indexed_sum {
    struct run_profile sum;
    struct sim_names
        paths;       /* each as the number of its caller's path, a space and its last frame */
    uint32_t *first; /* of each path's nodes */
    struct indexed_node {
        uint32_t path, next; /* with the same path, or 0 */
        uint64_t total;
    } * nodes;
};

static void add_spelt(struct sim_text *out, const char *name)
{
    for (; *name; name++) {
        name += name[0] == '\r' && name[1] == '\n';
        sim_text_append(out, *name == ';' ? ":" : *name == '\n' || *name == '\r' ? " " : name, 1);
    }
}

static size_t keep_name(struct measurer *measurer, struct sim_names *names, struct sim_text *text)
{
    size_t number = sim_names_add(names, sim_arena_string(&measurer->arena, sim_text_string(text)));

    sim_text_clear(text);
    return number;
}

void measurer_init(struct measurer *measurer, const struct run_result *result)
{
    SIM_AUTO struct sim_text text = {0};

    *measurer = (struct measurer){.result = result, .titles = titles_of(&result->profiles)};
    measurer->by_title = titles_group(&result->profiles, &measurer->titles);
    measurer->sums = sim_alloc(measurer->titles.count + 2, sizeof *measurer->sums);
    SIM_EACH (title, measurer->titles) {
        add_spelt(&text, *title);
        keep_name(measurer, &measurer->spelt_titles, &text);
    }
}

void measurer_free(struct measurer *measurer)
{
    for (size_t i = 0; i < measurer->titles.count + 2; i++) {
        titles_free_sum(&measurer->sums[i].sum);
        sim_names_free(&measurer->sums[i].paths);
        free(measurer->sums[i].first);
        free(measurer->sums[i].nodes);
    }
    free(measurer->sums);
    titles_free_groups(measurer->by_title, &measurer->titles);
    sim_names_free(&measurer->titles);
    sim_names_free(&measurer->spelt_titles);
    sim_arena_free(&measurer->arena);
}

/* Those that the expectation is about. */
static const run_profile_list *profiles_for(const struct measurer *measurer,
                                            const struct sim_expectation *expectation)
{
    static const run_profile_list none;

    if (!expectation->profile)
        return &measurer->result->profiles;

    size_t index = sim_names_find(&measurer->titles, expectation->profile);
    return index == SIM_NO_NAME ? &none : &measurer->by_title[index];
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* ---- Stacks ---- */

static void index_sum(struct measurer *measurer, struct indexed_sum *indexed)
{
    const struct report_profile *profile = indexed->sum.sampled;
    struct indexed_node *nodes = indexed->nodes = sim_alloc(profile->node_count, sizeof *nodes);
    SIM_AUTO struct sim_text key = {0};

    indexed->first = sim_alloc(profile->node_count, sizeof *indexed->first);
    sim_names_add(&indexed->paths, ""); /* the root's */
    for (uint32_t id = REPORT_ROOT + 1; id < profile->node_count; id++) {
        const struct report_node *node = &profile->nodes[id];

        sim_text_printf(&key, "%" PRIu32 " ", nodes[node->parent].path);
        add_spelt(&key, profile->functions[node->function].name);
        nodes[id].path = (uint32_t)keep_name(measurer, &indexed->paths, &key);
        nodes[id].next = indexed->first[nodes[id].path];
        indexed->first[nodes[id].path] = id;
    }
    for (uint32_t id = profile->node_count - 1; id > REPORT_ROOT; id--) {
        nodes[id].total += profile->nodes[id].self;
        nodes[profile->nodes[id].parent].total += nodes[id].total;
    }
}

static bool begins_with_title(const struct measurer *measurer, const char *stack)
{
    SIM_AUTO struct sim_text frame = {0};

    sim_text_append(&frame, stack, strcspn(stack, ";"));
    return measurer->titles.count > 1 &&
           sim_names_find(&measurer->spelt_titles, sim_text_string(&frame)) != SIM_NO_NAME;
}

/* Returns NULL if no profile has the expectation's title. */
static const struct indexed_sum *sum_for(struct measurer *measurer,
                                         const struct sim_expectation *expectation)
{
    bool under_titles = !expectation->profile && begins_with_title(measurer, expectation->stack);
    size_t index = expectation->profile ? sim_names_find(&measurer->titles, expectation->profile)
                                        : measurer->titles.count + under_titles;

    if (index == SIM_NO_NAME)
        return NULL;

    struct indexed_sum *indexed = &measurer->sums[index];
    if (!indexed->nodes) {
        indexed->sum =
            titles_sum(profiles_for(measurer, expectation), expectation->profile, under_titles);
        index_sum(measurer, indexed);
    }
    return indexed;
}

/* Returns 0 if there is none. */
static uint32_t first_node(const struct indexed_sum *indexed, const char *stack)
{
    SIM_AUTO struct sim_text key = {0};

    for (size_t path = 0;; stack++) {
        size_t length = strcspn(stack, ";");

        sim_text_clear(&key);
        sim_text_printf(&key, "%zu %.*s", path, (int)length, stack);
        path = sim_names_find(&indexed->paths, key.items);
        stack += length;
        if (path == SIM_NO_NAME || !*stack)
            return path == SIM_NO_NAME ? 0 : indexed->first[path];
    }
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
static struct measurement measure_stack(const struct indexed_sum *indexed,
                                        const struct sim_expectation *expectation)
{
    if (strcmp(expectation->stack, REPORT_LOST) == 0 &&
        (expectation->subject == SIM_EXPECT_SELF || expectation->subject == SIM_EXPECT_TOTAL))
        return (struct measurement){.count = indexed ? indexed->sum.sampled->lost : 0};

    uint32_t id = indexed ? first_node(indexed, expectation->stack) : 0;
    struct measurement found = {.stack_missing = id == 0};

    for (; id; id = indexed->nodes[id].next) {
        const struct report_node *node = &indexed->sum.sampled->nodes[id];

        if (expectation->call_line && expectation->call_line != node->call_line)
            continue;
        found.count += expectation->subject == SIM_EXPECT_TOTAL
                           ? indexed->nodes[id].total
                           : count_at_node(indexed->sum.sampled, node, expectation);
    }
    if (expectation->subject == SIM_EXPECT_BAILOUT)
        found.count = found.count > 0;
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
        SIM_EACH (profile, *profiles_for(measurer, expectation))
            found.count += count_in_profile(profile->sampled, expectation);
    }
    return found;
}
