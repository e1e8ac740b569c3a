/* Finds in a run the number that an expectation is about. */
#ifndef HARNESS_MEASURE_H
#define HARNESS_MEASURE_H

#include "run/result.h"
#include "sim/arena.h"
#include "sim/map.h"

/* Keeps each sum of profiles that an expectation has needed. */
struct measurer {
    const struct run_result *result;
    struct sim_names titles;
    struct sim_names spelt_titles; /* as folded output has them */
    run_profile_list *by_title;
    struct indexed_sum *sums; /* one for each title, then all, then all under their titles */
    struct sim_arena arena;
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
