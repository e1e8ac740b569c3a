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

bool report_make_room(struct report_profile *profile, void *array, uint32_t count, size_t size)
{
    void *items;

    profile->failed |= count == UINT32_MAX;
    if (count & (count - 1)) /* the capacity is the next power of two */
        return !profile->failed;
    memcpy(&items, array, sizeof items);
    items = realloc(items, (count ? 2 * (size_t)count : 1) * size);
    if (items)
        memcpy(array, &items, sizeof items);
    profile->failed |= !items;
    return !profile->failed;
}

const void *report_intern(struct report_profile *profile, const void *bytes, size_t size)
{
    struct report_entry *entry =
        report_index_at(&profile->storage->copies, size ? bytes : "", size);

    profile->failed |= !entry;
    return entry ? entry->key : NULL;
}

const char *report_intern_text(struct report_profile *profile, const char *text)
{
    return report_intern(profile, text ? text : "", text ? strlen(text) + 1 : 1);
}

void *report_item(struct report_profile *profile, void *array, uint32_t *count, size_t size,
                  const int64_t *key, size_t key_size)
{
    /* Its value is one more than the item's place. */
    struct report_entry *entry = report_index_at(&profile->storage->items, key, key_size);
    char *items;

    profile->failed |= !entry;
    if (profile->failed || (!entry->value && !report_make_room(profile, array, *count, size)))
        return NULL;
    memcpy(&items, array, sizeof items);
    if (!entry->value) {
        memset(items + *count * size, 0, size);
        entry->value = ++*count;
    }
    return items + (entry->value - 1) * size;
}
