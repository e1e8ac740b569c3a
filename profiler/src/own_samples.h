/* Samples that the VM takes itself, outside any handler. */
#ifndef PROF_OWN_SAMPLES_H
#define PROF_OWN_SAMPLES_H

#include "resolver.h"

/* Walks and resolves the calling thread's stack. The isolate must be locked and drained. */
void prof_take_own_sample(struct prof_thread *thread, const struct prof_registers *registers,
                          enum prof_cause cause, struct prof_resolution *resolution);

#endif
