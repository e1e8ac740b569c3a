/* Reads Chrome's .cpuprofile. */
#include "model/index.h"
#include "read/json.h"

#include <stdlib.h>
#include <string.h>

#define NONE SIZE_MAX

struct node {
    size_t parent, first_child, next; /* indexes, or NONE */
    uint32_t frame;                   /* its node in the profile; the root until it is reached */
    uint64_t hits;
};

struct reader {
    const struct report_document *document;
    struct report_profile *profile;
    const json_t *object, *list; /* the profile, and its nodes */
    struct report_index by_id;   /* gives one more than the index */
    struct node *nodes;
    double origin_us;
};

static bool is_natural(const json_t *value)
{
    double number = json_number_value(value);

    return json_is_number(value) && number >= 0 && number < 0x1p63 &&
           number == (double)(int64_t)number;
}

/* Gives 0 for anything else. */
static uint64_t natural(const json_t *value)
{
    return is_natural(value) ? (uint64_t)json_number_value(value) : 0;
}

/* A line or a column that counts from `first`, as one that counts from 1. */
static int32_t position(const json_t *value, uint64_t first)
{
    return is_natural(value) && natural(value) < INT32_MAX ? (int32_t)(natural(value) + 1 - first)
                                                           : 0;
}

/* ---- The tree ---- */

static const json_t *member(const struct reader *reader, size_t index, const char *key)
{
    return json_object_get(json_array_get(reader->list, index), key);
}

static bool refuse_member(const struct reader *reader, size_t index, const char *key,
                          const char *message)
{
    return report_refuse_value(reader->document, json_array_get(reader->list, index),
                               key ? member(reader, index, key) : NULL, message);
}

static struct prof_function function_of(const struct reader *reader, size_t index)
{
    const json_t *frame = member(reader, index, "callFrame");
    const char *name = json_string_value(json_object_get(frame, "functionName"));
    const char *bailout = json_string_value(member(reader, index, "deoptReason"));

    return (struct prof_function){.name = name && !*name ? "(anonymous)" : name,
                                  .script = json_string_value(json_object_get(frame, "url")),
                                  .line = position(json_object_get(frame, "lineNumber"), 0),
                                  .column = position(json_object_get(frame, "columnNumber"), 0),
                                  .bailout = bailout && *bailout ? bailout : NULL};
}

static bool index_node(struct reader *reader, size_t index)
{
    uint64_t id = natural(member(reader, index, "id"));

    if (!is_natural(member(reader, index, "id")))
        return refuse_member(reader, index, "id", "a node needs an 'id' that is a whole number");
    if (!function_of(reader, index).name)
        return refuse_member(reader, index, "callFrame",
                             "a node needs a 'callFrame' with a 'functionName' that is a string");

    struct report_entry *entry = report_index_at(&reader->by_id, &id, sizeof id);
    reader->profile->failed |= !entry;
    if (!entry || entry->value)
        return entry && refuse_member(reader, index, "id", "an earlier node has this id");
    entry->value = (uint32_t)index + 1;
    reader->nodes[index] = (struct node){NONE, NONE, NONE, REPORT_ROOT, 0};
    return true;
}

static bool find_node(const struct reader *reader, const json_t *holder, const json_t *value,
                      size_t *index)
{
    uint64_t id = is_natural(value) ? natural(value) : UINT64_MAX;
    const struct report_entry *entry = report_index_find(&reader->by_id, &id, sizeof id);

    *index = entry ? entry->value - 1 : NONE;
    return entry || report_refuse_value(reader->document, holder, value, "no node has this id");
}

static bool adopt(struct reader *reader, size_t parent, size_t child, const json_t *link)
{
    struct node *node = &reader->nodes[child];

    if (node->parent == parent)
        return true;
    if (child == 0 || node->parent != NONE)
        return report_refuse_value(
            reader->document, link, NULL,
            child == 0 ? "this makes a cycle: the first node is the root, and has no parent"
                       : "this gives a node a second parent, so the nodes are no tree");
    node->parent = parent;
    node->next = reader->nodes[parent].first_child;
    reader->nodes[parent].first_child = child;
    return true;
}

/* A trace gives `parent` in place of `children`. */
static bool link_node(struct reader *reader, size_t index)
{
    const json_t *children = member(reader, index, "children"),
                 *parent = member(reader, index, "parent");
    size_t other;

    if (children && !json_is_null(children) && !json_is_array(children))
        return refuse_member(reader, index, "children", "'children' must be a list of ids");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (!find_node(reader, children, json_array_get(children, i), &other) ||
            !adopt(reader, index, other, json_array_get(children, i)))
            return false;
    return !parent || json_is_null(parent) ||
           (find_node(reader, json_array_get(reader->list, index), parent, &other) &&
            adopt(reader, other, index, parent));
}

