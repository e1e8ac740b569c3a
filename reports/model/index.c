#include "model/index.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* With the hash here, searching and growing seldom touch an entry. */
struct report_slot {
    uint64_t hash;
    struct report_entry *entry;
};

static uint64_t hash_of(const char *key, size_t size)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = size, word;

    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * odd;
    }
    while (size--)
        hash = (hash ^ hash >> 32 ^ (uint8_t)*key++) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 32;
}

/* Returns the slot that has the key, or the empty one where it belongs. */
static struct report_slot *slot_of(const struct report_index *index, uint64_t hash, const void *key,
                                   size_t size)
{
    for (size_t at = hash;; at++) {
        struct report_slot *slot = &index->slots[at & (index->capacity - 1)];

        if (!slot->entry || (slot->hash == hash && slot->entry->size == size &&
                             memcmp(slot->entry->key, key, size) == 0))
            return slot;
    }
}

static bool grow(struct report_index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : 16;
    struct report_slot *slots = calloc(capacity, sizeof *slots);

    if (!slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++) {
        size_t at = index->slots[i].hash & (capacity - 1);

        if (!index->slots[i].entry)
            continue;
        while (slots[at].entry)
            at = (at + 1) & (capacity - 1);
        slots[at] = index->slots[i];
    }
    free(index->slots);
    index->slots = slots;
    index->capacity = capacity;
    return true;
}

struct report_entry *report_index_find(const struct report_index *index, const void *key,
                                       size_t size)
{
    return index->count ? slot_of(index, hash_of(key, size), key, size)->entry : NULL;
}

struct report_entry *report_index_at(struct report_index *index, const void *key, size_t size)
{
    if (size > UINT32_MAX || (2 * index->count >= index->capacity && !grow(index)))
        return NULL;

    uint64_t hash = hash_of(key, size);
    struct report_slot *slot = slot_of(index, hash, key, size);
    if (!slot->entry && (slot->entry = malloc(sizeof *slot->entry + size))) {
        *slot->entry = (struct report_entry){.older = index->newest, .size = (uint32_t)size};
        memcpy(slot->entry->key, key, size);
        slot->hash = hash;
        index->newest = slot->entry;
        index->count++;
    }
    return slot->entry;
}

void report_index_free(struct report_index *index)
{
    for (struct report_entry *entry; (entry = index->newest); free(entry))
        index->newest = entry->older;
    free(index->slots);
}
