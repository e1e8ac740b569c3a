#include "model/tree.h"

#include <stdlib.h>

/* A parent's id is less than its children's, so one pass each way is enough. */
static void link_branches(struct report_tree *tree, const struct report_node *nodes)
{
    struct report_branch *branches = tree->branches;
    uint32_t *unused = tree->children;

    branches[REPORT_ROOT].total = nodes[REPORT_ROOT].self;
    for (uint32_t id = tree->count - 1; id > REPORT_ROOT; id--) {
        branches[id].total += nodes[id].self;
        branches[nodes[id].parent].total += branches[id].total;
        branches[nodes[id].parent].child_count++;
    }
    for (uint32_t id = 0; id < tree->count; id++) {
        struct report_branch *parent = &branches[nodes[id].parent];

        branches[id].children = unused;
        unused += branches[id].child_count;
        branches[id].child_count = 0;
        if (id != REPORT_ROOT) {
            branches[id].depth = parent->depth + 1;
            parent->children[parent->child_count++] = id;
        }
    }
}

bool report_tree_init(struct report_tree *tree, const struct report_profile *profile)
{
    tree->count = profile->node_count;
    tree->branches = calloc(tree->count, sizeof *tree->branches);
    tree->children = calloc(tree->count, sizeof *tree->children);
    if (profile->failed || !tree->branches || !tree->children) {
        report_tree_free(tree);
        return false;
    }
    link_branches(tree, profile->nodes);
    return true;
}

void report_tree_free(struct report_tree *tree)
{
    free(tree->branches);
    free(tree->children);
    *tree = (struct report_tree){0};
}

void report_tree_sort(struct report_tree *tree,
                      int (*compare)(const void *a, const void *b, void *data), void *data)
{
    tree->branches[REPORT_ROOT].next = REPORT_ROOT;
    for (uint32_t id = 0; id < tree->count; id++) {
        struct report_branch *branch = &tree->branches[id];

        qsort_r(branch->children, branch->child_count, sizeof(uint32_t), compare, data);
        /* The node is in the printing order already. Put its children straight after it. */
        for (uint32_t i = branch->child_count; i-- > 0;) {
            tree->branches[branch->children[i]].next = branch->next;
            branch->next = branch->children[i];
        }
    }
}
