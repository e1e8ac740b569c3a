/* What the harness's tests share: the least profiler that is sound, a run, and a subject. */
#ifndef TRIAL_H
#define TRIAL_H

#include "suite.h"
#include "workers/subject.h"

/* Five lines: main runs for 2 ms, and its callee parse for 3. */
#define MAIN_AND_PARSE                                                           \
    "functions:\n  main: [{work: 2ms}, {call: parse}]\n  parse: [{work: 3ms}]\n" \
    "isolates:\n  app: [{call: main}]\n"

/* f runs for 2 ms under `outer` alone, and then for 2 under `inner` too. */
#define TWO_TITLES                    \
    "functions: {f: [{work: 2ms}]}\n" \
    "isolates: {app: [{start: outer}, {call: f}, {start: inner}, {call: f}]}\n"

/* Handles SIGPROF from setup to teardown, sends none, and declines every tick. It keeps no state,
 * so a run that ends early does the next no harm. */
extern const struct profsim_adapter sound_adapter;

/* Returns 0 or -1, as sigaction does. */
int handle_sigprof(void (*handler)(int));

/* Ends the test if the scenario's text does not load. The result's profiles must not be read. */
struct run_result trial_run(const char *text, const struct profsim_adapter *adapter);

/* Loads the text as the file "s", with the profiler that it names or else `adapter`. Ends the test
 * if it does not load. */
SIM_PRINTF(2, 3)
struct subject trial_subject(const struct profsim_adapter *adapter, const char *format, ...);

/* Says whether the text has that part, or for "" whether it is empty. If not, it prints both. */
bool trial_says(const struct sim_text *text, const char *part);

/* Says whether a run fires the check with that in its message, or for "" whether it fires none. */
bool trial_fires(const char *text, const struct profsim_adapter *adapter, enum check check,
                 const char *message);

#endif
