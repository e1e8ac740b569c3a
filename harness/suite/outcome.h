/* What came of one scenario, in a form that a worker can send to its parent. */
#ifndef HARNESS_OUTCOME_H
#define HARNESS_OUTCOME_H

#include "workers/allowed.h"
#include "workers/pool.h"

struct outcome {
    enum status status;
    struct sim_text reasons;    /* for a status other than OK: a few words each, on one line */
    struct sim_text remarks;    /* whatever the status: what was done, in the same form */
    struct sim_text allowances; /* a line with the reason for each allowed check that fired */
    struct sim_text failures;   /* for standard output */
    struct sim_text errors;     /* for standard error: bad input, and whatever the worker printed */
    struct sim_text golden;     /* of the run */
    struct sim_text stored;     /* the golden that it was held to, if pages are wanted */
    struct sim_text accepted;   /* the path that --update or --review is to write it to, or empty */
    /* If a changed golden is its only failure: a line that sums the change up, and then whatever
     * else must be equal for two changes to be alike. */
    struct sim_text change;
};

/* STATUS_OK changes nothing. */
void outcome_fail(struct outcome *outcome, enum status status, const char *reason);
void outcome_remark(struct outcome *outcome, const char *format, ...) SIM_PRINTF(2, 3);
/* Remarks on a check that is allowed, unless its count is 0. `unit` is what was counted. */
void outcome_allow(struct outcome *outcome, const struct subject *subject, enum check check,
                   uint64_t count, const char *unit);
/* Fails it for each check of the run that is not excused, and remarks on the allowed ones. */
void outcome_judge(struct outcome *outcome, const struct subject *subject,
                   const struct run_result *result);

void outcome_pack(const struct outcome *outcome, struct sim_text *bytes);
/* Adds the outcome that a worker packed, and returns what follows it in the reply. If the worker
 * died, it adds how and returns NULL. */
const char *outcome_collect(struct outcome *outcome, const struct pool_result *result,
                            const char *path, const char *repeat_command);
void outcome_free(struct outcome *outcome);

#endif
