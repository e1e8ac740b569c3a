/* Whose code the real thread is running. It decides whether a wrapped call is simulated. */
#ifndef SIM_OS_MODE_H
#define SIM_OS_MODE_H

#include "cpu.h"
#include "sanitizers.h"
#include "thread.h"
#include "weak.h"

enum sim_mode {
    SIM_OUTSIDE,
    SIM_HOST,
    SIM_GUEST
};

/* Thread-local, so that the process's other real threads are always outside. */
extern _Thread_local enum sim_mode sim_mode __attribute__((tls_model("initial-exec")));

/* The guest's errno is the real one, and is put aside while the host runs. */
static inline void sim_to_guest(void)
{
    *sim_kernel.current->errno_at = sim_kernel.current->guest_errno;
    sim_kernel.traps_system_calls = true;
    sim_tsan_watch();
    sim_mode = SIM_GUEST;
}

static inline void sim_to_host(void)
{
    sim_mode = SIM_HOST;
    sim_tsan_ignore();
    sim_kernel.traps_system_calls = false;
    sim_kernel.current->guest_errno = *sim_kernel.current->errno_at;
    if (sim_cpu_sp() - sim_kernel.current->altstack_low < SIM_HOST_STACK_BYTES)
        sim_altstack_exhausted();
}

#endif
