/* What the guest takes for the kernel's randomness. */
#ifndef SIM_OS_ENTROPY_H
#define SIM_OS_ENTROPY_H

#include <stddef.h>

/* The next bytes of a stream that depends on the run's seed alone. */
void sim_random_bytes(void *bytes, size_t size);
void sim_entropy_reset(void);

#endif
