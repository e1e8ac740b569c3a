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

static void add_deopt(struct report_profile *profile, uint32_t id, struct prof_deopt deopt)
{
    struct report_node *node = &profile->nodes[id];

    deopt.reason = report_intern_text(profile, deopt.reason);
    deopt.frames = report_intern(profile, deopt.frames, deopt.depth * sizeof *deopt.frames);

    struct prof_deopt *kept = REPORT_ITEM(profile, node->deopts, node->deopt_count, REPORT_DEOPTS,
                                          id, (intptr_t)deopt.reason, (intptr_t)deopt.frames);
    if (kept) {
        deopt.count += kept->count;
        *kept = deopt;
    }
}

static void add_allocations(struct report_profile *profile, uint32_t id,
                            const struct prof_allocations *given)
{
    struct report_node *node = &profile->nodes[id];
    const char *class_name = report_intern_text(profile, given->class_name);
    struct prof_allocations *kept = REPORT_ITEM(profile, node->allocations, node->allocation_count,
                                                REPORT_ALLOCATIONS, id, (intptr_t)class_name);

    if (kept) {
        kept->class_name = class_name;
        kept->count += given->count;
        kept->bytes += given->bytes;
    }
}

void report_profile_tag(struct report_profile *profile, uint32_t node,
                        const struct prof_tag_hits *tagged)
{
    if (!tagged->tag)
        return;

    struct report_node *owner = &profile->nodes[node];
    struct prof_tag_hits *kept = REPORT_ITEM(profile, owner->tags, owner->tag_count, REPORT_TAGS,
                                             node, tagged->line, tagged->tag);
    if (kept) {
        kept->line = tagged->line;
        kept->tag = tagged->tag;
        kept->hits += tagged->hits;
    }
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
    for (uint32_t i = 0; i < counts->deopt_count; i++)
        add_deopt(profile, node, counts->deopts[i]);
    for (uint32_t i = 0; i < counts->allocation_count; i++)
        add_allocations(profile, node, &counts->allocations[i]);
}
