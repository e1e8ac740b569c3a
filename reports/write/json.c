/* A profile as JSON. Nodes form a flat array, since many parsers give up on deep nesting.
 *
 * Only the command has this, and it gives Jansson an allocator that does not fail. */
#include "report/stacks.h"
#include "write/escape.h"
#include "write/labels.h"

#include <jansson.h>

json_t *report_json_string(const char *text)
{
    json_malloc_t allocate;
    json_free_t release;

    json_get_alloc_funcs(&allocate, &release);

    char *valid = report_valid_utf8(text, allocate);
    json_t *string = json_string(valid);
    release(valid);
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

static json_t *lines_json(const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->line_count; i++)
        json_array_append_new(array, json_pack("{si sI}", "line", node->lines[i].line, "hits",
                                               number(node->lines[i].hits)));
    return array;
}

static json_t *frames_json(const struct report_profile *profile, const struct prof_deopt *deopt)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < deopt->depth; i++) {
        const char *script = report_profile_script(profile, deopt->frames[i].script_id);

        json_array_append_new(array, json_pack("{so si}", "script",
                                               report_json_string(script ? script : ""), "position",
                                               deopt->frames[i].position));
    }
    return array;
}

static json_t *deopts_json(const struct report_profile *profile, const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->deopt_count; i++) {
        const struct prof_deopt *deopt = &node->deopts[i];

        json_array_append_new(
            array, json_pack("{so so sI}", "reason", report_json_string(deopt->reason), "frames",
                             frames_json(profile, deopt), "count", number(deopt->count)));
    }
    return array;
}

static json_t *allocations_json(const struct report_node *node)
{
    json_t *array = json_array();

    for (uint32_t i = 0; i < node->allocation_count; i++) {
        const struct prof_allocations *made = &node->allocations[i];

        json_array_append_new(array, json_pack("{so sI sI}", "class",
                                               report_json_string(made->class_name), "count",
                                               number(made->count), "bytes", number(made->bytes)));
    }
    return array;
}

static json_t *node_json(const struct report_profile *profile, const struct report_stack *stack,
                         uint32_t id, bool is_truth)
{
    /* clang-format off */
    json_t *node = json_pack("{sI so so so si si si}",
        "id", number(id),
        "parent", id == REPORT_ROOT ? json_null() : json_integer(stack->parent),
        "name", report_json_string(stack->name),
        "script", report_json_string(stack->function->script),
        "line", stack->function->line,
        "column", stack->function->column,
        "call_line", stack->sums->call_line);
    /* clang-format on */

    json_object_set_new(node, is_truth ? "self_ns" : "self", json_integer(number(stack->self)));
    json_object_set_new(node, is_truth ? "total_ns" : "total", json_integer(number(stack->total)));
    if (is_truth)
        return node;
    json_object_set_new(node, "inlined", json_boolean(stack->sums->inlined));
    json_object_set_new(node, "bailout", string_or_null(stack->bailout));
    json_object_set_new(node, "requests", json_integer(number(stack->sums->requests)));
    json_object_set_new(node, "lines", lines_json(stack->sums));
    json_object_set_new(node, "deopts", deopts_json(profile, stack->sums));
    json_object_set_new(node, "allocations", allocations_json(stack->sums));
    return node;
}

static json_t *nodes_json(const struct report_profile *profile, const struct report_stacks *stacks,
                          bool is_truth)
{
    json_t *array = json_array();

    for (uint32_t id = 0; id < stacks->count; id++)
        json_array_append_new(array, node_json(profile, &stacks->items[id], id, is_truth));
    return array;
}

static json_t *labels_json(struct report_labels labels)
{
    json_t *array = json_array();

    for (size_t label = 0; label < labels.count; label++)
        if (labels.hits[label])
            json_array_append_new(array,
                                  json_pack("{sI so sI}", "id", number(label), "name",
                                            string_or_null(report_label_name(&labels, label)),
                                            "hits", number(labels.hits[label])));
    return array;
}

json_t *report_json(const struct report_profile *profile, const struct report_profile *truth)
{
    struct report_stacks *stacks = report_stacks_of_nodes(profile);
    struct report_stacks *true_stacks = truth ? report_stacks_of_nodes(truth) : NULL;
    json_t *object = NULL;

    /* clang-format off */
    if (stacks && (true_stacks || !truth))
        object = json_pack("{so so sI sI sI sI sI so so so so*}",
            "title", report_json_string(profile->title),
            "isolate", report_json_string(profile->isolate),
            "interval_ns", number(profile->interval_ns),
            "start_ns", number(profile->start_ns),
            "end_ns", number(profile->end_ns),
            "hits", number(stacks->items[REPORT_ROOT].total),
            "lost", number(profile->lost),
            "nodes", nodes_json(profile, stacks, false),
            "states", labels_json(report_states(profile)),
            "tags", labels_json(report_tags(profile)),
            "truth", truth ? nodes_json(truth, true_stacks, true) : NULL);
    /* clang-format on */
    report_stacks_free(stacks);
    report_stacks_free(true_stacks);
    return object;
}
