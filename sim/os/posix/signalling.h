/* The guest's numbers for signals. */
#ifndef SIM_OS_SIGNALLING_H
#define SIM_OS_SIGNALLING_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A realtime signal ends the run. */
bool sim_signal_is_valid(int signal);
/* As sigprocmask. Returns 0 or an error number. */
int sim_change_mask(int how, const uint64_t *set, uint64_t *old);
/* Returns 0 or -1, with the guest's errno set. */
int sim_tgkill(pid_t pid, pid_t tid, int signal);

#endif
