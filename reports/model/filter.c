#include "report/filter.h"

#include "report/distance.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct choice {
    bool is_root, is_kept;
};

/* What becomes of a node's hits. */
struct fate {
    bool under_root;
    uint32_t leaf; /* the innermost node on its stack that is kept, or the root for none */
    uint32_t id;   /* in the new profile, likewise */
};

/* A name such as [unknown] or operator* is taken at its word before it is taken as a glob. */
static bool matches_text(const char *pattern, const char *text)
{
    return text && *text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

static bool matches(const struct prof_function *function, struct report_patterns patterns)
{
    char *shown = report_compared_name(function->name);
    bool found = false;

    for (size_t i = 0; !found && i < patterns.count; i++)
        found = matches_text(patterns.items[i], function->name) ||
                matches_text(patterns.items[i], shown) ||
                matches_text(patterns.items[i], function->script);
    free(shown);
    return found;
}

bool report_filter_finds(const struct report_profile *profile, const char *pattern)
{
    for (uint32_t id = 0; id < profile->function_count; id++)
        if (matches(&profile->functions[id], (struct report_patterns){&pattern, 1}))
            return true;
    return false;
}

static void add_nodes(struct report_profile *profile, const struct report_profile *source,
                      const struct choice *choices, bool leaves, struct fate *fates)
{
    for (uint32_t id = 1; id < source->node_count; id++) {
        struct prof_node node = report_profile_node(source, id);
        struct choice choice = choices[source->nodes[id].function];
        struct fate *fate = &fates[id];

        *fate = fates[node.parent];
        fate->under_root |= choice.is_root;
        if (fate->under_root && choice.is_kept) {
            /* Its call line and its being inlined speak of its own caller. */
            bool keeps_caller = !leaves && fate->leaf == node.parent;

            node.inlined &= keeps_caller;
            fate->id = report_profile_child(profile, leaves ? REPORT_ROOT : fate->id, node.function,
                                            keeps_caller ? node.call_line : 0);
            fate->leaf = id;
            report_profile_add(profile, fate->id, &node);
        } else if (fate->leaf != REPORT_ROOT) {
            report_profile_hit(profile, fate->id, 0, node.hits);
        }
    }
}

struct report_profile *report_filter(const struct report_profile *source,
                                     const struct report_filter *filter)
{
    struct report_profile *profile = report_profile_create(source->title, source->isolate);
    struct choice *choices = calloc(source->function_count, sizeof *choices);
    struct fate *fates = calloc(source->node_count, sizeof *fates);
    bool ok = profile && choices && fates;

    for (uint32_t id = 0; ok && id < source->function_count; id++) {
        const struct prof_function *function = &source->functions[id];

        choices[id] = (struct choice){!filter->roots.count || matches(function, filter->roots),
                                      (!filter->only.count || matches(function, filter->only)) &&
                                          !matches(function, filter->ignored)};
    }
    if (ok) {
        bool keeps_root = choices[0].is_root && choices[0].is_kept;

        profile->interval_ns = source->interval_ns;
        profile->start_ns = source->start_ns;
        profile->end_ns = source->end_ns;
        fates[REPORT_ROOT].under_root = choices[0].is_root;
        report_profile_hit(profile, REPORT_ROOT, 0,
                           keeps_root ? source->nodes[REPORT_ROOT].self : 0);
        add_nodes(profile, source, choices, filter->leaves, fates);
        for (struct report_cursor at = {0}; report_profile_next(source, &at);)
            if (at.sample.node == REPORT_ROOT ? keeps_root
                                              : fates[at.sample.node].leaf != REPORT_ROOT)
                report_profile_list(
                    profile,
                    &(struct report_sample){at.sample.time_ns, .node = fates[at.sample.node].id});
    }
    free(choices);
    free(fates);
    if (ok && !profile->failed)
        return profile;
    report_profile_free(profile);
    return NULL;
}
