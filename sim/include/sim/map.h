/* A hash map from 64-bit keys to 64-bit values. All zeros is an empty one. */
#ifndef SIM_MAP_H
#define SIM_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sim_map {
    struct sim_map_slot {
        uint64_t key; /* never 0, which marks a free slot */
        uint64_t value;
    } * slots;
    size_t count, capacity;
};

/* Returns the key's value, or NULL. The pointer holds until the map next changes. */
uint64_t *sim_map_find(const struct sim_map *map, uint64_t key);
/* The same, but a missing key is added with the value 0. */
uint64_t *sim_map_at(struct sim_map *map, uint64_t key) __attribute__((returns_nonnull));
/* Makes room for so many keys in all. */
void sim_map_reserve(struct sim_map *map, size_t count);
bool sim_map_remove(struct sim_map *map, uint64_t key);
void sim_map_free(struct sim_map *map);

/* Numbers distinct strings from 0, in the order in which they are first seen. The strings are
 * borrowed. All zeros is an empty table. */
struct sim_names {
    const char **items;
    size_t count, capacity;
    struct sim_map by_hash;
};

#define SIM_NO_NAME SIZE_MAX

size_t sim_names_find(const struct sim_names *names, const char *name); /* or SIM_NO_NAME */
size_t sim_names_add(struct sim_names *names, const char *name);
void sim_names_free(struct sim_names *names);

uint64_t sim_hash_string(const char *text);

#endif
