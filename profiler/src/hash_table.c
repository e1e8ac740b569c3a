#include "hash_table.h"

#include <stdlib.h>

void prof_hash_table_init(struct prof_hash_table *table)
{
    *table =
        (struct prof_hash_table){.buckets = table->first_buckets, .mask = PROF_FIRST_BUCKETS - 1};
}

void prof_hash_table_destroy(struct prof_hash_table *table)
{
    if (table->buckets != table->first_buckets)
        free(table->buckets);
}

static void push(struct prof_link **bucket, struct prof_link *link)
{
    link->next = *bucket;
    *bucket = link;
}

/* Without memory the chains merely get longer. */
static void try_to_grow(struct prof_hash_table *table)
{
    size_t mask = table->mask * 2 + 1;
    struct prof_link **buckets = calloc(mask + 1, sizeof *buckets);

    if (!buckets)
        return;
    for (size_t i = 0; i <= table->mask; i++) {
        for (struct prof_link *link = table->buckets[i], *next; link; link = next) {
            next = link->next;
            push(&buckets[link->hash & mask], link);
        }
    }
    prof_hash_table_destroy(table);
    table->buckets = buckets;
    table->mask = mask;
}

void prof_hash_table_add(struct prof_hash_table *table, struct prof_link *link, uint64_t hash)
{
    if (table->count++ > table->mask)
        try_to_grow(table);
    link->hash = hash;
    push(&table->buckets[hash & table->mask], link);
}

void prof_hash_table_remove(struct prof_hash_table *table, struct prof_link *link)
{
    struct prof_link **place = &table->buckets[link->hash & table->mask];

    while (*place != link)
        place = &(*place)->next;
    *place = link->next;
    table->count--;
}
