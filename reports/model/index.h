/* A hash index over things that are kept elsewhere, each known by a number. */
#ifndef REPORT_INDEX_H
#define REPORT_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as zeros. */
struct report_index {
    struct report_index_slot *slots;
    size_t capacity, count;
};

/* A search for the values that were added under one hash. Set `hash` and leave the rest 0. */
struct report_probe {
    uint64_t hash;
    uint64_t value;
    size_t steps;
};

/* Moves to the next such value, which the caller still has to compare with its key. */
bool report_index_next(const struct report_index *index, struct report_probe *probe);
/* Returns false if there is no memory. */
bool report_index_add(struct report_index *index, uint64_t hash, uint64_t value);
void report_index_free(struct report_index *index);

/* Each extends a hash, which may start as anything. */
uint64_t report_hash_number(uint64_t hash, uint64_t number);
uint64_t report_hash_bytes(uint64_t hash, const char *bytes, size_t size);
uint64_t report_hash_text(uint64_t hash, const char *text);

#endif
