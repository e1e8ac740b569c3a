#include "code_map.h"

#include "hash_table.h"

static struct prof_code_range **child_towards(struct prof_code_range *range, uintptr_t start)
{
    return start < range->start ? &range->left : &range->right;
}

/* Deals a subtree out to the two sides of its new root. */
static void split(struct prof_code_range *tree, struct prof_code_range *root)
{
    struct prof_code_range **left = &root->left, **right = &root->right;

    while (tree) {
        if (tree->start < root->start) {
            *left = tree;
            left = &tree->right;
            tree = tree->right;
        } else {
            *right = tree;
            right = &tree->left;
            tree = tree->left;
        }
    }
    *left = *right = NULL;
}

static void join(struct prof_code_range **place, struct prof_code_range *left,
                 struct prof_code_range *right)
{
    while (left && right) {
        if (left->priority > right->priority) {
            *place = left;
            place = &left->right;
            left = left->right;
        } else {
            *place = right;
            place = &right->left;
            right = right->left;
        }
    }
    *place = left ? left : right;
}

void prof_code_map_insert(struct prof_code_map *map, struct prof_code_range *range)
{
    struct prof_code_range **place = &map->root;

    range->priority = prof_hash_mix(prof_hash_mix(0, ++map->insertions), 0);
    while (*place && (*place)->priority > range->priority)
        place = child_towards(*place, range->start);
    split(*place, range);
    *place = range;
}

void prof_code_map_remove(struct prof_code_map *map, struct prof_code_range *range)
{
    struct prof_code_range **place = &map->root;

    while (*place != range)
        place = child_towards(*place, range->start);
    join(place, range->left, range->right);
    map->removals++;
}

struct prof_code_range *prof_code_map_overlapping(const struct prof_code_map *map, uintptr_t start,
                                                  size_t size)
{
    struct prof_code_range *range = map->root;

    /* Differences, because a sum could wrap. */
    while (range && (start < range->start ? range->start - start >= size
                                          : start - range->start >= range->size))
        range = *child_towards(range, start);
    return range;
}

struct prof_code_range *prof_code_map_lowest(const struct prof_code_map *map)
{
    struct prof_code_range *range = map->root;

    while (range && range->left)
        range = range->left;
    return range;
}

struct prof_code_range *prof_code_map_starting_at(const struct prof_code_map *map, uintptr_t start)
{
    struct prof_code_range *range = prof_code_map_overlapping(map, start, 1);

    return range && range->start == start ? range : NULL;
}
