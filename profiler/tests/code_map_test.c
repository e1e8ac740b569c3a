#include "suite.h"

#include "code_map.h"

#include <stdlib.h>

#define SPACE 512

/* The model names the owner of every byte. */
static struct prof_code_range ranges[SPACE], *owners[SPACE];

static void set_owner(const struct prof_code_range *range, struct prof_code_range *owner)
{
    for (size_t i = 0; i < range->size; i++)
        owners[range->start + i] = owner;
}

static unsigned disagreements(const struct prof_code_map *map)
{
    unsigned count = 0;

    for (uintptr_t at = 0; at < SPACE; at++) {
        count += prof_code_map_overlapping(map, at, 1) != owners[at];
        count += (prof_code_map_starting_at(map, at) != NULL) != (owners[at] == &ranges[at]);
    }
    return count;
}

static void the_map_agrees_with_a_byte_array(void)
{
    struct prof_code_map map = {0};
    unsigned seed = 1, mismatches = 0;

    for (int round = 0; round < 5000; round++) {
        size_t size = 1 + (size_t)rand_r(&seed) % 12;
        uintptr_t start = (uintptr_t)rand_r(&seed) % (SPACE - size + 1);

        for (struct prof_code_range *old; (old = prof_code_map_overlapping(&map, start, size));) {
            mismatches += old->start >= start + size || old->start + old->size <= start;
            prof_code_map_remove(&map, old);
            set_owner(old, NULL);
        }
        for (size_t i = 0; i < size; i++)
            mismatches += owners[start + i] != NULL;
        if (rand_r(&seed) % 4) {
            ranges[start] = (struct prof_code_range){.start = start, .size = size};
            prof_code_map_insert(&map, &ranges[start]);
            set_owner(&ranges[start], &ranges[start]);
        }
        mismatches += disagreements(&map);
    }
    CU_ASSERT_EQUAL(mismatches, 0);
}

static size_t height_of(const struct prof_code_range *range)
{
    if (!range)
        return 0;
    size_t left = height_of(range->left), right = height_of(range->right);
    return 1 + (left > right ? left : right);
}

static void rising_addresses_keep_it_shallow(void)
{
    static struct prof_code_range many[1 << 16];
    struct prof_code_map map = {0};

    for (size_t i = 0; i < sizeof many / sizeof many[0]; i++) {
        many[i] = (struct prof_code_range){.start = i * 64, .size = 64};
        prof_code_map_insert(&map, &many[i]);
    }
    CU_ASSERT(height_of(map.root) <= 64);
    CU_ASSERT_PTR_NULL(prof_code_map_overlapping(&map, UINTPTR_MAX, 64));
}

SUITE(TEST(the_map_agrees_with_a_byte_array), TEST(rising_addresses_keep_it_shallow))
