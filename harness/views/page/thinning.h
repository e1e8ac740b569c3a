/* Ways to keep a run of any length in bounded memory. All depend on their input alone. */
#ifndef HARNESS_PAGE_THINNING_H
#define HARNESS_PAGE_THINNING_H

#include "sim/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Says whether the item is the one that is kept of its aligned run of 2^level. What a level keeps,
 * all lower levels keep. The place in the run is scattered, since every Nth item of a periodic
 * program would show the very aliasing that the page is meant to teach. */
bool thinning_keeps(uint64_t ordinal, unsigned level);

struct span {
    uint64_t end_ns; /* it begins where the one before ends */
    uint32_t stack;
};

/* What one thread ran, and when. Set `start_ns` and `most`; the rest starts as zeros. */
struct spans {
    struct span *items;
    size_t count, capacity;
    uint64_t start_ns;
    size_t most; /* at least 2 */
    uint64_t
        grain_ns; /* neighbours that are both shorter than this are one; 0 while all is exact */
};

/* The stack ran from the end of the last span until `end_ns`, if that is later. */
void spans_add(struct spans *spans, uint32_t stack, uint64_t end_ns);

#endif
