#include "model/merge.h"

#include "model/storage.h"

static void merge_interval(struct report_profile *profile, uint64_t interval_ns)
{
    if (!interval_ns)
        return;
    if (profile->interval_ns && profile->interval_ns != interval_ns)
        profile->storage->mixed_intervals = true;
    profile->interval_ns = profile->storage->mixed_intervals ? 0 : interval_ns;
}

static void merge_span(struct report_profile *profile, uint64_t start_ns, uint64_t end_ns)
{
    bool has_span = profile->storage->has_span || profile->end_ns;

    if (!has_span || start_ns < profile->start_ns)
        profile->start_ns = start_ns;
    if (end_ns > profile->end_ns)
        profile->end_ns = end_ns;
    profile->storage->has_span = true;
}

void report_merge_info(struct report_profile *profile, const struct prof_profile_info *info)
{
    merge_interval(profile, info->interval_ns);
    merge_span(profile, info->start_ns, info->end_ns);
    for (size_t i = 0; i < sizeof profile->state_hits / sizeof(uint64_t); i++)
        profile->state_hits[i] += info->state_hits[i];
    for (size_t i = 0; i < sizeof profile->tag_hits / sizeof(uint64_t); i++)
        profile->tag_hits[i] += info->tag_hits[i];
}

void report_merge_node(struct report_profile *profile, uint32_t *ids, uint32_t id,
                       const struct prof_node *node)
{
    if (id != REPORT_ROOT)
        ids[id] = report_profile_child(profile, ids[node->parent], node->function, node->call_line);
    report_profile_add(profile, ids[id], node);
}
