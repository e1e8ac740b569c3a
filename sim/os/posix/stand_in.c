#include "stand_in.h"

#include "point.h"
#include "signals.h"

struct sim_call sim_call_begin(const char *name, const void *site, enum sim_call_kind kind)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_call outer = self->call;

    sim_to_host();
    self->call = (struct sim_call){name, site};
    if (kind == SIM_YIELDS) {
        sim_point_yield(&(struct sim_place){SIM_AT_WAIT, name, site});
        return outer;
    }
    if (kind != SIM_PLAIN && self->handler_depth && !sim_kernel.in_callback)
        sim_emit_text(kind == SIM_LOCKS ? SIM_HANDLER_LOCKED : SIM_HANDLER_ALLOCATED, name);
    sim_point_pass(&(struct sim_place){SIM_AT_CALL, name, site});
    return outer;
}

void sim_call_end(struct sim_call outer)
{
    /* A signal that the call raised or unblocked is taken before it returns. */
    if (sim_signals_due(sim_kernel.current))
        sim_signals_take();
    sim_kernel.current->call = outer;
    sim_to_guest();
}

struct sim_thread *sim_thread_of(pthread_t handle)
{
    struct sim_thread *thread = sim_thread_by_id((handle - SIM_FIRST_HANDLE) / SIM_HANDLE_STRIDE);

    if (!thread || sim_handle_of(thread) != handle)
        sim_stop_call(SIM_MISUSE, "on a pthread_t that names no thread of this run");
    return thread;
}
