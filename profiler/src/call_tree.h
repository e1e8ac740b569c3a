/* A profile's tree. While it grows it holds on to the isolate's functions, so that one which is
 * freed and compiled again finds its nodes. Once sealed it needs the isolate no more. */
#ifndef PROF_CALL_TREE_H
#define PROF_CALL_TREE_H

#include "marks.h"

/* What a sample has in common with the one that was resolved just before it. Zeros say nothing. */
struct prof_overlap {
    uint64_t number; /* of the sample, from 1 */
    size_t depth;    /* so many outermost frames are the same, and both are whole or both are not */
};

struct prof_call_tree {
    struct prof_functions *functions; /* NULL once sealed */
    bool caller_lines;
    struct prof_array nodes;         /* of pointers, by id */
    struct prof_hash_table children; /* every node but the root */
    struct prof_hash_table copies;   /* of functions */
    struct prof_hash_table marks;
    struct prof_function_copy *newest_copy;
    struct prof_latest_path {
        uint64_t number; /* of its sample, or 0 */
        size_t depth;
        struct prof_tree_node *leaf;
    } latest;
};

/* Returns false without memory. The tree must be destroyed either way. */
bool prof_call_tree_init(struct prof_call_tree *tree, struct prof_functions *functions,
                         bool caller_lines);
void prof_call_tree_seal(struct prof_call_tree *tree);
/* Seals it first, so the isolate must be locked unless that has been done. */
void prof_call_tree_destroy(struct prof_call_tree *tree);

/* Returns the sample's leaf, after adding the nodes that are missing, or NULL without memory. */
struct prof_tree_node *prof_call_tree_add_path(struct prof_call_tree *tree,
                                               const struct prof_sample *sample,
                                               struct prof_overlap overlap);

/* Remembers the sample's path, which ends at `leaf`, as the last place of each function that is not
 * inlined there. The second returns that place, or NULL. */
void prof_call_tree_meet(struct prof_tree_node *leaf, const struct prof_sample *sample);
struct prof_tree_node *prof_call_tree_last_met(const struct prof_call_tree *tree,
                                               const struct prof_symbol *symbol);

static inline struct prof_tree_node *prof_call_tree_node(const struct prof_call_tree *tree,
                                                         size_t id)
{
    return ((struct prof_tree_node **)tree->nodes.items)[id];
}

#endif
