/* Turns a real crash or hang during a simulation into a report that says where the run stood. */
#ifndef HARNESS_GUARD_H
#define HARNESS_GUARD_H

#include <stdbool.h>
#include <stdint.h>

/* Until guard_stop, a crash, or ten seconds in which a simulation gets nowhere, prints a report on
 * standard error and ends the process with status 1. Under a debugger, nothing is a hang. Both
 * strings are printed as they are, and are borrowed. */
void guard_start(const char *scenario_path, const char *repeat_command);
void guard_stop(void);

/* While this is on, the run waits for whoever reads its output, which is no hang. */
void guard_set_waiting(bool waiting);

/* For a process whose output nobody reads: it ends without the cost of a report, where it can. */
void guard_skip_reports(void);

/* For later guards, here and in forks: how long a run may stand still, in place of ten seconds. */
void guard_set_hang_timeout(uint64_t ns);
/* A hang will set `*hung` before it ends the process. */
void guard_flag_hang(bool *hung);
/* The report of a crash or a hang will set `*reported`. */
void guard_flag_report(bool *reported);

#endif
