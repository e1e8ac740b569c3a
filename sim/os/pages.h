/* Simulated memory: one reservation, handed out afresh in each run. */
#ifndef SIM_OS_PAGES_H
#define SIM_OS_PAGES_H

#include "sim/os.h"

/* Returns the registers of a thread that has an empty stack, and stands in no code of the VM's. */
struct sim_cpu sim_pages_new_stack(size_t bytes);
/* Lets a later thread have the stack, if it is as small as a guest's. */
void sim_pages_free_stack(const struct sim_cpu *cpu);
struct sim_span sim_pages_span(void);
void sim_pages_reset(void);

#endif
