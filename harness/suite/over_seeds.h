/* Holds a scenario to its expectations about many runs: `share`, `bias` and `spread`. */
#ifndef HARNESS_OVER_SEEDS_H
#define HARNESS_OVER_SEEDS_H

#include "workers/subject.h"

/* Describes each expectation that fails, and each check that fires in those runs without being
 * expected. Neighbouring expectations with the same seeds and profile share their runs. */
enum status over_seeds_evaluate(const struct subject *subject, struct sim_text *failures);

#endif
