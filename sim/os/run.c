#include "accesses.h"
#include "alarm.h"
#include "escapes.h"
#include "faults.h"
#include "fiber.h"
#include "heap.h"
#include "kernel.h"
#include "libraries.h"
#include "mode.h"
#include "pages.h"
#include "posix/atfork.h"
#include "posix/descriptors.h"
#include "posix/entropy.h"
#include "posix/futex.h"
#include "posix/keys.h"
#include "posix/locks.h"
#include "posix/once.h"
#include "scheduler.h"
#include "signals.h"
#include "timer.h"
#include "unwinders.h"

#include <assert.h>

enum {
    MAIN_STACK_BYTES = 64 << 10
};

struct sim_kernel sim_kernel;
_Atomic uint64_t sim_pulse; /* never reset, so that two runs are not taken for one that hangs */
static atomic_bool running;

uint64_t sim_now(void)
{
    return sim_kernel.now_ns;
}

bool sim_os_deviated(void)
{
    return sim_kernel.deviated;
}

void sim_os_deviate(void)
{
    sim_kernel.deviated = true;
}

uint64_t sim_os_pulse(void)
{
    return atomic_load_explicit(&running, memory_order_relaxed) && !sim_kernel.awaits_child
               ? atomic_load_explicit(&sim_pulse, memory_order_relaxed)
               : 0;
}

void sim_run_leave(void)
{
    sim_fiber_switch(sim_kernel.caller);
    abort();
}

/* Each part counts what the guest left with it, and makes itself ready for the next run. */
static void finish(struct sim_os_result *result)
{
    *result = (struct sim_os_result){.finished = !sim_kernel.stopped,
                                     .end_ns = sim_kernel.now_ns,
                                     .resources = sim_kernel.resources};
    /* A child that does not exit in order flushes none of the streams that it has inherited. */
    if (result->finished || sim_kernel.parent_pid == SIM_PARENT_PID)
        sim_descriptors_finish(result);
    sim_accesses_finish(result);
    sim_alarms_reset();
    sim_pending_finish(result);
    sim_signals_finish(result);
    sim_faults_finish();
    sim_timers_finish(result);
    sim_threads_finish(result);
    sim_heap_finish(result);
    sim_clocks_reset();
    sim_entropy_reset();
    sim_futex_reset();
    sim_rwlocks_reset();
    sim_spin_locks_reset();
    sim_keys_reset();
    sim_once_reset();
    sim_unwinders_reset();
    sim_atfork_reset();
    sim_pages_reset();
}

struct sim_span sim_os_prepare(size_t threads)
{
    sim_libraries_redirect();
    sim_escapes_begin();
    sim_fibers_prepare(threads);
    return sim_pages_span();
}

void sim_os_run(const struct sim_os_config *config, void (*main)(void *), void *argument,
                struct sim_os_result *result)
{
    assert(sim_mode == SIM_OUTSIDE);
    sim_libraries_begin();
    sim_kernel = (struct sim_kernel){.config = *config, .caller = sim_fibers_begin()};
    sim_mode = SIM_HOST;
    sim_accesses_begin();
    sim_signals_begin();
    sim_faults_begin();
    sim_escapes_begin();
    sim_pulse_beat();
    atomic_store_explicit(&running, true, memory_order_relaxed);

    sim_kernel.leader = sim_thread_spawn("main", MAIN_STACK_BYTES, main, argument);
    sim_kernel.pid = sim_kernel.leader->tid;
    sim_kernel.parent_pid = SIM_PARENT_PID;
    sim_scheduler_start(sim_kernel.leader);

    atomic_store_explicit(&running, false, memory_order_relaxed);
    sim_mode = SIM_OUTSIDE;
    sim_kernel.current = NULL;
    finish(result);
    sim_fibers_end();
}