/* `next` links a node to its sibling at first, and here to the next node that waits its turn. */
static void add_frames(struct reader *reader)
{
    for (size_t waiting = 0; waiting != NONE;) {
        const struct node *node = &reader->nodes[waiting];

        waiting = node->next;
        for (size_t child = node->first_child, sibling; child != NONE; child = sibling) {
            struct prof_function function = function_of(reader, child);

            sibling = reader->nodes[child].next;
            reader->nodes[child].frame =
                report_profile_child(reader->profile, node->frame, &function, 0);
            reader->nodes[child].next = waiting;
            waiting = child;
        }
    }
}

static bool read_tree(struct reader *reader)
{
    size_t count = json_array_size(reader->list);

    for (size_t i = 0; i < count; i++)
        if (!index_node(reader, i))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!link_node(reader, i))
            return false;
    add_frames(reader);
    if (reader->profile->failed)
        return false;
    for (size_t i = 1; i < count; i++)
        if (reader->nodes[i].frame == REPORT_ROOT)
            return refuse_member(
                reader, i, NULL,
                "the root does not lead to this node: it is cut off, or in a cycle");
    return true;
}

/* ---- The hits ---- */

static bool read_hit_counts(const struct reader *reader)
{
    uint64_t total = 0;

    for (size_t i = 0; i < json_array_size(reader->list); i++) {
        const json_t *hits = member(reader, i, "hitCount");

        if (hits && !is_natural(hits))
            return refuse_member(reader, i, "hitCount", "'hitCount' must be a whole number");
        if (__builtin_add_overflow(total, natural(hits), &total))
            return refuse_member(reader, i, "hitCount", "the hits add up to more than 2^64 - 1");
        reader->nodes[i].hits = natural(hits);
    }
    return true;
}

static uint64_t time_ns(const struct reader *reader, double us)
{
    double ns = (us - reader->origin_us) * 1000;

    return ns > 0 && ns < 0x1p62 ? (uint64_t)ns : 0;
}

/* V8's hit counts leave some samples out, so they are the second choice. */
static bool read_samples(const struct reader *reader)
{
    const json_t *samples = json_object_get(reader->object, "samples");
    const json_t *deltas = json_object_get(reader->object, "timeDeltas");
    double now_us = json_number_value(json_object_get(reader->object, "startTime"));
    struct report_profile *profile = reader->profile;
    size_t index;

    profile->start_ns = time_ns(reader, now_us);
    profile->end_ns =
        time_ns(reader, json_number_value(json_object_get(reader->object, "endTime")));
    if (samples && !json_is_array(samples))
        return report_refuse_value(reader->document, reader->object, samples,
                                   "'samples' must be a list of ids");
    if (json_array_size(samples) == 0)
        return read_hit_counts(reader);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        if (!find_node(reader, samples, json_array_get(samples, i), &index))
            return false;
        reader->nodes[index].hits++;
        if (json_array_size(deltas) != json_array_size(samples))
            continue;

        now_us += json_number_value(json_array_get(deltas, i));
        struct report_sample sample = {time_ns(reader, now_us), .node = reader->nodes[index].frame};
        report_profile_list(profile, &sample);
        if (sample.time_ns > profile->end_ns)
            profile->end_ns = sample.time_ns;
    }
    return true;
}

/* The lines share out the hits that the node has, and add none. */
static void add_hits(const struct reader *reader, size_t index)
{
    const json_t *lines = member(reader, index, "positionTicks");
    const struct node *node = &reader->nodes[index];
    uint64_t left = node->hits;

    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *row = json_array_get(lines, i);
        uint64_t hits = natural(json_object_get(row, "ticks"));

        hits = hits < left ? hits : left;
        report_profile_hit(reader->profile, node->frame, position(json_object_get(row, "line"), 1),
                           hits);
        left -= hits;
    }
    report_profile_hit(reader->profile, node->frame, 0, left);
}

bool report_read_cpuprofile(const struct report_document *document, const json_t *object,
                            double origin_us, struct report_profile *profile)
{
    struct reader reader = {document, profile, object, json_object_get(object, "nodes"),
                            .origin_us = origin_us};
    size_t count = json_array_size(reader.list);

    if (count == 0)
        return report_refuse_value(document, object, reader.list,
                                   "a profile needs 'nodes', a list that begins with the root");
    reader.nodes = calloc(count, sizeof *reader.nodes);
    profile->failed |= !reader.nodes;

    bool ok = reader.nodes && read_tree(&reader) && read_samples(&reader);
    for (size_t i = 0; ok && i < count; i++)
        add_hits(&reader, i);
    free(reader.nodes);
    report_index_free(&reader.by_id);
    return ok;
}
