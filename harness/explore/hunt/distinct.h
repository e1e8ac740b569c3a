/* Counts the different ones among the hashes of runs. All zeros is an empty count. */
#ifndef HARNESS_DISTINCT_H
#define HARNESS_DISTINCT_H

#include "sim/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct distinct {
    size_t count;  /* as of the last update */
    bool is_floor; /* there were too many to remember */
    uint64_t *slots;
    size_t capacity;
    SIM_ARRAY(uint64_t) waiting;
};

void distinct_add(struct distinct *distinct, uint64_t hash);
/* Call it seldom, since after each fork a write to the table copies its page. */
void distinct_update(struct distinct *distinct);
void distinct_free(struct distinct *distinct);

#endif
