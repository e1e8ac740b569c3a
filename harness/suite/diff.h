/* Unified diffs, as `patch` reads them. */
#ifndef HARNESS_DIFF_H
#define HARNESS_DIFF_H

#include "sim/text.h"

/* Adds nothing if the lines are the same. The diff is a shortest one, unless that would have over a
 * thousand changed lines. `path` may be NULL. Control characters are escaped. */
void diff_unified(struct sim_text *out, const char *path, const char *expected, const char *actual);

#endif
