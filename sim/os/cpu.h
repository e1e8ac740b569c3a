/* All that the simulated OS knows of the real processor. */
#ifndef SIM_OS_CPU_H
#define SIM_OS_CPU_H

#include "sim/os.h"

#include <ucontext.h>

/* Lays out a stack so that a switch to the returned pointer calls entry, which must not return. */
void *sim_cpu_prepare(void *stack_top, void (*entry)(void));
void sim_cpu_switch(void **save_sp, void *load_sp);
void sim_cpu_fill_context(ucontext_t *context, const struct sim_cpu *cpu);

#endif
