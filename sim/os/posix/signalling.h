/* What the stand-ins for signals share. */
#ifndef SIM_OS_SIGNALLING_H
#define SIM_OS_SIGNALLING_H

#include "pending.h"

/* As rt_sigprocmask. Returns 0 or an error number. */
int sim_change_mask(int how, const uint64_t *set, uint64_t *old);
/* As rt_sigtimedwait, but for `may_be_stopped`: with that, a hunt may end the wait with EINTR, as a
 * debugger does. Returns 0 or an error number. */
int sim_accept_signal(uint64_t set, siginfo_t *info, const struct timespec *timeout,
                      bool may_be_stopped);

#endif
