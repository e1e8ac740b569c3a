/* The sweep of a profiler that gives only totals: one run for each step, each in a fork. A first
 * run sends no signal, and its totals are taken off those of the others. What is left is the one
 * sample, whatever the profiler made of its timer's ticks. */
#ifndef HARNESS_SWEEP_APART_H
#define HARNESS_SWEEP_APART_H

#include "workers/subject.h"

/* The result has the verdicts and violations of all the runs, the counters of the first, and no
 * profile. If the request names a step, that one runs in this process. */
void sweep_apart(const struct subject *subject, struct run_request request,
                 struct run_result *result);

#endif
