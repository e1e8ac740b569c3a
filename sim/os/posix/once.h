/* pthread_once. */
#ifndef SIM_OS_ONCE_H
#define SIM_OS_ONCE_H

void sim_once_reset(void);

#endif
