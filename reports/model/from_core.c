/* The only file that calls the core, so that a program with another profiler need not link it. */
#include "model/storage.h"

#include <stdlib.h>

void report_profile_add_core(struct report_profile *profile, const struct prof_profile *source)
{
    const struct prof_profile_info *info = prof_profile_info(source);
    uint32_t *ids = calloc(info->node_count, sizeof *ids);

    if (!ids) {
        profile->failed = true;
        return;
    }
    report_merge_info(profile, info);
    for (uint32_t id = 0; id < info->node_count; id++) {
        struct prof_node node = {0};

        prof_profile_node(source, id, &node);
        report_merge_node(profile, ids, id, &node);
    }
    for (struct prof_cursor at = {0}; prof_profile_next_sample(source, &at);)
        report_profile_list(profile,
                            &(struct report_sample){at.time_ns, ids[at.node], at.state, at.tag});
    free(ids);
}
