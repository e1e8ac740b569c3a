/* A profile's timestamped samples, packed. Each is two varints: the time since the one before, and
 * the node's id above a bit that says whether a new state and tag follow, as a byte each. */
#ifndef PROF_SAMPLE_LIST_H
#define PROF_SAMPLE_LIST_H

#include "profcore.h"

#define PROF_SAMPLE_LIST_FIRST_BYTES 4096

/* Zeros are an empty list. Its first bytes are inside it, so about a thousand samples need no
 * memory. */
struct prof_sample_list {
    uint8_t *grown; /* all the bytes, once they no longer fit in `first` */
    size_t size, capacity;
    uint64_t time_ns; /* these three are the last sample's */
    uint8_t state, tag;
    uint8_t first[PROF_SAMPLE_LIST_FIRST_BYTES];
};

/* A time before the last is taken as the last. Returns false without memory. */
bool prof_sample_list_add(struct prof_sample_list *list, uint64_t time_ns, uint32_t node,
                          uint8_t state, uint8_t tag);
bool prof_sample_list_next(const struct prof_sample_list *list, struct prof_cursor *cursor);

#endif
