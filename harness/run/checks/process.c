/* Nothing happens that would kill or hang a real process, or that cannot be simulated. */
#include "run/checks/checks.h"

static void fatal(struct session *session, enum check check, const struct sim_os_event *event)
{
    violation(session, check, event->thread, "%s", event->text);
}

void check_process_event(struct session *session, const struct sim_os_event *event)
{
    switch (event->kind) {
    case SIM_DEAD_THREAD_SIGNALLED:
        violation(session, CHECK_DEAD_THREAD, event->thread, "'%s' signalled '%s', which had ended",
                  sim_thread_name(event->thread), event->text);
        break;
    case SIM_DEFAULT_ACTION:
        fatal(session, CHECK_DEFAULT_ACTION, event);
        break;
    case SIM_DEADLOCK:
        fatal(session, CHECK_DEADLOCK, event);
        break;
    case SIM_SPIN:
        fatal(session, CHECK_SPIN, event);
        break;
    case SIM_MISUSE:
        fatal(session, CHECK_MISUSE, event);
        break;
    case SIM_UNMODELLED:
        fatal(session, CHECK_UNMODELLED, event);
        break;
    default:
        break;
    }
}
