/* Arrays that grow, and stay as they were if they cannot. */
#ifndef PROF_ARRAY_H
#define PROF_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

struct prof_array {
    void *items;
    size_t count, capacity;
};

bool prof_array_grow(struct prof_array *array, size_t extra, size_t item_bytes);

/* Makes room for `extra` items past the count. */
static inline bool prof_array_reserve(struct prof_array *array, size_t extra, size_t item_bytes)
{
    return array->capacity - array->count >= extra || prof_array_grow(array, extra, item_bytes);
}

#endif
