/* Turns a real crash or hang during a simulation into a report that says where the run stood. */
#ifndef HARNESS_GUARD_H
#define HARNESS_GUARD_H

/* Until guard_stop, a crash, or ten seconds in which a simulation gets nowhere, prints a report on
 * standard error and ends the process with status 1. Under a debugger, nothing is a hang. Both
 * strings are printed as they are, and are borrowed. */
void guard_start(const char *scenario_path, const char *repeat_command);
void guard_stop(void);

/* For a process whose output nobody reads: it ends without the cost of a report, where it can. */
void guard_hush_sanitizers(void);

#endif
