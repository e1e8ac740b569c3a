/* `run --seeds N`: a survey, as a table or as JSON. */
#ifndef HARNESS_SEEDS_H
#define HARNESS_SEEDS_H

#include "cli/view.h"

/* Adds the checks that fired to `errors`. */
enum status seeds_run(const struct subject *subject, uint64_t seed_count,
                      const struct view_options *options, struct sim_text *errors);

#endif
