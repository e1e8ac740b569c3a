#include "array.h"

#include <stdlib.h>

#define FIRST_BYTES 64

bool prof_array_grow(struct prof_array *array, size_t extra, size_t item_bytes)
{
    size_t capacity = array->capacity ? array->capacity * 2 : FIRST_BYTES / item_bytes;

    if (capacity < array->count + extra)
        capacity = array->count + extra;
    void *items = realloc(array->items, capacity * item_bytes);
    if (!items)
        return false;
    array->items = items;
    array->capacity = capacity;
    return true;
}
