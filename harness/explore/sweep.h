/* A sweep: a sample at every step of the VM.
 *
 * A profiler that gives only totals gets one run for each step, each in a fork. A first run sends
 * no signal, and its totals are taken off those of the others. What is left is the one sample,
 * whatever the profiler made of its timer's ticks. */
#ifndef HARNESS_SWEEP_H
#define HARNESS_SWEEP_H

#include "workers/subject.h"

/* `step` is the only one to sample at, or 0. With many runs, the result has the verdicts and
 * violations of all, and the counters of the first. A bounded sweep, for one of many scenarios,
 * thins a long one out as sweep_takes says, and returns the number of steps that it swept. */
uint64_t sweep_run(const struct subject *subject, uint64_t step, bool bounded, size_t worker_count,
                   struct run_result *result);

#endif
