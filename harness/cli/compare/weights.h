/* One side of a comparison: stacks of names, each with a weight in any unit. */
#ifndef HARNESS_COMPARE_WEIGHTS_H
#define HARNESS_COMPARE_WEIGHTS_H

#include "report/profile.h"
#include "sim/source.h"

struct weights {
    struct report_profile *profile;
    uint64_t total;
    struct sim_text name; /* scratch */
};

void weights_init(struct weights *weights);
void weights_free(struct weights *weights);

/* Finds or adds a frame. So that formats agree, blanks around the name do not count, and an empty
 * name is (anonymous). */
uint32_t weights_frame(struct weights *weights, uint32_t caller, const char *name, size_t length);
/* Returns false, having added nothing, if the total would pass 2^64 - 1. */
bool weights_add(struct weights *weights, uint32_t frame, uint64_t weight);
bool weights_add_profile(struct weights *weights, const struct report_profile *profile);

/* The readers take any text, in linear time. Each returns false at the first fault, having added a
 * located message to `errors`. */
bool weights_read_folded(struct weights *weights, const struct sim_source *source,
                         struct sim_text *errors);
bool weights_read_cpuprofile(struct weights *weights, const struct sim_source *source,
                             struct sim_text *errors);

#endif
