#include "call_tree.h"

#include <stdlib.h>

struct prof_function_copy {
    struct prof_link link;
    struct prof_function function;
    struct prof_symbol *symbol;  /* held until the tree is sealed */
    struct prof_reason *bailout; /* held from then on */
    struct prof_function_copy *older;
    struct prof_tree_node *last_met;
};

static struct prof_function_copy *find_copy(const struct prof_call_tree *tree,
                                            const struct prof_symbol *symbol)
{
    struct prof_link *at = prof_hash_table_chain(&tree->copies, symbol->link.hash);

    while (at && ((struct prof_function_copy *)at)->symbol != symbol)
        at = at->next;
    return (struct prof_function_copy *)at;
}

static const struct prof_function *copy_of(struct prof_call_tree *tree, struct prof_symbol *symbol)
{
    struct prof_function_copy *copy = find_copy(tree, symbol);

    if (copy)
        return &copy->function;
    copy = prof_function_embed(&symbol->function, sizeof *copy,
                               offsetof(struct prof_function_copy, function));
    if (!copy)
        return NULL;
    copy->symbol = symbol;
    symbol->references++;
    copy->older = tree->newest_copy;
    tree->newest_copy = copy;
    prof_hash_table_add(&tree->copies, &copy->link, symbol->link.hash);
    return &copy->function;
}

static struct prof_tree_node *add_node(struct prof_call_tree *tree, struct prof_tree_node *parent,
                                       struct prof_symbol *symbol, int32_t call_line)
{
    const struct prof_function *function = copy_of(tree, symbol);
    struct prof_tree_node *node;

    if (!function || tree->nodes.count == UINT32_MAX ||
        !prof_array_reserve(&tree->nodes, 1, sizeof node) || !(node = malloc(sizeof *node)))
        return NULL;
    *node = (struct prof_tree_node){.parent = parent ? parent : node,
                                    .symbol = symbol,
                                    .call_line = call_line,
                                    .id = (uint32_t)tree->nodes.count,
                                    .function = function};
    ((struct prof_tree_node **)tree->nodes.items)[tree->nodes.count++] = node;
    return node;
}

static struct prof_tree_node *find_or_add_child(struct prof_call_tree *tree,
                                                struct prof_tree_node *parent,
                                                struct prof_symbol *symbol, int32_t call_line)
{
    uint64_t hash =
        prof_hash_mix(prof_hash_mix(symbol->link.hash, parent->id), (uint32_t)call_line);
    struct prof_tree_node *node;

    for (struct prof_link *at = prof_hash_table_chain(&tree->children, hash); at; at = at->next) {
        node = (struct prof_tree_node *)at;
        if (node->parent == parent && node->symbol == symbol && node->call_line == call_line)
            return node;
    }
    node = add_node(tree, parent, symbol, call_line);
    if (node)
        prof_hash_table_add(&tree->children, &node->link, hash);
    return node;
}

static inline struct prof_tree_node *child_of(struct prof_call_tree *tree,
                                              struct prof_tree_node *parent,
                                              struct prof_symbol *symbol, int32_t call_line)
{
    struct prof_tree_node *last = parent->last_child;

    if (last && last->symbol == symbol && last->call_line == call_line)
        return last;
    return parent->last_child = find_or_add_child(tree, parent, symbol, call_line);
}

struct prof_tree_node *prof_call_tree_add_path(struct prof_call_tree *tree,
                                               const struct prof_sample *sample,
                                               struct prof_overlap overlap)
{
    struct prof_tree_node *node = prof_call_tree_node(tree, 0);
    size_t i = sample->depth;
    int32_t call_line = 0;

    if (overlap.depth > 0 && tree->latest.leaf && overlap.number == tree->latest.number + 1) {
        node = tree->latest.leaf;
        for (size_t depth = tree->latest.depth; depth > overlap.depth; depth--)
            node = node->parent;
        i -= overlap.depth;
        call_line = tree->caller_lines ? sample->frames[i].line : 0;
    } else if (sample->truncated) {
        node = child_of(tree, node, &tree->functions->synthetic[PROF_TRUNCATED], 0);
    }
    while (node && i-- > 0) {
        const struct prof_frame *frame = &sample->frames[i];

        node = child_of(tree, node, prof_symbol_of(frame->function), call_line);
        if (node && frame->inlined)
            node->inlined = true;
        call_line = tree->caller_lines ? frame->line : 0;
    }
    tree->latest = (struct prof_latest_path){overlap.number, sample->depth, node};
    return node;
}

void prof_call_tree_meet(struct prof_tree_node *leaf, const struct prof_sample *sample)
{
    struct prof_tree_node *node = leaf;

    for (size_t i = 0; i < sample->depth; i++, node = node->parent) {
        char *copy = (char *)node->function - offsetof(struct prof_function_copy, function);

        if (!sample->frames[i].inlined)
            ((struct prof_function_copy *)copy)->last_met = node;
    }
}

struct prof_tree_node *prof_call_tree_last_met(const struct prof_call_tree *tree,
                                               const struct prof_symbol *symbol)
{
    const struct prof_function_copy *copy = find_copy(tree, symbol);

    return copy ? copy->last_met : NULL;
}

bool prof_call_tree_init(struct prof_call_tree *tree, struct prof_functions *functions,
                         bool caller_lines)
{
    *tree = (struct prof_call_tree){.functions = functions, .caller_lines = caller_lines};
    prof_hash_table_init(&tree->children);
    prof_hash_table_init(&tree->copies);
    prof_hash_table_init(&tree->marks);
    return add_node(tree, NULL, &functions->synthetic[PROF_ROOT], 0) != NULL;
}

void prof_call_tree_seal(struct prof_call_tree *tree)
{
    if (!tree->functions)
        return;
    for (struct prof_function_copy *copy = tree->newest_copy; copy; copy = copy->older) {
        copy->bailout = prof_reason_retain(copy->symbol->bailout);
        copy->function.bailout = copy->symbol->function.bailout;
        prof_functions_release(tree->functions, copy->symbol);
    }
    tree->functions = NULL;
}

void prof_call_tree_destroy(struct prof_call_tree *tree)
{
    prof_call_tree_seal(tree);
    for (size_t id = 0; id < tree->nodes.count; id++)
        prof_tree_node_free(prof_call_tree_node(tree, id));
    for (struct prof_function_copy *copy = tree->newest_copy, *older; copy; copy = older) {
        older = copy->older;
        prof_reason_release(copy->bailout);
        free(copy);
    }
    free(tree->nodes.items);
    prof_hash_table_destroy(&tree->children);
    prof_hash_table_destroy(&tree->copies);
    prof_marks_destroy(&tree->marks);
}
