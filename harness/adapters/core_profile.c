#include "adapters/core_profile.h"

#include <string.h>

#define COUNT(what, how_many, ...) \
    profsim_report_count(          \
        isolate,                   \
        &(struct profsim_count){.kind = PROFSIM_COUNT_##what, .count = (how_many), __VA_ARGS__})

static void report_counts(struct profsim_isolate *isolate, uint32_t id,
                          const struct prof_node *node)
{
    for (uint32_t i = 0; i < node->line_count; i++)
        COUNT(LINE, node->lines[i].hits, .node = id, .line = node->lines[i].line);
    for (uint32_t i = 0; i < node->tag_count; i++)
        COUNT(TAGGED_LINE, node->tags[i].hits, .node = id, .line = node->tags[i].line,
              .label = node->tags[i].tag);
    for (uint32_t i = 0; i < node->allocation_count; i++)
        COUNT(ALLOCATIONS, node->allocations[i].count, .node = id,
              .name = node->allocations[i].class_name, .bytes = node->allocations[i].bytes);
    for (uint32_t i = 0; i < node->deopt_count; i++)
        COUNT(DEOPTS, node->deopts[i].count, .node = id, .name = node->deopts[i].reason,
              .frames = (const struct sim_position *)node->deopts[i].frames,
              .depth = node->deopts[i].depth);
    if (node->requests)
        COUNT(REQUESTS, node->requests, .node = id);
}

/* Returns its hits. */
static uint64_t report_node(struct profsim_isolate *isolate, uint32_t id, struct prof_node node)
{
    struct profsim_node reported = {.parent = node.parent,
                                    .call_line = node.call_line,
                                    .inlined = node.inlined,
                                    .hits = node.hits};

    memcpy(&reported.function, node.function, sizeof reported.function);
    if (id > 0)
        profsim_report_node(isolate, &reported);
    report_counts(isolate, id, &node);
    return id > 0 ? node.hits : 0;
}

bool core_hand_over(struct profsim_isolate *isolate, const struct prof_profile *profile,
                    const char *title)
{
    const struct prof_profile_info *info = prof_profile_info(profile);
    const uint64_t *state_hits = info->state_hits, *tag_hits = info->tag_hits;
    uint64_t hits = 0, listed = 0;
    uint32_t nodes = 0;

    profsim_report_profile(isolate, &(struct profsim_profile){.start_ns = info->start_ns,
                                                              .end_ns = info->end_ns,
                                                              .interval_ns = info->interval_ns,
                                                              .lost = info->lost_count});
    for (struct prof_node node; prof_profile_node(profile, nodes, &node), node.function; nodes++)
        hits += report_node(isolate, nodes, node);
    for (unsigned label = 0; label <= UINT8_MAX; label++) {
        if (label < 64 && state_hits[label])
            COUNT(STATE, state_hits[label], .label = (uint8_t)label);
        if (tag_hits[label])
            COUNT(TAG, tag_hits[label], .label = (uint8_t)label);
    }
    for (struct prof_cursor at = {0}; prof_profile_next_sample(profile, &at); listed++)
        profsim_report_listed(
            isolate, &(struct profsim_listed){at.time_ns, at.node, at.state, .tag = at.tag});
    return nodes == info->node_count && hits == info->hit_count && listed == info->listed_count &&
           info->cpu_time == isolate->settings->cpu_time && strcmp(info->title, title) == 0;
}
