/* Reads Chrome's .cpuprofile. A stack is its function names, and its weight is its samples. */
#include "cli/compare/weights.h"

#include "sim/map.h"
#include "sim/memory.h"

#include <jansson.h>
#include <string.h>

#define NONE SIZE_MAX

struct node {
    size_t parent, first_child, next_sibling; /* indexes, or NONE */
    uint32_t frame;
    bool reached;
};

struct reader {
    struct weights *weights;
    const struct sim_source *source;
    struct sim_text *errors;
    const json_t *list; /* of nodes */
    struct node *nodes;
    struct sim_map index_by_id; /* keyed by the id + 1 */
};

/* ---- Faults ----
 *
 * Jansson keeps no positions, so the text is gone through again to find the value at fault. */

/* Such as nodes[3].children[1]. It ends at a NULL key or an index of NONE. */
struct path {
    const char *list;
    size_t index;
    const char *key;
    size_t key_index;
};

static const char *skip_separators(const char *text)
{
    return text + strspn(text, " \t\r\n,:");
}

/* Moves past a value, and says whether it was the string `wanted`, which may be NULL. */
static bool skip_value(const char **text, const char *end, const char *wanted)
{
    json_error_t error;
    json_t *value =
        json_loadb(*text, (size_t)(end - *text), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    bool found = wanted && json_is_string(value) && strcmp(json_string_value(value), wanted) == 0;

    *text = value ? skip_separators(*text + error.position) : end;
    json_decref(value);
    return found;
}

/* Each of these returns where it began if there is no such value. */
static const char *find_member(const char *object, const char *end, const char *key)
{
    if (!key || *object != '{')
        return object;
    for (const char *at = skip_separators(object + 1); *at == '"'; skip_value(&at, end, NULL))
        if (skip_value(&at, end, key))
            return at;
    return object;
}

static const char *find_item(const char *array, const char *end, size_t index)
{
    if (index == NONE || *array != '[')
        return array;

    const char *at = skip_separators(array + 1);
    for (; index > 0; index--)
        skip_value(&at, end, NULL);
    return at;
}

static bool refuse(const struct reader *reader, struct path path, const char *message)
{
    const struct sim_source *source = reader->source;
    const char *end = source->text + source->size;
    const char *at = find_member(skip_separators(source->text), end, path.list);

    at = find_item(find_member(find_item(at, end, path.index), end, path.key), end, path.key_index);
    sim_source_error(reader->errors, source, sim_source_place(source, (size_t)(at - source->text)),
                     "%s", message);
    return false;
}

static struct path in_node(size_t index, const char *key)
{
    return (struct path){"nodes", index, key, NONE};
}

/* ---- The tree ---- */

static const json_t *member(const struct reader *reader, size_t index, const char *key)
{
    return json_object_get(json_array_get(reader->list, index), key);
}

static const json_t *name_of(const struct reader *reader, size_t index)
{
    return json_object_get(member(reader, index, "callFrame"), "functionName");
}

static bool is_natural(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool index_node(struct reader *reader, size_t index)
{
    const json_t *id = member(reader, index, "id");

    reader->nodes[index] = (struct node){NONE, NONE, NONE, REPORT_ROOT, false};
    if (!is_natural(id))
        return refuse(reader, in_node(index, "id"), "a node needs an 'id' that is a whole number");
    if (!json_is_string(name_of(reader, index)))
        return refuse(reader, in_node(index, "callFrame"),
                      "a node needs a 'callFrame' with a 'functionName' that is a string");

    uint64_t key = (uint64_t)json_integer_value(id) + 1;
    if (sim_map_find(&reader->index_by_id, key))
        return refuse(reader, in_node(index, "id"), "an earlier node has this id");
    *sim_map_at(&reader->index_by_id, key) = index;
    return true;
}

static bool find_node(const struct reader *reader, const json_t *id, struct path path,
                      size_t *index)
{
    const uint64_t *found =
        is_natural(id) ? sim_map_find(&reader->index_by_id, (uint64_t)json_integer_value(id) + 1)
                       : NULL;

    *index = found ? *found : NONE;
    return found || refuse(reader, path, "no node has this id");
}

static bool adopt(struct reader *reader, size_t parent, size_t child, struct path path)
{
    struct node *node = &reader->nodes[child];

    if (node->parent == parent)
        return true;
    if (child == 0 || node->parent != NONE)
        return refuse(reader, path,
                      child == 0
                          ? "this makes a cycle: the first node is the root, and has no parent"
                          : "this gives a node a second parent, so the nodes are no tree");
    node->parent = parent;
    node->next_sibling = reader->nodes[parent].first_child;
    reader->nodes[parent].first_child = child;
    return true;
}

/* Profiles that were cut out of a trace give `parent` in place of `children`. */
static bool link_node(struct reader *reader, size_t index)
{
    const json_t *children = member(reader, index, "children"),
                 *parent = member(reader, index, "parent");
    struct path path = in_node(index, "children");
    size_t other;

    if (children && !json_is_array(children))
        return refuse(reader, path, "'children' must be a list of ids");
    for (path.key_index = 0; path.key_index < json_array_size(children); path.key_index++)
        if (!find_node(reader, json_array_get(children, path.key_index), path, &other) ||
            !adopt(reader, index, other, path))
            return false;
    path = in_node(index, "parent");
    return !parent ||
           (find_node(reader, parent, path, &other) && adopt(reader, other, index, path));
}

static void add_frames(struct reader *reader)
{
    SIM_ARRAY(size_t) pending = {0};

    *SIM_PUSH(pending) = 0;
    while (pending.count > 0) {
        struct node *node = &reader->nodes[pending.items[--pending.count]];

        node->reached = true;
        for (size_t child = node->first_child; child != NONE;
             child = reader->nodes[child].next_sibling) {
            const json_t *name = name_of(reader, child);

            reader->nodes[child].frame = weights_frame(
                reader->weights, node->frame, json_string_value(name), json_string_length(name));
            *SIM_PUSH(pending) = child;
        }
    }
    free(pending.items);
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
    for (size_t i = 0; i < count; i++)
        if (!reader->nodes[i].reached)
            return refuse(reader, in_node(i, NULL),
                          "the root does not lead to this node: it is cut off, or in a cycle");
    return true;
}

/* ---- The weights ---- */

static bool read_hit_counts(const struct reader *reader)
{
    for (size_t i = 0; i < json_array_size(reader->list); i++) {
        const json_t *hits = member(reader, i, "hitCount");

        if (hits && !is_natural(hits))
            return refuse(reader, in_node(i, "hitCount"), "'hitCount' must be a whole number");
        if (!weights_add(reader->weights, reader->nodes[i].frame,
                         (uint64_t)json_integer_value(hits)))
            return refuse(reader, in_node(i, "hitCount"), "the hits add up to more than 2^64 - 1");
    }
    return true;
}

/* V8's hit counts leave some samples out, so they are the second choice. */
static bool read_samples(const struct reader *reader, const json_t *samples)
{
    struct path path = {"samples", NONE, NULL, NONE};
    size_t index;

    if (samples && !json_is_array(samples))
        return refuse(reader, path, "'samples' must be a list of ids");
    if (json_array_size(samples) == 0)
        return read_hit_counts(reader);
    for (path.index = 0; path.index < json_array_size(samples); path.index++) {
        if (!find_node(reader, json_array_get(samples, path.index), path, &index))
            return false;
        weights_add(reader->weights, reader->nodes[index].frame, 1);
    }
    return true;
}

bool weights_read_cpuprofile(struct weights *weights, const struct sim_source *source,
                             struct sim_text *errors)
{
    json_error_t error;
    json_t *root = json_loadb(source->text, source->size, JSON_REJECT_DUPLICATES, &error);
    struct reader reader = {weights, source, errors, .list = json_object_get(root, "nodes")};
    bool sound = false;

    if (!root) {
        sim_source_error(
            errors, source,
            sim_source_place(source, error.position > 0 ? (size_t)error.position - 1 : 0),
            "cannot read this as JSON: %s", error.text);
    } else if (!reader.list && json_object_get(root, "version") &&
               json_object_get(root, "profiles")) {
        refuse(&reader, in_node(NONE, NULL),
               "this is profsim's own --format json, which compare does not read; write --format "
               "folded");
    } else if (json_array_size(reader.list) == 0) {
        refuse(&reader, in_node(NONE, NULL),
               "a .cpuprofile needs 'nodes', a list that begins with the root");
    } else {
        reader.nodes = sim_alloc(json_array_size(reader.list), sizeof *reader.nodes);
        sound = read_tree(&reader) && read_samples(&reader, json_object_get(root, "samples"));
    }
    free(reader.nodes);
    sim_map_free(&reader.index_by_id);
    json_decref(root);
    return sound;
}
