/* pthread_once, and C++'s guards of function-local statics. */
#ifndef SIM_OS_ONCE_H
#define SIM_OS_ONCE_H

void sim_once_reset(void);

#endif
