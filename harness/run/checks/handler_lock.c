/* A signal handler takes no lock. */
#include "run/checks/checks.h"

static void on_locked(const struct checker *checker, const struct run_event *event)
{
    check_fire(checker, event->os,
               "the signal handler on '%s' called %s, which may wait for what it interrupted",
               sim_thread_name(event->os), event->os_event->text);
}

const struct check_spec handler_lock_check = {EVENT_BIT(SIM_HANDLER_LOCKED), .on_event = on_locked};
