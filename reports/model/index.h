/* A hash table whose keys are any bytes. It keeps a copy of each, which never moves. */
#ifndef REPORT_INDEX_H
#define REPORT_INDEX_H

#include <stddef.h>
#include <stdint.h>

struct report_entry {
    struct report_entry *older;
    uint32_t size;
    uint32_t value; /* 0 when the entry is made */
    uint64_t key[];
};

/* Starts as zeros. */
struct report_index {
    struct report_slot *slots;
    struct report_entry *newest;
    size_t capacity, count;
};

/* Returns NULL if the key is not there. */
struct report_entry *report_index_find(const struct report_index *index, const void *key,
                                       size_t size);
/* Adds the key if it is not there. Returns NULL if there is no memory, or the key has 4 GiB. */
struct report_entry *report_index_at(struct report_index *index, const void *key, size_t size);
void report_index_free(struct report_index *index);

#endif
