/* Thread-specific data, and the destructors of thread_local objects. */
#ifndef SIM_OS_KEYS_H
#define SIM_OS_KEYS_H

#include "sim/os.h"

/* Runs the destructors of the current thread, which is ending. */
void sim_keys_destroy_values(struct sim_thread *self);
void sim_keys_reset(void);

#endif
