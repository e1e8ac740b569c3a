/* Runs a scenario with many seeds, to tell a stack's bias from its noise.
 *
 * A share is a stack's own hits, or its own true time, over those of its whole profile. It is 0 in
 * a run that has none. The arithmetic is in integers, so no compiler or machine changes a digit. */
#ifndef HARNESS_SURVEY_H
#define HARNESS_SURVEY_H

#include "workers/subject.h"

/* In parts per million. */
struct survey_row {
    char *stack;                 /* as in folded output */
    int64_t true_ppm, share_ppm; /* means over the runs */
    int64_t bias_ppm;            /* the second less the first */
    int64_t spread_ppm;          /* the sample standard deviation of the share */
};

struct survey {
    const struct subject *subject; /* its seed is the first, and the others count up from it */
    uint64_t seed_count;           /* SIM_MIN_SEEDS to SIM_MAX_SEEDS */
    const char *title;             /* the one profile to look at, or NULL */
    size_t worker_count;           /* 0 is one for each CPU */

    /* The rest starts as zeros, and is what survey_run found. */
    SIM_ARRAY(struct survey_row) rows; /* by true share, largest first; then by stack */
    struct sim_range samples;          /* the fewest and the most of any run */
    uint64_t runs_with[CHECK_COUNT], first_seeds[CHECK_COUNT]; /* in which each check fired */
    struct violation violations[CHECK_COUNT]; /* of that seed, but with the count of all */
};

/* The runs are made in forks. One that does not come back ends the survey, with a status other
 * than OK and a message in `errors`. */
enum status survey_run(struct survey *survey, struct sim_text *errors);
void survey_free(struct survey *survey);

/* Says whether the check failed any run, and if so adds how to repeat the first. */
bool survey_describe_check(struct sim_text *out, const struct survey *survey, enum check check);

/* To hundredths of a percent, which is how shares are printed and expected. */
int32_t survey_round(int64_t ppm);
void survey_add_percent(struct sim_text *out, int32_t hundredths);

#endif
