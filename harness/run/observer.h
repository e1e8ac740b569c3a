/* Watches a run from the side of the truth, for an output that needs more than the result.
 *
 * Any callback may be NULL. Each runs as the host, between two steps, with the request's
 * observer_data; sim_now() gives the time. What it is handed holds only until it returns, but for
 * routines, actions and names, which are the scenario's. It must change nothing. */
#ifndef HARNESS_OBSERVER_H
#define HARNESS_OBSERVER_H

#include "run/run.h"
#include "run/tick.h"

struct run_observer {
    /* Before the profiler hears of it. */
    void (*code)(void *data, const struct sim_vm_thread *thread,
                 const struct sim_code_event *event);
    /* The thread's truth has another stack or state. A change of line alone is not told. */
    void (*truth)(void *data, const struct sim_vm_thread *thread, const struct sim_stacks *stacks);
    /* The thread has ended. One that the end of the run cuts short is not told of. */
    void (*ended)(void *data, const struct sim_vm_thread *thread);
    /* A profile is about to start, or has stopped or failed to start. */
    void (*profile)(void *data, const struct sim_vm_isolate *isolate, const char *title,
                    bool running);
    /* The profiler's signal is raised, merged or discarded, or its handler is entered or left. */
    void (*signal)(void *data, const struct sim_os_event *event);
    /* The handler is about to run: registers, stack memory, published fields and sim_vm_frame are
     * as it will find them. */
    void (*tick)(void *data, const struct sim_vm_thread *thread, const struct sim_stacks *stacks,
                 const struct tick *tick);
    /* The profiler has reported on a tick, maybe long after it. Of `sample` and `reason`, the
     * counter under which it was lost, one is NULL. */
    void (*verdict)(void *data, const struct sim_vm_thread *thread, const struct tick *tick,
                    enum verdict verdict, const struct profsim_sample *sample, const char *reason);
};

#endif
