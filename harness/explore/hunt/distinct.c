#include "explore/hunt/distinct.h"

#include "sim/random.h"

enum {
    REMEMBERED_MAX = 1 << 24,
    WAITING_MAX = 1 << 20,
};

/* Returns the slot that holds the hash, or else an empty one. */
static uint64_t *slot_of(const struct distinct *distinct, uint64_t hash)
{
    size_t i = (size_t)((unsigned __int128)sim_mix(hash) * distinct->capacity >> 64);

    while (distinct->slots[i] && distinct->slots[i] != hash)
        i = i + 1 < distinct->capacity ? i + 1 : 0;
    return &distinct->slots[i];
}

static void make_room(struct distinct *distinct, size_t count)
{
    struct distinct old = *distinct;
    size_t needed = count + count / 2 + 1;

    if (needed <= old.capacity)
        return;
    distinct->capacity = SIM_MAX(needed, 2 * old.capacity);
    distinct->slots = sim_alloc_touched(distinct->capacity, sizeof *old.slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(distinct, old.slots[i]) = old.slots[i];
    free(old.slots);
}

void distinct_update(struct distinct *distinct)
{
    make_room(distinct, SIM_MIN(distinct->count + distinct->waiting.count, REMEMBERED_MAX));
    SIM_EACH (hash, distinct->waiting) {
        if (distinct->count == REMEMBERED_MAX) {
            distinct->is_floor = true;
            break;
        }

        uint64_t *slot = slot_of(distinct, *hash);

        distinct->count += *slot == 0;
        *slot = *hash;
    }
    distinct->waiting.count = 0;
}

void distinct_add(struct distinct *distinct, uint64_t hash)
{
    *SIM_PUSH(distinct->waiting) = hash | 1;
    if (distinct->waiting.count == WAITING_MAX)
        distinct_update(distinct);
}

void distinct_free(struct distinct *distinct)
{
    free(distinct->slots);
    free(distinct->waiting.items);
    *distinct = (struct distinct){0};
}
