/* A profile's timestamped samples, packed. Each is two varints: the time since the one before, and
 * the node's id above a bit that says whether a new state and tag follow, as a byte each. */
#ifndef PROF_SAMPLE_LIST_H
#define PROF_SAMPLE_LIST_H

#include "array.h"
#include "profcore.h"

/* Zeros are an empty list. */
struct prof_sample_list {
    struct prof_array bytes;
    uint64_t time_ns; /* these three are the last sample's */
    uint8_t state, tag;
};

/* Makes room for one more. Returns false without memory. */
bool prof_sample_list_reserve(struct prof_sample_list *list);
/* A time before the last is taken as the last. */
void prof_sample_list_add(struct prof_sample_list *list, uint64_t time_ns, uint32_t node,
                          uint8_t state, uint8_t tag);
bool prof_sample_list_next(const struct prof_sample_list *list, struct prof_cursor *cursor);

#endif
