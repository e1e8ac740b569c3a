/* A profile's nodes seen from the root down. Nothing here recurses, so any depth will do. */
#ifndef REPORT_TREE_H
#define REPORT_TREE_H

#include "report/profile.h"

struct report_branch {
    uint64_t total;
    uint32_t *children;
    uint32_t child_count;
    uint32_t depth; /* 0 for the root */
    uint32_t next;  /* once sorted: the node printed after this one, or the root after the last */
};

struct report_tree {
    struct report_branch *branches; /* one for each node */
    uint32_t *children;
    uint32_t count;
};

/* Returns false, with nothing to free, if the profile has failed or there is no memory. */
bool report_tree_init(struct report_tree *tree, const struct report_profile *profile);
void report_tree_free(struct report_tree *tree);

/* Orders each node's children. `compare` gets the addresses of two ids, as from qsort_r. */
void report_tree_sort(struct report_tree *tree,
                      int (*compare)(const void *a, const void *b, void *data), void *data);

/* For comparison functions: negative, zero or positive. */
#define REPORT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
