/* `check --review`: asks on standard input whether to accept each changed golden. */
#ifndef HARNESS_REVIEW_H
#define HARNESS_REVIEW_H

#include "suite/outcome.h"

enum review_state {
    REVIEW_ASKING,
    REVIEW_ACCEPTING_ALL,
    REVIEW_OVER
};

/* For an outcome that proposes a golden. If that is accepted the outcome becomes a pass, and
 * otherwise it no longer proposes one. Says whether its failures were shown. */
bool review_outcome(enum review_state *state, struct outcome *outcome, bool color);

#endif
