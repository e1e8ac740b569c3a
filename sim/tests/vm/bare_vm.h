/* Runs the VM with no profiler, and keeps the code that it announces. */
#ifndef BARE_VM_H
#define BARE_VM_H

#include "../scenario/loading.h"
#include "sim/vm.h"

/* Either may be NULL. */
struct watchers {
    void (*code)(const struct sim_code_event *event);
    void (*step)(struct sim_vm_thread *thread);
};

void run_bare(const char *text, struct watchers watchers);

/* These are for the watchers. */
const struct sim_code *live_code_at(uintptr_t address); /* or NULL */
const struct sim_stack *true_stack(uint32_t stack);

#endif
