/* The locks of malloc and of the loader. Only the program holds one for any time, since a guest's
 * call is over at once. */
#ifndef SIM_OS_LIBC_LOCKS_H
#define SIM_OS_LIBC_LOCKS_H

#include "kernel.h"

static inline bool sim_libc_is_locked(enum sim_libc_lock lock)
{
    return __builtin_expect(sim_kernel.libc_locks[lock].owner != 0, false);
}

/* The guest's present call waits until it could take the lock. */
void sim_libc_lock_pass(enum sim_libc_lock lock);

#endif
