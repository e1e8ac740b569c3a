/* The signal is not ignored while a profile depends on it. */
#include "run/checks/checks.h"

/* Between the return of a start and the call of its stop. */
static bool is_profiled(const struct session_isolate *isolate)
{
    return isolate->running_count > (isolate->stopping ? 1 : 0);
}

/* A thread that ends takes its pending signals with it, but it has been detached by then. */
static bool is_meant_for(const struct sim_os_event *event, const struct session_thread *thread)
{
    return thread->attached && (!event->thread || event->thread == thread->vm->os);
}

void check_ignored_signal_event(struct session *session, const struct sim_os_event *event)
{
    if (event->kind != SIM_SIGNAL_DISCARDED || event->signal != session->signal)
        return;
    SIM_EACH (thread, session->threads) {
        if (is_meant_for(event, *thread) && is_profiled((*thread)->isolate)) {
            violation(session, CHECK_IGNORED_SIGNAL, (*thread)->vm->os,
                      "a tick was discarded because its signal is ignored, though a profile runs "
                      "on '%s'",
                      (*thread)->shown.name);
            return;
        }
    }
}
