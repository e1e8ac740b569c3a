/* What the tests of the checks and the judge share: the least profiler that is sound, and a run. */
#ifndef TRIAL_H
#define TRIAL_H

#include "run/run.h"
#include "suite.h"

/* Handles SIGPROF from setup to teardown, sends none, and declines every tick. It keeps no state,
 * so a run that ends early does the next no harm. */
extern const struct profsim_adapter sound_adapter;

/* Returns 0 or -1, as sigaction does. */
int handle_sigprof(void (*handler)(int));

/* Ends the test if the scenario's text does not load. The result's profiles must not be read. */
struct run_result trial_run(const char *text, const struct profsim_adapter *adapter);

#endif
