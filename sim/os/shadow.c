#include "shadow.h"

#include "sim/os.h"

static void forget_in(struct sim_shadow *shadow, struct sim_shadow_bucket *bucket, uintptr_t start,
                      size_t bytes, void (*last_look)(const void *record))
{
    for (struct sim_shadow_entry **link = &bucket->first, *entry; (entry = *link);) {
        if (entry->address - start < bytes) {
            if (last_look)
                last_look(entry);
            *link = entry->next;
            entry->next = shadow->spare;
            shadow->spare = entry;
        } else {
            link = &entry->next;
        }
    }
}

void sim_shadow_forget(struct sim_shadow *shadow, const void *start, size_t bytes,
                       void (*last_look)(const void *record))
{
    size_t span = bytes / SIM_SHADOW_GRAIN + 2;

    if (span < shadow->listed.count) {
        for (size_t i = 0; i < span; i++)
            forget_in(shadow, sim_shadow_bucket(shadow, (uintptr_t)start + i * SIM_SHADOW_GRAIN),
                      (uintptr_t)start, bytes, last_look);
    } else {
        SIM_EACH (bucket, shadow->listed)
            forget_in(shadow, *bucket, (uintptr_t)start, bytes, last_look);
    }
}

void sim_shadow_open(struct sim_shadow *shadow)
{
    if (!shadow->buckets)
        shadow->buckets = sim_alloc(shadow->bucket_count, sizeof *shadow->buckets);
    SIM_EACH (bucket, shadow->listed) {
        forget_in(shadow, *bucket, 0, SIZE_MAX, NULL);
        (*bucket)->listed = false;
    }
    shadow->listed.count = 0;
}

void *sim_shadow_add(struct sim_shadow *shadow, uintptr_t address)
{
    bool was_guest = sim_host_enter();
    struct sim_shadow_bucket *bucket = sim_shadow_bucket(shadow, address);
    struct sim_shadow_entry *entry =
        shadow->spare ? shadow->spare : sim_alloc(1, shadow->record_bytes);

    shadow->spare = entry->next;
    *entry = (struct sim_shadow_entry){address, bucket->first};
    if (!bucket->listed)
        *SIM_PUSH(shadow->listed) = bucket;
    *bucket = (struct sim_shadow_bucket){entry, true};
    sim_host_leave(was_guest);
    return entry;
}
