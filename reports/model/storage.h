/* What a profile keeps to itself, shared by the files that build one. */
#ifndef REPORT_STORAGE_H
#define REPORT_STORAGE_H

#include "model/index.h"
#include "report/profile.h"

struct report_profile_storage {
    struct report_index copies;  /* of strings and of deopts' frames */
    struct report_index items;   /* see REPORT_ITEM */
    struct report_index scripts; /* from a script id to the first function that named it */

    uint8_t *packed; /* the listed samples */
    size_t packed_capacity;
    struct report_cursor last; /* as it would stand after reading them all */

    bool has_span, mixed_intervals;
};

/* Makes room for `needed` bytes. Returns false, having changed nothing, if there is no memory. */
bool report_reserve(uint8_t **bytes, size_t *capacity, size_t needed);

/* These mark the profile as failed, and return NULL or false, if there is no memory. */

/* Makes room for one more in an array that has only ever grown this way, and so needs no stored
 * capacity. `array` is the address of the pointer to it. */
bool report_make_room(struct report_profile *profile, void *array, uint32_t count, size_t size);

/* Return the profile's one copy of some bytes, so that equal things have equal addresses. A NULL
 * text is taken as "". */
const void *report_intern(struct report_profile *profile, const void *bytes, size_t size);
const char *report_intern_text(struct report_profile *profile, const char *text);

enum report_array {
    REPORT_FUNCTIONS,
    REPORT_NODES,
    REPORT_DEOPTS,
    REPORT_ALLOCATIONS,
    REPORT_TAGS
};

/* Returns the item of an array that has a key, and first appends one of zeros if there is none.
 * The key is an enum report_array and then any numbers. Returns NULL once the profile has failed.
 */
#define REPORT_ITEM(profile, array, count, ...)                                   \
    ((__typeof__(array))report_item(profile, &(array), &(count), sizeof *(array), \
                                    (int64_t[]){__VA_ARGS__}, sizeof(int64_t[]){__VA_ARGS__}))
void *report_item(struct report_profile *profile, void *array, uint32_t *count, size_t size,
                  const int64_t *key, size_t key_size);

#endif
