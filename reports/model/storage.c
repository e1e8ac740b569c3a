#include "model/storage.h"

#include <stdlib.h>
#include <string.h>

bool report_reserve(uint8_t **bytes, size_t *capacity, size_t needed)
{
    if (needed <= *capacity)
        return true;

    uint8_t *grown = realloc(*bytes, 2 * needed);
    if (!grown)
        return false;
    *bytes = grown;
    *capacity = 2 * needed;
    return true;
}

static bool note(struct report_profile *profile, bool succeeded)
{
    if (!succeeded)
        profile->failed = true;
    return succeeded;
}

bool report_make_room(struct report_profile *profile, void *array, uint32_t count, size_t size)
{
    void *items;

    if (count & (count - 1)) /* the capacity is the next power of two */
        return note(profile, count < UINT32_MAX);
    memcpy(&items, array, sizeof items);
    items = realloc(items, (count ? 2 * (size_t)count : 1) * size);
    if (items)
        memcpy(array, &items, sizeof items);
    return note(profile, items != NULL);
}

void *report_copy(struct report_profile *profile, const void *bytes, size_t size)
{
    void *copy = malloc(size ? size : 1);

    if (note(profile, copy != NULL) && size)
        memcpy(copy, bytes, size);
    return copy;
}

char *report_copy_text(struct report_profile *profile, const char *text)
{
    text = report_or_empty(text);
    return report_copy(profile, text, strlen(text) + 1);
}

bool report_remember(struct report_profile *profile, struct report_index *index, uint64_t hash,
                     uint64_t value)
{
    return note(profile, report_index_add(index, hash, value));
}
