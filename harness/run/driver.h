/* Passes what the VM does on to the adapter, as guest code, and tells the stream of it. */
#ifndef HARNESS_DRIVER_H
#define HARNESS_DRIVER_H

#include "run/recordings.h"
#include "run/request.h"
#include "run/result.h"

/* Returns the hooks for the run's VM. Call it when all have begun to listen. */
struct sim_vm_hooks driver_begin(struct run *run, const struct run_request *request,
                                 struct run_result *result, struct recordings *recordings,
                                 struct sim_arena *arena);

/* In the child of a fork, once all have begun to listen again. */
void driver_enter_child(struct sim_vm_thread *vm, struct recordings *recordings);

/* The simulation's main thread. */
void driver_main(void *vm);

#endif
