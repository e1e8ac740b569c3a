#include "report/stacks.h"

#include "model/index.h"
#include "model/tree.h"

#include <stdlib.h>
#include <string.h>

struct report_stacks_storage {
    struct report_profile *merged; /* a node for each stack; its functions are names alone */
    struct report_tree tree;
    struct report_index children; /* by parent and name */
};

static char *printed_name(const char *name)
{
    char *printed = malloc(strlen(name) + 1), *end = printed;

    if (!printed)
        return NULL;
    for (; *name; name++) {
        if (name[0] == '\r' && name[1] == '\n')
            continue;
        *end++ = (char)(*name == ';' ? ':' : *name == '\r' || *name == '\n' ? ' ' : *name);
    }
    *end = '\0';
    return printed;
}

static uint32_t add_stack(struct report_profile *merged, uint32_t parent, const char *name)
{
    char *printed = printed_name(name);
    uint32_t id = report_profile_child(merged, parent, &(struct prof_function){.name = printed}, 0);

    merged->failed |= !printed;
    free(printed);
    return id;
}

/* Returns the stack that takes the counts of each of the source's nodes, or NULL. */
static uint32_t *add_stacks(struct report_profile *merged, const struct report_profile *source)
{
    uint32_t *ids = source->failed ? NULL : calloc(source->node_count, sizeof *ids);

    if (!ids)
        return NULL;
    for (uint32_t id = 1; id < source->node_count; id++) {
        const struct report_node *node = &source->nodes[id];

        ids[id] = add_stack(merged, ids[node->parent], source->functions[node->function].name);
    }
    if (source->nodes[REPORT_ROOT].self)
        ids[REPORT_ROOT] = add_stack(merged, REPORT_ROOT, "(root)");
    return ids;
}

static void count_samples(struct report_stacks *stacks, const struct report_profile *profile,
                          const uint32_t *ids)
{
    stacks->items[REPORT_ROOT].sampled = true;
    for (uint32_t id = 0; id < profile->node_count; id++) {
        struct prof_node node = report_profile_node(profile, id);
        struct report_stack *stack = &stacks->items[ids[id]];

        report_profile_add(stacks->storage->merged, ids[id], &node);
        stack->sampled = true;
        if (!stack->bailout)
            stack->bailout = node.function->bailout;
    }
}

static bool merge(struct report_stacks *stacks, const struct report_profile *profile,
                  const struct report_profile *truth)
{
    struct report_profile *merged = stacks->storage->merged;
    uint32_t *ids = add_stacks(merged, profile);
    uint32_t *true_ids = truth ? add_stacks(merged, truth) : NULL;

    stacks->count = merged->node_count;
    stacks->items = calloc(stacks->count, sizeof *stacks->items);

    bool ok = ids && (true_ids || !truth) && stacks->items;
    if (ok) {
        count_samples(stacks, profile, ids);
        for (uint32_t id = 0; truth && id < truth->node_count; id++)
            stacks->items[true_ids[id]].true_self_ns += truth->nodes[id].self;
    }
    free(ids);
    free(true_ids);
    return ok;
}

static int heavier_first(const void *a, const void *b, void *items)
{
    const struct report_stack *x = (struct report_stack *)items + *(const uint32_t *)a;
    const struct report_stack *y = (struct report_stack *)items + *(const uint32_t *)b;

    if (x->total != y->total)
        return REPORT_COMPARE(y->total, x->total);
    if (x->true_total_ns != y->true_total_ns)
        return REPORT_COMPARE(y->true_total_ns, x->true_total_ns);
    return strcmp(x->name, y->name);
}

static bool arrange(struct report_stacks *stacks)
{
    struct report_stacks_storage *storage = stacks->storage;

    if (!report_tree_init(&storage->tree, storage->merged))
        return false;
    for (uint32_t id = stacks->count; id-- > 0;) {
        const struct report_node *node = &storage->merged->nodes[id];
        const struct report_branch *branch = &storage->tree.branches[id];
        struct report_stack *stack = &stacks->items[id];

        stack->name = storage->merged->functions[node->function].name;
        stack->parent = node->parent;
        stack->depth = branch->depth;
        stack->self = node->self;
        stack->total = branch->total;
        stack->true_total_ns += stack->true_self_ns;
        stack->sums = node;
        stack->children = branch->children;
        stack->child_count = branch->child_count;
        if (id == REPORT_ROOT)
            break;
        stacks->items[stack->parent].true_total_ns += stack->true_total_ns;
        if (!report_index_add(&storage->children, report_hash_text(stack->parent, stack->name), id))
            return false;
    }
    report_tree_sort(&storage->tree, heavier_first, stacks->items);
    for (uint32_t id = 0; id < stacks->count; id++)
        stacks->items[id].next = storage->tree.branches[id].next;
    return true;
}

struct report_stacks *report_stacks_create(const struct report_profile *profile,
                                           const struct report_profile *truth)
{
    struct report_stacks *stacks = calloc(1, sizeof *stacks);

    if (!stacks)
        return NULL;
    stacks->storage = calloc(1, sizeof *stacks->storage);
    if (stacks->storage) {
        stacks->storage->merged = report_profile_create("", "");
        if (stacks->storage->merged && merge(stacks, profile, truth) && arrange(stacks))
            return stacks;
    }
    report_stacks_free(stacks);
    return NULL;
}

void report_stacks_free(struct report_stacks *stacks)
{
    if (!stacks)
        return;
    if (stacks->storage) {
        report_profile_free(stacks->storage->merged);
        report_tree_free(&stacks->storage->tree);
        report_index_free(&stacks->storage->children);
    }
    free(stacks->storage);
    free(stacks->items);
    free(stacks);
}

char *report_stacks_path(const struct report_stacks *stacks, const struct report_stack *stack)
{
    size_t end = 0;

    for (const struct report_stack *at = stack; at->depth; at = &stacks->items[at->parent])
        end += strlen(at->name) + (at->depth > 1);

    char *path = calloc(end + 1, 1);
    if (!path)
        return NULL;
    for (const struct report_stack *at = stack; at->depth; at = &stacks->items[at->parent]) {
        size_t length = strlen(at->name);

        end -= length;
        memcpy(path + end, at->name, length);
        if (at->depth > 1)
            path[--end] = ';';
    }
    return path;
}
