/* The state of a run that the parts of the simulated OS share. */
#ifndef SIM_OS_KERNEL_H
#define SIM_OS_KERNEL_H

#include "list.h"
#include "sim/os.h"

#include <stdatomic.h>
#include <sys/types.h>

struct sim_kernel {
    struct sim_os_config config;
    uint64_t now_ns;
    struct sim_thread *current;
    struct sim_thread
        *leader;              /* the first thread, or in the child of a fork the one that made it */
    pid_t pid, parent_pid;    /* the first is its tid */
    struct sim_link *ready;   /* of sim_thread.in_ready; the current thread is not among them */
    struct sim_link *living;  /* of sim_thread.in_living, oldest first */
    struct sim_fiber *caller; /* where sim_os_run waits */
    struct sim_alarm *next_alarm; /* or NULL */
    bool main_ended, deviated;
    bool traps_system_calls; /* the real kernel reads this byte */
    bool awaits_child;       /* the real process does, so the pulse stands still */
    bool stopped;            /* by an event */
    bool in_callback;        /* there are no points inside on_event and choose */
    uint64_t resources;
    bool resources_withheld;
    struct sim_held_lock {
        pid_t owner; /* or 0 */
        struct sim_link *waiters;
    } libc_locks[SIM_LIBC_LOCK_COUNT];
    int membarriers; /* the commands by which the guest has registered */

    bool tracks_order;   /* weak.c hears of what orders memory */
    bool tracks_sharing; /* and sharing.c of each plain access */
    /* The minor points since the last other one. So many accesses need not be looked at. */
    uint32_t accesses, loads, accesses_unseen;

    /* Signs that the run gets nowhere. */
    size_t passing_time;      /* threads inside sim_spend or sim_sleep */
    uint64_t stalled_firings; /* alarms since there was one of those, or a step */
    uint64_t stalled_waits;   /* waits since an alarm or a step */
};

/* Hidden, so that no access goes through the global offset table. */
extern struct sim_kernel sim_kernel __attribute__((visibility("hidden")));
extern _Atomic uint64_t sim_pulse __attribute__((visibility("hidden")));

static inline void sim_pulse_beat(void)
{
    /* There is one writer, and the readers want nothing but the number. */
    atomic_store_explicit(&sim_pulse, atomic_load_explicit(&sim_pulse, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

/* Returns from sim_os_run, from any depth of any thread. */
_Noreturn void sim_run_leave(void);

#endif
