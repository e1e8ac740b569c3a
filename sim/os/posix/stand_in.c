#include "stand_in.h"

#include "libc_locks.h"
#include "libraries.h"
#include "point.h"
#include "signals.h"

#include <string.h>
#include <unistd.h>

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

static inline void pass_libc_locks(const char *name, enum sim_call_kind kind)
{
    if (kind == SIM_ALLOCATES && sim_libc_is_locked(SIM_MALLOC_LOCK))
        sim_libc_lock_pass(SIM_MALLOC_LOCK);
    if (kind == SIM_LOCKS && sim_libc_is_locked(SIM_LOADER_LOCK) && strncmp(name, "dl", 2) == 0)
        sim_libc_lock_pass(SIM_LOADER_LOCK);
}

SIM_UNSANITIZED void sim_call_note(const char *name, const void *site, enum sim_call_kind kind)
{
    if (sim_mode != SIM_GUEST || !(sim_call_matters() || kind == SIM_EXITS) ||
        sim_is_linked_sanitizer(site))
        return;
    sim_to_host();

    struct sim_thread *self = sim_kernel.current;
    struct sim_call outer = self->call;

    self->call = (struct sim_call){name, site};
    report_if_in_handler(kind);
    if (kind == SIM_EXITS)
        sim_stop_call(SIM_MISUSE, "and so would end the program that it profiles");
    pass_libc_locks(name, kind);
    self->call = outer;
    sim_to_guest();
}

/* This is not inlined, so that an uneventful call needs no stack frame. */
__attribute__((noinline)) static void pass_point(struct sim_call call, enum sim_call_kind kind)
{
    if (kind == SIM_YIELDS) {
        sim_point_yield(&(struct sim_place){SIM_AT_WAIT, call.name, call.site});
        return;
    }
    report_if_in_handler(kind);
    sim_point_pass(&(struct sim_place){SIM_AT_CALL, call.name, call.site});
    pass_libc_locks(call.name, kind);
}

static inline bool pass_point_quietly(const char *name, enum sim_call_kind kind)
{
    return (kind == SIM_PLAIN || (kind != SIM_YIELDS && !sim_call_matters())) &&
           (sim_kernel.in_callback || sim_point_pass_from_guest_quietly(SIM_AT_CALL, name));
}

struct sim_call sim_call_begin(const char *name, const void *site, enum sim_call_kind kind)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_call outer = self->call;

    sim_to_host();
    self->call = (struct sim_call){name, site};
    if (kind != SIM_NO_POINT && !pass_point_quietly(name, kind))
        pass_point(self->call, kind);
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

struct sim_thread *sim_task_of(pid_t tid)
{
    enum {
        LINUX_PID_LIMIT = 1 << 22
    };

    if (tid == 0)
        return sim_kernel.current;
    if (tid > 0 && tid < LINUX_PID_LIMIT) {
        /* The guest may have asked for its pid before the run. */
        if (tid != getpid())
            sim_stop_call(SIM_UNMODELLED, "on another process");
        tid = sim_kernel.pid;
    }

    struct sim_thread *thread = sim_thread_by_tid(tid);
    return thread && (thread->state != SIM_ENDED || tid == sim_kernel.pid) ? thread : NULL;
}
