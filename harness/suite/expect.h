/* Holds a run to the expectations in its scenario's `expect`. */
#ifndef HARNESS_EXPECT_H
#define HARNESS_EXPECT_H

#include "workers/subject.h"

/* Validates the names that the loader cannot: those of counters, verdicts and checks. Returns
 * false, having added to `errors`, if any is unknown. */
bool expect_validate(const struct subject *subject, struct sim_text *errors);

bool expect_needs_samples(const struct sim_scenario *scenario);

/* Adds what the expectation is about, such as "self of 'main;parse' at line 3". */
void expect_add_subject(struct sim_text *out, const struct sim_expectation *expectation);

/* Describes each expectation about this one run that fails, and says whether all held. */
bool expect_evaluate(const struct subject *subject, const struct run_result *result,
                     struct sim_text *failures);

#endif
