/* One node of a call tree, and what is counted in it. */
#ifndef PROF_TREE_NODE_H
#define PROF_TREE_NODE_H

#include "array.h"
#include "functions.h"

struct prof_tree_node {
    struct prof_link link;
    struct prof_tree_node *parent;
    const struct prof_symbol *symbol; /* a key, which means nothing once the tree is sealed */
    int32_t call_line;
    bool inlined;
    struct prof_tree_node *last_child; /* the likeliest next, which spares a hash */

    uint32_t id;
    const struct prof_function *function; /* the tree's own copy */
    uint64_t hits, requests;
    struct prof_array lines;       /* of struct prof_line_hits, sorted by line */
    struct prof_array tags;        /* of struct prof_tag_hits */
    struct prof_array deopts;      /* of struct prof_deopt */
    struct prof_array allocations; /* of struct prof_allocations */
};

void prof_tree_node_free(struct prof_tree_node *node);

/* The first returns false without memory, and the second then must not be called. */
bool prof_tree_node_reserve_hit(struct prof_tree_node *node, int32_t line, uint8_t tag);
void prof_tree_node_add_hit(struct prof_tree_node *node, int32_t line, uint8_t tag);

#endif
