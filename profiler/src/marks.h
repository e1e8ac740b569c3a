/* The deopts and allocations that are counted in a tree's nodes. A table for the whole tree finds
 * each, since one node may have any number of them, and owns their texts. */
#ifndef PROF_MARKS_H
#define PROF_MARKS_H

#include "tree_node.h"

/* These return false without memory, and have then counted nothing. */
bool prof_marks_add_deopt(struct prof_hash_table *marks, struct prof_tree_node *node,
                          const char *reason, const struct prof_deopt_point *point);
bool prof_marks_add_allocation(struct prof_hash_table *marks, struct prof_tree_node *node,
                               const char *class_name, uint64_t bytes);

void prof_marks_destroy(struct prof_hash_table *marks);

#endif
