/* What came of checking one scenario, in a form that a worker can send to its parent. */
#ifndef HARNESS_OUTCOME_H
#define HARNESS_OUTCOME_H

#include "workers/program.h"

struct outcome {
    enum status status;
    struct sim_text reasons;  /* for a status other than OK: a few words each, on one line */
    struct sim_text failures; /* for standard output */
    struct sim_text errors;   /* for standard error: bad input, and whatever the worker printed */
    struct sim_text golden;   /* of the run */
    struct sim_text stored;   /* the golden that it was held to, if pages are wanted */
    struct sim_text accepted; /* the path that --update writes it to, or empty */
};

void outcome_fail(struct outcome *outcome, enum status status, const char *reason);

void outcome_pack(const struct outcome *outcome, struct sim_text *bytes);
/* Adds a packed outcome to this one. */
void outcome_unpack(struct outcome *outcome, const struct sim_text *bytes);
void outcome_free(struct outcome *outcome);

#endif
