/* A failure for a test to shrink or save. */
#ifndef FINDING_H
#define FINDING_H

#include "explore/hunt/hunt.h"
#include "tests/run/trial.h"

static inline struct hunt hunt_of(const struct subject *subject, enum sim_strategy strategy)
{
    return (struct hunt){.target = {subject->scenario, subject->adapter, 1, .injects = true},
                         .strategy = strategy,
                         .schedule_seed = 1,
                         .bound = 2,
                         .runs = 1000000,
                         .workers = 1};
}

static inline struct hunt_result must_find(const struct hunt *hunt)
{
    struct hunt_result result;

    hunt_run(hunt, &result);
    if (!result.finding) {
        fputs("the hunt found no failure\n", stderr);
        abort();
    }
    return result;
}

#endif
