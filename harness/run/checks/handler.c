/* A signal handler takes no lock, allocates nothing and keeps errno. */
#include "run/checks/checks.h"

void check_handler_event(struct session *session, const struct sim_os_event *event)
{
    if (event->kind == SIM_HANDLER_LOCKED)
        violation(session, CHECK_HANDLER_LOCK, event->thread,
                  "the signal handler on '%s' called %s, which may wait for what it interrupted",
                  sim_thread_name(event->thread), event->text);
    else if (event->kind == SIM_HANDLER_ALLOCATED)
        violation(session, CHECK_HANDLER_ALLOCATION, event->thread,
                  "the signal handler on '%s' called %s, and may have interrupted the allocator",
                  sim_thread_name(event->thread), event->text);
    else if (event->kind == SIM_HANDLER_LEFT && event->count > 0)
        violation(session, CHECK_HANDLER_ERRNO, event->thread,
                  "the signal handler on '%s' returned with errno changed",
                  sim_thread_name(event->thread));
}
