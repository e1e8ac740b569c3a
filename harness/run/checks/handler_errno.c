/* A signal handler leaves errno as it found it. */
#include "run/checks/checks.h"

static void on_left(const struct checker *checker, const struct run_event *event)
{
    if (event->os_event->count > 0)
        check_fire(checker, event->os, "the signal handler on '%s' returned with errno changed",
                   sim_thread_name(event->os));
}

const struct check_spec handler_errno_check = {EVENT_BIT(SIM_HANDLER_LEFT), .on_event = on_left};
