/* What a profile keeps to itself, shared by the files that build one. */
#ifndef REPORT_STORAGE_H
#define REPORT_STORAGE_H

#include "model/index.h"
#include "report/profile.h"

struct report_profile_storage {
    struct report_index functions, children;
    struct report_index scripts; /* the script id, above the index of a function */
    struct report_index deopts, allocations, tags; /* the node, above the place in its array */

    uint8_t *packed; /* the listed samples */
    size_t packed_capacity;
    struct report_cursor last; /* as it would stand after reading them all */

    bool has_span, mixed_intervals;
};

static inline uint64_t report_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline const char *report_or_empty(const char *text)
{
    return text ? text : "";
}

/* Makes room for `needed` bytes. Returns false, having changed nothing, if there is no memory. */
bool report_reserve(uint8_t **bytes, size_t *capacity, size_t needed);

/* The two steps of adding a profile, the core's or a report's, to another. The first adds the hits
 * by state and by tag, takes the interval and widens the span of time. */
void report_merge_info(struct report_profile *profile, const struct prof_profile_info *info);
/* Adds the source's node `id`, and sets `ids[id]` to what it is called here. Nodes come in order,
 * and the caller has set `ids[REPORT_ROOT]`. */
void report_merge_node(struct report_profile *profile, uint32_t *ids, uint32_t id,
                       const struct prof_node *node);

/* These mark the profile as failed, and return NULL or false, if there is no memory. */

/* Makes room for one more in an array that has only ever grown this way, and so needs no stored
 * capacity. `array` is the address of the pointer to it. */
bool report_make_room(struct report_profile *profile, void *array, uint32_t count, size_t size);
void *report_copy(struct report_profile *profile, const void *bytes, size_t size);
char *report_copy_text(struct report_profile *profile, const char *text);
bool report_remember(struct report_profile *profile, struct report_index *index, uint64_t hash,
                     uint64_t value);

#endif
