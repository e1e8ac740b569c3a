/* How libgcc and libunwind come to know the simulated code. Both ask the loader, so each piece that
 * has a table is shown to the guest as one more loaded object. */
#ifndef SIM_OS_UNWINDERS_H
#define SIM_OS_UNWINDERS_H

/* Tells of a library of libunwind's, whose cache has to be flushed when tables change. */
void sim_unwinders_add_library(const char *path);
/* What libgcc gets in place of pthread_mutex_lock: the same, but reported in a handler. */
extern char sim_unwinders_lock[];
void sim_unwinders_reset(void);

#endif
