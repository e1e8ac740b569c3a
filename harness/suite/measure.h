/* Finds in a run the number that an expectation is about. */
#ifndef HARNESS_MEASURE_H
#define HARNESS_MEASURE_H

#include "run/result.h"
#include "sim/map.h"

/* Remembers the last sum of profiles, which the next expectation is likely to need too. */
struct measurer {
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

void measurer_init(struct measurer *measurer, const struct run_result *result);
void measurer_free(struct measurer *measurer);

/* The expectation must be about one run, and not over seeds. */
struct measurement measurer_measure(struct measurer *measurer,
                                    const struct sim_expectation *expectation);

#endif
