/* Checks one scenario: two runs, its `expect` and its golden. */
#ifndef HARNESS_EXAMINE_H
#define HARNESS_EXAMINE_H

#include "suite/outcome.h"

struct check_options {
    const struct subject_options *subject;
    bool update;
    bool review;        /* a golden that --update would write is proposed, and the scenario fails */
    bool as_is;         /* a profiler that is not a scenario's own answers to its golden alone */
    bool keeps_goldens; /* in the outcome, for a page */
};

/* The runs happen in forks. It prints nothing and writes no golden. */
void examine(const struct check_options *options, const char *path, struct outcome *outcome);

#endif
