/* Reads Chrome's .cpuprofile. A function is its name alone. */
#include "model/index.h"
#include "report/read.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define NONE SIZE_MAX

struct node {
    size_t parent, first_child, next; /* indexes, or NONE */
    uint32_t frame;                   /* its node in the profile; the root until it is reached */
};

struct reader {
    struct report_input *input;
    struct report_profile *profile;
    const json_t *list;        /* of nodes */
    struct report_index by_id; /* gives one more than the index */
    struct node *nodes;
};

/* ---- Input errors ----
 *
 * Jansson keeps no positions, so the text is gone through again to find the wrong value. */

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
    const char *end = reader->input->text + reader->input->size;
    const char *at = find_member(skip_separators(reader->input->text), end, path.list);

    at = find_item(find_member(find_item(at, end, path.index), end, path.key), end, path.key_index);
    return report_refuse(reader->input, at, "%s", message);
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

static const char *name_of(const struct reader *reader, size_t index)
{
    return json_string_value(json_object_get(member(reader, index, "callFrame"), "functionName"));
}

static bool is_natural(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool index_node(struct reader *reader, size_t index)
{
    json_int_t id = json_integer_value(member(reader, index, "id"));

    if (!is_natural(member(reader, index, "id")))
        return refuse(reader, in_node(index, "id"), "a node needs an 'id' that is a whole number");
    if (!name_of(reader, index))
        return refuse(reader, in_node(index, "callFrame"),
                      "a node needs a 'callFrame' with a 'functionName' that is a string");

    struct report_entry *entry = report_index_at(&reader->by_id, &id, sizeof id);
    reader->profile->failed |= !entry;
    if (!entry || entry->value)
        return entry && refuse(reader, in_node(index, "id"), "an earlier node has this id");
    entry->value = (uint32_t)index + 1;
    reader->nodes[index] = (struct node){NONE, NONE, NONE, REPORT_ROOT};
    return true;
}

static bool find_node(const struct reader *reader, const json_t *value, struct path path,
                      size_t *index)
{
    json_int_t id = is_natural(value) ? json_integer_value(value) : -1;
    const struct report_entry *entry = report_index_find(&reader->by_id, &id, sizeof id);

    *index = entry ? entry->value - 1 : NONE;
    return entry || refuse(reader, path, "no node has this id");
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
    node->next = reader->nodes[parent].first_child;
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

/* `next` links a node to its sibling at first, and here to the next node that waits its turn. */
static void add_frames(struct reader *reader)
{
    for (size_t waiting = 0; waiting != NONE;) {
        const struct node *node = &reader->nodes[waiting];

        waiting = node->next;
        for (size_t child = node->first_child, sibling; child != NONE; child = sibling) {
            struct prof_function function = {.name = name_of(reader, child)};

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
    for (size_t i = 1; i < count; i++)
        if (reader->nodes[i].frame == REPORT_ROOT)
            return refuse(reader, in_node(i, NULL),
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
            return refuse(reader, in_node(i, "hitCount"), "'hitCount' must be a whole number");
        if (__builtin_add_overflow(total, json_integer_value(hits), &total))
            return refuse(reader, in_node(i, "hitCount"), "the hits add up to more than 2^64 - 1");
        report_profile_hit(reader->profile, reader->nodes[i].frame, 0,
                           (uint64_t)json_integer_value(hits));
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
        report_profile_hit(reader->profile, reader->nodes[index].frame, 0, 1);
    }
    return true;
}

static bool read_root(struct reader *reader, const json_t *root)
{
    if (!reader->list && json_object_get(root, "version") && json_object_get(root, "profiles"))
        return refuse(reader, in_node(NONE, NULL),
                      "this is profsim's own --format json, which compare does not read; write "
                      "--format folded");
    if (json_array_size(reader->list) == 0)
        return refuse(reader, in_node(NONE, NULL),
                      "a .cpuprofile needs 'nodes', a list that begins with the root");
    reader->nodes = calloc(json_array_size(reader->list), sizeof *reader->nodes);
    reader->profile->failed |= !reader->nodes;
    return reader->nodes && read_tree(reader) &&
           read_samples(reader, json_object_get(root, "samples"));
}

static bool read_cpuprofile(struct report_input *input, struct report_profile *profile)
{
    json_error_t error;
    json_t *root = json_loadb(input->text, input->size, JSON_REJECT_DUPLICATES, &error);
    struct reader reader = {input, profile, .list = json_object_get(root, "nodes")};

    if (!root)
        return report_refuse(input, input->text + (error.position > 0 ? error.position - 1 : 0),
                             "cannot read this as JSON: %s", error.text);

    bool ok = read_root(&reader, root);
    free(reader.nodes);
    report_index_free(&reader.by_id);
    json_decref(root);
    return ok;
}

/* A brace is not enough, since PHP's folded stacks begin with {main}. */
static bool begins_as_json(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text == '{' && text[1 + strspn(text + 1, " \t\r\n")] == '"';
}

const struct report_reader report_cpuprofile_reader = {
    {".cpuprofile"}, begins_as_json, read_cpuprofile};
