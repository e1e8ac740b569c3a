#include "report/stacks.h"

#include "model/index.h"

#include <stdlib.h>
#include <string.h>

/* A parent's id is less than its children's, so one pass each way is enough. */
static void link_stacks(struct report_stacks *stacks)
{
    uint32_t *unused = stacks->children;

    for (uint32_t id = stacks->count - 1; id > REPORT_ROOT; id--) {
        struct report_stack *parent = &stacks->items[stacks->items[id].parent];

        parent->total += stacks->items[id].total;
        parent->child_count++;
    }
    for (uint32_t id = 0; id < stacks->count; id++) {
        struct report_stack *stack = &stacks->items[id], *parent = &stacks->items[stack->parent];

        stack->children = unused;
        unused += stack->child_count;
        stack->child_count = 0;
        if (id != REPORT_ROOT) {
            stack->depth = parent->depth + 1;
            parent->children[parent->child_count++] = id;
        }
    }
}

struct report_stacks *report_stacks_of_nodes(const struct report_profile *profile)
{
    uint32_t count = profile->node_count;
    struct report_stacks *stacks = malloc(sizeof *stacks + count * sizeof *stacks->children);

    if (!stacks)
        return NULL;
    *stacks = (struct report_stacks){.items = calloc(count, sizeof *stacks->items), .count = count};
    if (!stacks->items || profile->failed) {
        report_stacks_free(stacks);
        return NULL;
    }
    for (uint32_t id = 0; id < count; id++) {
        const struct report_node *node = &profile->nodes[id];
        const struct prof_function *function = &profile->functions[node->function];

        stacks->items[id] = (struct report_stack){.name = function->name,
                                                  .parent = node->parent,
                                                  .self = node->self,
                                                  .total = node->self,
                                                  .sampled = true,
                                                  .bailout = function->bailout,
                                                  .function = function,
                                                  .sums = node};
    }
    link_stacks(stacks);
    return stacks;
}

void report_stacks_free(struct report_stacks *stacks)
{
    if (!stacks)
        return;
    report_profile_free(stacks->merged);
    free(stacks->items);
    free(stacks);
}

struct sorting {
    const struct report_stack *items;
    report_stack_order *order;
};

static int compare_ids(const void *a, const void *b, void *data)
{
    const struct sorting *by = data;

    return by->order(&by->items[*(const uint32_t *)a], &by->items[*(const uint32_t *)b]);
}

void report_stacks_sort(struct report_stacks *stacks, report_stack_order *order)
{
    stacks->items[REPORT_ROOT].next = REPORT_ROOT;
    for (uint32_t id = 0; id < stacks->count; id++) {
        struct report_stack *stack = &stacks->items[id];

        qsort_r(stack->children, stack->child_count, sizeof *stack->children, compare_ids,
                &(struct sorting){stacks->items, order});
        /* The stack is in the printing order already. Put its children straight after it. */
        for (uint32_t i = stack->child_count; i-- > 0;) {
            stacks->items[stack->children[i]].next = stack->next;
            stack->next = stack->children[i];
        }
    }
}

/* ---- By name ---- */

char *report_printed_name(const char *name)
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

static char *printed_name_of(const struct prof_function *function)
{
    return report_printed_name(function->name);
}

/* What makes two functions one. */
struct likeness {
    report_spelling *spell;
    bool by_place;
};

static uint32_t add_stack(struct report_profile *merged, uint32_t parent,
                          const struct prof_function *function, struct likeness likeness)
{
    char *name = likeness.spell(function);
    struct prof_function key = {.name = name};

    if (likeness.by_place) {
        key.script = function->script;
        key.line = function->line;
        key.column = function->column;
    }

    uint32_t id = report_profile_child(merged, parent, &key, 0);
    merged->failed |= !name;
    free(name);
    return id;
}

/* Returns the stack that takes the counts of each of the source's nodes, or NULL. */
static uint32_t *add_stacks(struct report_profile *merged, const struct report_profile *source,
                            struct likeness likeness)
{
    uint32_t *ids = source->failed ? NULL : calloc(source->node_count, sizeof *ids);

    merged->failed |= !ids;
    for (uint32_t id = 1; ids && id < source->node_count; id++) {
        const struct report_node *node = &source->nodes[id];

        ids[id] =
            add_stack(merged, ids[node->parent], &source->functions[node->function], likeness);
    }
    if (ids && source->nodes[REPORT_ROOT].self)
        ids[REPORT_ROOT] = add_stack(merged, REPORT_ROOT, source->functions, likeness);
    return ids;
}

