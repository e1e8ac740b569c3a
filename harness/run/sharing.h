/* What the program does with the sampling signal, beside the profiler. */
#ifndef HARNESS_SHARING_H
#define HARNESS_SHARING_H

#include "run/context.h"

void sharing_begin(struct run *run);

/* These go around the adapter's `notice`. The first says whether that is to be called. */
bool sharing_before_notice(struct run_thread *thread, const struct sim_notice *notice);
void sharing_after_notice(struct run_thread *thread, const struct sim_notice *notice);

/* Sends a signal that the profiler will take for a tick, unless that could only be fatal. */
void sharing_send_tick(struct sim_vm_thread *vm, struct sim_thread *target);

/* The VM's hooks. */
void sharing_program_signal(struct sim_vm_thread *vm);
void sharing_displace(struct sim_vm_thread *vm, bool on);

#endif
