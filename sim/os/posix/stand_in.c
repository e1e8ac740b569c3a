#include "stand_in.h"

#include "point.h"
#include "signals.h"

static void report_if_in_handler(enum sim_call_kind kind)
{
    static const enum sim_os_event_kind events[] = {[SIM_LOCKS] = SIM_HANDLER_LOCKED,
                                                    [SIM_ALLOCATES] = SIM_HANDLER_ALLOCATED,
                                                    [SIM_UNSAFE] = SIM_HANDLER_UNSAFE,
                                                    [SIM_EXITS] = SIM_HANDLER_UNSAFE};

    if (kind == SIM_PLAIN || !sim_kernel.current->handler_depth || sim_kernel.in_callback)
        return;
    sim_emit_text(events[kind], sim_kernel.current->call.name);
    if (kind == SIM_EXITS) {
        sim_kernel.stopped = true;
        sim_run_leave();
    }
}

/* clang links a sanitizer's runtime into the program, ahead of the program's own code, and so its
 * calls are wrapped too. Those that it makes to write a report are not the handler's. */
static bool in_sanitizer(uintptr_t site)
{
    extern const char _start[], etext[];
    /* Each runtime has this, after the code that unwinds and names addresses. */
    extern void __ubsan_get_current_report_data(void) __attribute__((weak));
    uintptr_t end = (uintptr_t)__ubsan_get_current_report_data;

    return (uintptr_t)_start < site && site < end && end < (uintptr_t)etext;
}

SIM_UNSANITIZED void sim_call_note(const char *name, const void *site, enum sim_call_kind kind)
{
    if (sim_mode != SIM_GUEST || !sim_kernel.current->handler_depth ||
        in_sanitizer((uintptr_t)site))
        return;
    sim_to_host();

    struct sim_thread *self = sim_kernel.current;
    struct sim_call outer = self->call;
    int real_errno = errno; /* perror is about to read it */

    self->call = (struct sim_call){name, site};
    report_if_in_handler(kind);
    self->call = outer;
    errno = real_errno;
    sim_to_guest();
}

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
    report_if_in_handler(kind);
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
    struct sim_thread *thread =
        handle < SIM_FIRST_HANDLE
            ? sim_thread_by_handle(handle)
            : sim_thread_by_id((handle - SIM_FIRST_HANDLE) / SIM_HANDLE_STRIDE);

    if (!thread || sim_handle_of(thread) != handle)
        sim_stop_call(SIM_MISUSE, "on a pthread_t that names no thread of this run");
    return thread;
}
