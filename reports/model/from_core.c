/* The only file that calls the core, so that a program with another profiler need not link it. */
#include "report/profile.h"

#include <stdlib.h>
#include <string.h>

struct report_profile *report_profile_of_core(const char *title, const char *isolate,
                                              const struct prof_profile *source)
{
    const struct prof_profile_info *info = prof_profile_info(source);
    uint32_t *ids = calloc(info->node_count, sizeof *ids);
    struct report_profile *profile = ids ? report_profile_create(title, isolate) : NULL;

    if (!profile) {
        free(ids);
        return NULL;
    }
    profile->interval_ns = info->interval_ns;
    profile->start_ns = info->start_ns;
    profile->end_ns = info->end_ns;
    profile->lost = info->lost_count;
    memcpy(profile->state_hits, info->state_hits, sizeof profile->state_hits);
    memcpy(profile->tag_hits, info->tag_hits, sizeof profile->tag_hits);
    for (uint32_t id = 0; id < info->node_count; id++) {
        struct prof_node node = {0};

        prof_profile_node(source, id, &node);
        if (id != REPORT_ROOT)
            ids[id] =
                report_profile_child(profile, ids[node.parent], node.function, node.call_line);
        report_profile_add(profile, ids[id], &node);
    }
    for (struct prof_cursor at = {0}; prof_profile_next_sample(source, &at);)
        report_profile_list(profile,
                            &(struct report_sample){at.time_ns, ids[at.node], at.state, at.tag});
    free(ids);
    return profile;
}
