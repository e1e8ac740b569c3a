#ifndef SIM_OS_FUTEX_H
#define SIM_OS_FUTEX_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

bool sim_futex_may_wait(int operation);
/* Returns what the system call would, with the guest's errno set. */
long sim_futex(const uint32_t *word, int operation, uint32_t value, const struct timespec *time,
               uint32_t bitset);
void sim_futex_reset(void);

#endif
