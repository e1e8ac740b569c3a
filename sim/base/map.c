#include "sim/map.h"

#include "sim/memory.h"
#include "sim/random.h"

#include <assert.h>
#include <string.h>

enum {
    FEW_NAMES = 4 /* which are quicker to compare than to hash */
};

static size_t home_of(const struct sim_map *map, uint64_t key)
{
    return sim_mix(key) & (map->capacity - 1);
}

/* Returns the key's slot, or the free one where it belongs. */
static struct sim_map_slot *probe(const struct sim_map *map, uint64_t key)
{
    size_t i = home_of(map, key);

    while (map->slots[i].key != key && map->slots[i].key != 0)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

void sim_map_reserve(struct sim_map *map, size_t count)
{
    struct sim_map old = *map;

    if (count * 2 <= map->capacity)
        return;
    for (map->capacity = 16; map->capacity < count * 2;)
        map->capacity *= 2;
    map->slots = sim_alloc_touched(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint64_t *sim_map_find(const struct sim_map *map, uint64_t key)
{
    struct sim_map_slot *slot = map->count ? probe(map, key) : NULL;

    return slot && slot->key ? &slot->value : NULL;
}

/* This is not inlined, so that a key which is there costs no stack frame. */
__attribute__((noinline)) static uint64_t *add(struct sim_map *map, uint64_t key)
{
    assert(key != 0);
    sim_map_reserve(map, ++map->count);

    struct sim_map_slot *slot = probe(map, key);

    *slot = (struct sim_map_slot){.key = key};
    return &slot->value;
}

uint64_t *sim_map_at(struct sim_map *map, uint64_t key)
{
    uint64_t *value = sim_map_find(map, key);

    return value ? value : add(map, key);
}

bool sim_map_remove(struct sim_map *map, uint64_t key)
{
    if (!sim_map_find(map, key))
        return false;

    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->slots);

    /* Close the gap with each later entry whose probe passes over it. */
    for (size_t i = (hole + 1) & mask; map->slots[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].key = 0;
    map->count--;
    return true;
}

void sim_map_free(struct sim_map *map)
{
    if (!map->slots)
        return;
    free(map->slots);
    *map = (struct sim_map){0};
}

uint64_t sim_hash_string(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325u; /* FNV-1a */

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3u;
    return hash;
}

/* Returns the key under which the name stands, or would. Names that share a hash take the odd
 * numbers that follow it. */
static uint64_t key_of(const struct sim_names *names, const char *name)
{
    for (uint64_t key = sim_hash_string(name) | 1;; key += 2) {
        const uint64_t *number = sim_map_find(&names->by_hash, key);

        if (!number || strcmp(names->items[*number], name) == 0)
            return key;
    }
}

size_t sim_names_find(const struct sim_names *names, const char *name)
{
    if (names->count > FEW_NAMES) {
        const uint64_t *number = sim_map_find(&names->by_hash, key_of(names, name));

        return number ? *number : SIM_NO_NAME;
    }
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i] == name || strcmp(names->items[i], name) == 0)
            return i;
    return SIM_NO_NAME;
}

size_t sim_names_add(struct sim_names *names, const char *name)
{
    size_t known = sim_names_find(names, name);

    if (known != SIM_NO_NAME)
        return known;
    *SIM_PUSH(*names) = name;
    for (size_t i = names->by_hash.count; names->count > FEW_NAMES && i < names->count; i++)
        *sim_map_at(&names->by_hash, key_of(names, names->items[i])) = i;
    return names->count - 1;
}

void sim_names_free(struct sim_names *names)
{
    free(names->items);
    sim_map_free(&names->by_hash);
    *names = (struct sim_names){0};
}
