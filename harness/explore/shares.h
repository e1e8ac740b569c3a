/* What a survey keeps of one run, as bytes that a fork can send to its parent. */
#ifndef HARNESS_SHARES_H
#define HARNESS_SHARES_H

#include "run/run.h"

/* The bytes begin with this, and go on with the message and the detail of each violation, as
 * strings, and then the shares. */
struct shares_heading {
    uint64_t samples;
    size_t text_bytes;                        /* of those strings */
    struct violation violations[CHECK_COUNT]; /* without their texts */
};

/* In parts per billion. It is followed by its stack, as a string. */
struct share {
    uint64_t sampled_ppb, true_ppb;
};

/* Adds the stacks with hits or time of their own, in the profiles with that title or in all. */
void shares_pack(struct sim_text *bytes, const struct run_result *result, const char *title);

struct shares_heading shares_heading_of(const struct sim_text *bytes);
/* Returns the whole violation, whose texts are to be freed. */
struct violation shares_violation(const struct sim_text *bytes, enum check check);
/* Reads the next share and returns its stack, or NULL after the last. `offset` starts as 0. */
const char *shares_next(const struct sim_text *bytes, size_t *offset, struct share *share);

#endif
