/* The signal handlers of the program that the guest lives in. */
#ifndef SIM_OS_PROGRAM_H
#define SIM_OS_PROGRAM_H

#include <signal.h>
#include <stdbool.h>

/* What the program has for the sampling signal, if it uses that too. */
const struct sigaction *sim_program_action(void);
/* Says whether the action is the program's, and if so counts a run of its handler. */
bool sim_program_takes(const struct sigaction *action);

void sim_program_begin(void);
/* If so, the guest is not to blame for the action that is left at the end. */
bool sim_program_has_displaced(int signal);
/* The signal's action, or for one from sim_thread_suspend the collector's. */
const struct sigaction *sim_program_action_for(const siginfo_t *info);

#endif
