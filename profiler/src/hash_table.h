/* A chained hash table whose links live in its items, so that adding one cannot fail. */
#ifndef PROF_HASH_TABLE_H
#define PROF_HASH_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define PROF_FIRST_BUCKETS 32

/* The first member of an item. */
struct prof_link {
    struct prof_link *next;
    uint64_t hash;
};

/* It points into itself, so it must not move. */
struct prof_hash_table {
    struct prof_link **buckets;
    size_t mask, count;
    struct prof_link *first_buckets[PROF_FIRST_BUCKETS];
};

static inline uint64_t prof_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t prof_hash_mix_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = prof_hash_mix(hash, (unsigned char)*text);
    return hash;
}

/* The chain that holds every item with this hash, among others. */
static inline struct prof_link *prof_hash_table_chain(const struct prof_hash_table *table,
                                                      uint64_t hash)
{
    return table->buckets[hash & table->mask];
}

void prof_hash_table_init(struct prof_hash_table *table);
/* Leaves the items to their owner. */
void prof_hash_table_destroy(struct prof_hash_table *table);
void prof_hash_table_add(struct prof_hash_table *table, struct prof_link *link, uint64_t hash);
void prof_hash_table_remove(struct prof_hash_table *table, struct prof_link *link);

#endif
