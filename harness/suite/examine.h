/* Checks one scenario: two runs, its `expect` and its golden. */
#ifndef HARNESS_EXAMINE_H
#define HARNESS_EXAMINE_H

#include "cli/check_suite.h"
#include "suite/outcome.h"
#include "workers/pool.h"

/* The runs happen in forks. It prints nothing and writes no golden. */
void examine(const struct check_options *options, const char *path, struct outcome *outcome);

/* Adds what a worker found, or how it died. Says whether it finished. */
bool examine_collect(const struct check_options *options, const char *path, const struct pool *pool,
                     const struct pool_result *result, struct outcome *outcome);

#endif
