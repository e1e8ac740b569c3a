/* The guest's numbers for signals. */
#ifndef SIM_OS_SIGNALLING_H
#define SIM_OS_SIGNALLING_H

#include <stdbool.h>

/* A realtime signal ends the run. */
bool sim_signal_is_valid(int signal);

#endif
