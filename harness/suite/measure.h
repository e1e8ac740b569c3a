/* Finds in a run the number that an expectation makes a claim about. */
#ifndef HARNESS_MEASURE_H
#define HARNESS_MEASURE_H

#include "run/run.h"
#include "sim/map.h"

/* Remembers the last sum of profiles, which the next claim is likely to need too. */
struct gauge {
    const struct run_result *result;
    struct sim_names titles;
    struct run_profile sum;
    const char *sum_title;
    bool sum_under_titles;
};

struct measurement {
    uint64_t count;
    bool stack_missing;
};

void gauge_init(struct gauge *gauge, const struct run_result *result);
void gauge_free(struct gauge *gauge);

struct measurement gauge_measure(struct gauge *gauge, const struct sim_expectation *claim);

#endif
