/* What a node counts: hits, lines, tags, deopts and allocations. */
#include "model/storage.h"

#include <string.h>

/* Returns where the line stands, or would. */
static uint32_t find_line(const struct report_node *node, int32_t line)
{
    uint32_t low = 0, high = node->line_count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (node->lines[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_line(struct report_profile *profile, struct report_node *node, int32_t line,
                     uint64_t hits)
{
    if (!line || !hits)
        return;

    uint32_t at = find_line(node, line);
    if (at == node->line_count || node->lines[at].line != line) {
        if (!report_make_room(profile, &node->lines, node->line_count, sizeof *node->lines))
            return;
        memmove(&node->lines[at + 1], &node->lines[at],
                (node->line_count++ - at) * sizeof *node->lines);
        node->lines[at] = (struct prof_line_hits){.line = line};
    }
    node->lines[at].hits += hits;
}

static void add_deopt(struct report_profile *profile, uint32_t id, const struct prof_deopt *deopt)
{
    struct report_node *node = &profile->nodes[id];
    const char *reason = report_or_empty(deopt->reason);
    size_t size = deopt->depth * sizeof *deopt->frames;
    struct report_probe probe = {
        .hash = report_hash_bytes(report_hash_text(id, reason), (const char *)deopt->frames, size)};

    while (report_index_next(&profile->storage->deopts, &probe)) {
        if (probe.value >> 32 != id)
            continue;

        struct prof_deopt *kept = &node->deopts[(uint32_t)probe.value];
        if (kept->depth == deopt->depth && strcmp(kept->reason, reason) == 0 &&
            (!size || memcmp(kept->frames, deopt->frames, size) == 0)) {
            kept->count += deopt->count;
            return;
        }
    }
    if (!report_make_room(profile, &node->deopts, node->deopt_count, sizeof *deopt))
        return;
    report_remember(profile, &profile->storage->deopts, probe.hash,
                    report_pair(id, node->deopt_count));
    node->deopts[node->deopt_count++] = (struct prof_deopt){
        .reason = report_copy_text(profile, reason),
        .frames = report_copy(profile, deopt->frames, size),
        .depth = deopt->depth,
        .count = deopt->count,
    };
}

static void add_allocations(struct report_profile *profile, uint32_t id,
                            const struct prof_allocations *given)
{
    struct report_node *node = &profile->nodes[id];
    const char *class_name = report_or_empty(given->class_name);
    struct report_probe probe = {.hash = report_hash_text(id, class_name)};

    while (report_index_next(&profile->storage->allocations, &probe)) {
        if (probe.value >> 32 != id)
            continue;

        struct prof_allocations *kept = &node->allocations[(uint32_t)probe.value];
        if (strcmp(kept->class_name, class_name) == 0) {
            kept->count += given->count;
            kept->bytes += given->bytes;
            return;
        }
    }
    if (!report_make_room(profile, &node->allocations, node->allocation_count, sizeof *given))
        return;
    report_remember(profile, &profile->storage->allocations, probe.hash,
                    report_pair(id, node->allocation_count));
    node->allocations[node->allocation_count++] = (struct prof_allocations){
        .class_name = report_copy_text(profile, class_name),
        .count = given->count,
        .bytes = given->bytes,
    };
}

void report_profile_tag(struct report_profile *profile, uint32_t node,
                        const struct prof_tag_hits *tagged)
{
    struct report_node *owner = &profile->nodes[node];
    struct report_probe probe = {
        .hash = report_hash_number(report_pair(node, (uint32_t)tagged->line), tagged->tag)};

    if (!tagged->tag)
        return;
    while (report_index_next(&profile->storage->tags, &probe)) {
        if (probe.value >> 32 != node)
            continue;

        struct prof_tag_hits *kept = &owner->tags[(uint32_t)probe.value];
        if (kept->line == tagged->line && kept->tag == tagged->tag) {
            kept->hits += tagged->hits;
            return;
        }
    }
    if (!report_make_room(profile, &owner->tags, owner->tag_count, sizeof *tagged))
        return;
    report_remember(profile, &profile->storage->tags, probe.hash,
                    report_pair(node, owner->tag_count));
    owner->tags[owner->tag_count++] = *tagged;
}

void report_profile_hit(struct report_profile *profile, uint32_t node, int32_t line, uint64_t count)
{
    profile->nodes[node].self += count;
    add_line(profile, &profile->nodes[node], line, count);
}

bool report_profile_hits(const struct report_profile *profile, uint64_t *hits)
{
    *hits = 0;
    for (uint32_t id = 0; id < profile->node_count; id++)
        if (__builtin_add_overflow(*hits, profile->nodes[id].self, hits))
            return false;
    return true;
}

void report_profile_add(struct report_profile *profile, uint32_t node,
                        const struct prof_node *counts)
{
    struct report_node *kept = &profile->nodes[node];

    kept->self += counts->hits;
    kept->requests += counts->requests;
    kept->inlined |= counts->inlined;
    for (uint32_t i = 0; i < counts->line_count; i++)
        add_line(profile, kept, counts->lines[i].line, counts->lines[i].hits);
    for (uint32_t i = 0; i < counts->tag_count; i++)
        report_profile_tag(profile, node, &counts->tags[i]);
    /* A failure may leave an entry without its strings, which must not be compared. */
    for (uint32_t i = 0; i < counts->deopt_count && !profile->failed; i++)
        add_deopt(profile, node, &counts->deopts[i]);
    for (uint32_t i = 0; i < counts->allocation_count && !profile->failed; i++)
        add_allocations(profile, node, &counts->allocations[i]);
}
