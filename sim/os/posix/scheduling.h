#ifndef SIM_OS_SCHEDULING_H
#define SIM_OS_SCHEDULING_H

#include "thread.h"

/* Gives a new thread the current one's settings, and the affinity in `attributes`, if any. */
void sim_scheduling_inherit(struct sim_thread *thread, const pthread_attr_t *attributes);

#endif
