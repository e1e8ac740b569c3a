#include "model/index.h"

#include <stdlib.h>
#include <string.h>

struct report_index_slot {
    uint64_t mark; /* 0 while the slot is empty */
    uint64_t value;
};

static uint64_t mark_of(uint64_t hash)
{
    return hash | UINT64_C(1) << 63;
}

bool report_index_next(const struct report_index *index, struct report_probe *probe)
{
    while (index->capacity) {
        size_t at = (probe->hash + probe->steps++) & (index->capacity - 1);

        if (!index->slots[at].mark)
            break;
        if (index->slots[at].mark == mark_of(probe->hash)) {
            probe->value = index->slots[at].value;
            return true;
        }
    }
    return false;
}

static void place(struct report_index_slot *slots, size_t capacity, struct report_index_slot slot)
{
    size_t at = slot.mark & (capacity - 1);

    while (slots[at].mark)
        at = (at + 1) & (capacity - 1);
    slots[at] = slot;
}

static bool grow(struct report_index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : 16;
    struct report_index_slot *slots = calloc(capacity, sizeof *slots);

    if (!slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].mark)
            place(slots, capacity, index->slots[i]);
    free(index->slots);
    index->slots = slots;
    index->capacity = capacity;
    return true;
}

bool report_index_add(struct report_index *index, uint64_t hash, uint64_t value)
{
    if (2 * index->count >= index->capacity && !grow(index))
        return false;
    place(index->slots, index->capacity, (struct report_index_slot){mark_of(hash), value});
    index->count++;
    return true;
}

void report_index_free(struct report_index *index)
{
    free(index->slots);
    *index = (struct report_index){0};
}

uint64_t report_hash_number(uint64_t hash, uint64_t number)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);

    hash = (hash * odd + number + 1) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 29;
}

uint64_t report_hash_bytes(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;

        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = report_hash_number(hash, word);
    }
    return report_hash_number(hash, size);
}

uint64_t report_hash_text(uint64_t hash, const char *text)
{
    return report_hash_bytes(hash, text, strlen(text));
}
