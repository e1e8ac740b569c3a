/* Which code lies at which address: a treap of ranges that never overlap. It neither allocates nor
 * frees, so no change to it can fail. */
#ifndef PROF_CODE_MAP_H
#define PROF_CODE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct prof_code_range {
    uintptr_t start;
    size_t size; /* not 0 */
    struct prof_code_tables *tables;

    struct prof_code_range *left, *right;
    uint64_t priority;
};

/* Zeros are an empty map. */
struct prof_code_map {
    struct prof_code_range *root;
    uint64_t insertions;
    uint64_t removals; /* while this stands still, whatever was found is still there */
};

/* The range must overlap none that is in the map. */
void prof_code_map_insert(struct prof_code_map *map, struct prof_code_range *range);
void prof_code_map_remove(struct prof_code_map *map, struct prof_code_range *range);

/* Each returns NULL if there is none. */
struct prof_code_range *prof_code_map_overlapping(const struct prof_code_map *map, uintptr_t start,
                                                  size_t size);
struct prof_code_range *prof_code_map_starting_at(const struct prof_code_map *map, uintptr_t start);
/* Returns NULL if the map is empty. */
struct prof_code_range *prof_code_map_lowest(const struct prof_code_map *map);

#endif