/* Says whether two functions have one name and different places. */
static bool has_namesakes(const struct report_profile *profile, bool *failed)
{
    struct report_index names = {0};
    bool found = false;

    for (uint32_t id = 0; !found && id < profile->function_count; id++) {
        const struct prof_function *function = &profile->functions[id];
        struct report_entry *entry =
            report_index_at(&names, function->name, strlen(function->name));

        *failed |= !entry;
        if (!entry)
            break;
        found = entry->value &&
                report_compare_places(function, &profile->functions[entry->value - 1]) != 0;
        entry->value = id + 1;
    }
    report_index_free(&names);
    return found;
}

static bool has_scripts(const struct report_profile *profile)
{
    for (uint32_t id = 0; id < profile->function_count; id++)
        if (*profile->functions[id].script)
            return true;
    return false;
}

static void add_truth(struct report_stacks *stacks, const struct report_profile *truth,
                      const uint32_t *ids, uint32_t sampled_count, bool gives_places)
{
    for (uint32_t id = 0; id < truth->node_count; id++) {
        const struct prof_function *function = &truth->functions[truth->nodes[id].function];

        if (gives_places && *function->script)
            stacks->items[ids[id]].function = function;
        stacks->items[ids[id]].true_self_ns += truth->nodes[id].self;
        stacks->items[ids[id]].true_total_ns += truth->nodes[id].self;
    }
    for (uint32_t id = stacks->count - 1; id > REPORT_ROOT; id--) {
        stacks->items[stacks->items[id].parent].true_total_ns += stacks->items[id].true_total_ns;
        stacks->items[id].sampled = id < sampled_count;
    }
}

int report_compare_places(const struct prof_function *a, const struct prof_function *b)
{
    int order = strcmp(a->script, b->script);

    if (!order)
        order = REPORT_COMPARE(a->line, b->line);
    return order ? order : REPORT_COMPARE(a->column, b->column);
}

static int heavier_first(const struct report_stack *a, const struct report_stack *b)
{
    if (a->total != b->total)
        return REPORT_COMPARE(b->total, a->total);
    if (a->true_total_ns != b->true_total_ns)
        return REPORT_COMPARE(b->true_total_ns, a->true_total_ns);

    int order = strcmp(a->name, b->name);
    return order ? order : report_compare_places(a->function, b->function);
}

static struct report_stacks *merge_alike(const struct report_profile *profile,
                                         const struct report_profile *truth,
                                         struct likeness likeness)
{
    struct report_profile *merged = report_profile_create("", "");

    if (!merged)
        return NULL;

    bool gives_places = likeness.by_place && truth && !has_namesakes(truth, &merged->failed);
    likeness.by_place &= !truth || has_namesakes(profile, &merged->failed) ||
                         (!gives_places && has_scripts(profile));

    uint32_t *ids = add_stacks(merged, profile, likeness), sampled_count = merged->node_count;
    uint32_t *true_ids = truth ? add_stacks(merged, truth, likeness) : NULL;
    for (uint32_t id = 0; ids && id < profile->node_count; id++) {
        struct prof_node node = report_profile_node(profile, id);

        report_profile_add(merged, ids[id], &node);
    }

    struct report_stacks *stacks = ids ? report_stacks_of_nodes(merged) : NULL;
    if (stacks) {
        stacks->merged = merged;
        for (uint32_t id = 0; id < profile->node_count; id++)
            if (!stacks->items[ids[id]].bailout)
                stacks->items[ids[id]].bailout =
                    profile->functions[profile->nodes[id].function].bailout;
        if (true_ids)
            add_truth(stacks, truth, true_ids, sampled_count, gives_places);
        report_stacks_sort(stacks, heavier_first);
    } else {
        report_profile_free(merged);
    }
    free(ids);
    free(true_ids);
    return stacks;
}

struct report_stacks *report_stacks_by_name(const struct report_profile *profile,
                                            const struct report_profile *truth,
                                            report_spelling *spell)
{
    return merge_alike(profile, truth, (struct likeness){spell, false});
}

struct report_stacks *report_stacks_by_function(const struct report_profile *profile,
                                                const struct report_profile *truth)
{
    return merge_alike(profile, truth, (struct likeness){printed_name_of, true});
}

struct report_stacks *report_stacks_create(const struct report_profile *profile,
                                           const struct report_profile *truth)
{
    return report_stacks_by_name(profile, truth, printed_name_of);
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
