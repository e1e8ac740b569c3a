/* Records about the guest's memory, by address. Those of a range that is freed are forgotten, so
 * that no run depends on which addresses the allocator happens to use again. */
#ifndef SIM_OS_SHADOW_H
#define SIM_OS_SHADOW_H

#include "sim/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* The first field of a record. */
struct sim_shadow_entry {
    uintptr_t address;
    struct sim_shadow_entry *next;
};

struct sim_shadow {
    size_t record_bytes, bucket_count; /* the second is a power of two */
    struct sim_shadow_bucket {
        struct sim_shadow_entry *first;
        bool listed;
    } * buckets;
    SIM_ARRAY(struct sim_shadow_bucket *) listed; /* each that has had a record in this run */
    struct sim_shadow_entry *spare;
};

enum {
    SIM_SHADOW_GRAIN = 16 /* so many neighbouring addresses share a bucket */
};

static inline struct sim_shadow_bucket *sim_shadow_bucket(const struct sim_shadow *shadow,
                                                          uintptr_t address)
{
    return &shadow->buckets[address / SIM_SHADOW_GRAIN & (shadow->bucket_count - 1)];
}

/* Returns the record, or NULL. The shadow must have been opened. */
static inline void *sim_shadow_find(const struct sim_shadow *shadow, uintptr_t address)
{
    struct sim_shadow_entry *entry = sim_shadow_bucket(shadow, address)->first;

    while (entry && entry->address != address)
        entry = entry->next;
    return entry;
}

/* Forgets everything. */
void sim_shadow_open(struct sim_shadow *shadow);
/* Returns a record whose other fields hold junk. It may be called in any mode. */
void *sim_shadow_add(struct sim_shadow *shadow, uintptr_t address);
/* Shows each record to `last_look`, if that is not NULL. */
void sim_shadow_forget(struct sim_shadow *shadow, const void *start, size_t bytes,
                       void (*last_look)(const void *record));

#endif
