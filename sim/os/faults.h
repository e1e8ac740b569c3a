/* Real faults in guest code, such as a guarded read that raises SIGSEGV. One that the guest has a
 * handler for goes there. Any other goes to whatever the real process had, and is a crash. */
#ifndef SIM_OS_FAULTS_H
#define SIM_OS_FAULTS_H

#include <signal.h>
#include <stdbool.h>

/* Returns the action with which a run starts, or NULL for a signal that no fault raises. */
const struct sigaction *sim_fault_original(int signal);
/* Follows a change of the signal's simulated action. */
void sim_fault_watch(int signal);
/* Ends the process as that fault would. */
void sim_fault_crash(int signal);

void sim_faults_begin(void);
void sim_faults_finish(void);

#endif
