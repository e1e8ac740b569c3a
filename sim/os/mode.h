/* Whose code the real thread is running. It decides whether a wrapped call is simulated. */
#ifndef SIM_OS_MODE_H
#define SIM_OS_MODE_H

#include "sanitizers.h"

enum sim_mode {
    SIM_OUTSIDE,
    SIM_HOST,
    SIM_GUEST
};

/* Thread-local, so that the process's other real threads are always outside. */
extern _Thread_local enum sim_mode sim_mode __attribute__((tls_model("initial-exec")));

static inline void sim_to_guest(void)
{
    sim_tsan_watch();
    sim_mode = SIM_GUEST;
}

static inline void sim_to_host(void)
{
    sim_mode = SIM_HOST;
    sim_tsan_ignore();
}

#endif
