#ifndef SIM_OS_FUTEX_H
#define SIM_OS_FUTEX_H

#include <stdbool.h>

bool sim_futex_may_wait(int operation);
void sim_futex_reset(void);

#endif
