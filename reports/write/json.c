/* A profile as JSON. Nodes form a flat array, since many parsers give up on deep nesting.
 *
 * Jansson's packing and `_new` calls take over the values that they are given, and fail if one is
 * NULL, so a failure anywhere reaches the top with nothing left over. */
#include "model/tree.h"
#include "write/escape.h"
#include "write/labels.h"

#include <jansson.h>
#include <stdlib.h>

json_t *report_json_string(const char *text)
{
    char *valid = report_valid_utf8(text);
    json_t *string = valid ? json_string(valid) : NULL;

    free(valid);
    return string;
}

static json_t *string_or_null(const char *text)
{
    return text ? report_json_string(text) : json_null();
}

static json_int_t number(uint64_t value)
{
    return value > INT64_MAX ? INT64_MAX : (json_int_t)value;
}

/* Returns the array, or frees it and returns NULL. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* The same, for adding the members of one object to another. */
static json_t *extend(json_t *object, json_t *members)
{
    int error = json_object_update(object, members);

    json_decref(members);
    if (!error)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *lines_json(const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->line_count; i++)
        array = append(array, json_pack("{si sI}", "line", node->lines[i].line, "hits",
                                        number(node->lines[i].hits)));
    return array;
}

static json_t *frames_json(const struct report_profile *profile, const struct prof_deopt *deopt)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < deopt->depth; i++) {
        const char *script = report_profile_script(profile, deopt->frames[i].script_id);

        array =
            append(array, json_pack("{so si}", "script", report_json_string(script ? script : ""),
                                    "position", deopt->frames[i].position));
    }
    return array;
}

static json_t *deopts_json(const struct report_profile *profile, const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->deopt_count; i++) {
        const struct prof_deopt *deopt = &node->deopts[i];

        array = append(array, json_pack("{so so sI}", "reason", report_json_string(deopt->reason),
                                        "frames", frames_json(profile, deopt), "count",
                                        number(deopt->count)));
    }
    return array;
}

static json_t *allocations_json(const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->allocation_count; i++) {
        const struct prof_allocations *made = &node->allocations[i];

        array =
            append(array, json_pack("{so sI sI}", "class", report_json_string(made->class_name),
                                    "count", number(made->count), "bytes", number(made->bytes)));
    }
    return array;
}

static json_t *identity_json(const struct report_profile *profile, uint32_t id)
{
    const struct report_node *node = &profile->nodes[id];
    const struct prof_function *function = &profile->functions[node->function];

    /* clang-format off */
    return json_pack("{sI so so so si si si}",
        "id", number(id),
        "parent", id == REPORT_ROOT ? json_null() : json_integer(node->parent),
        "name", report_json_string(function->name),
        "script", report_json_string(function->script),
        "line", function->line,
        "column", function->column,
        "call_line", node->call_line);
    /* clang-format on */
}

typedef json_t *counts_fn(const struct report_profile *profile, const struct report_node *node,
                          uint64_t total);

static json_t *sampled_counts(const struct report_profile *profile, const struct report_node *node,
                              uint64_t total)
{
    /* clang-format off */
    return json_pack("{sI sI sb so sI so so so}",
        "self", number(node->self),
        "total", number(total),
        "inlined", node->inlined,
        "bailout", string_or_null(profile->functions[node->function].bailout),
        "requests", number(node->requests),
        "lines", lines_json(node),
        "deopts", deopts_json(profile, node),
        "allocations", allocations_json(node));
    /* clang-format on */
}

static json_t *true_counts(const struct report_profile *profile, const struct report_node *node,
                           uint64_t total)
{
    (void)profile;
    return json_pack("{sI sI}", "self_ns", number(node->self), "total_ns", number(total));
}

static json_t *nodes_json(const struct report_profile *profile, counts_fn *counts)
{
    struct report_tree tree;

    if (!report_tree_init(&tree, profile))
        return NULL;

    json_t *array = json_array();
    for (uint32_t id = 0; array && id < tree.count; id++)
        array =
            append(array, extend(identity_json(profile, id),
                                 counts(profile, &profile->nodes[id], tree.branches[id].total)));
    report_tree_free(&tree);
    return array;
}

static json_t *labels_json(struct report_labels labels)
{
    json_t *array = json_array();

    for (size_t label = 0; label < labels.count; label++)
        if (labels.hits[label])
            array = append(array, json_pack("{sI so sI}", "id", number(label), "name",
                                            string_or_null(report_label_name(&labels, label)),
                                            "hits", number(labels.hits[label])));
    return array;
}

json_t *report_json(const struct report_profile *profile, const struct report_profile *truth)
{
    uint64_t hits = 0;

    for (uint32_t id = 0; id < profile->node_count; id++)
        hits += profile->nodes[id].self;

    /* clang-format off */
    json_t *object = json_pack("{so so sI sI sI sI so so so}",
        "title", report_json_string(profile->title),
        "isolate", report_json_string(profile->isolate),
        "interval_ns", number(profile->interval_ns),
        "start_ns", number(profile->start_ns),
        "end_ns", number(profile->end_ns),
        "hits", number(hits),
        "nodes", nodes_json(profile, sampled_counts),
        "states", labels_json(report_states(profile)),
        "tags", labels_json(report_tags(profile)));
    /* clang-format on */
    return truth ? extend(object, json_pack("{so}", "truth", nodes_json(truth, true_counts)))
                 : object;
}
