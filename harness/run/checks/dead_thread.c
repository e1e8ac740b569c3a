/* No signal is sent to a thread that has ended. */
#include "run/checks/checks.h"

static void on_signalled(const struct checker *checker, const struct run_event *event)
{
    check_fire(checker, event->os, "'%s' signalled '%s', which had ended",
               sim_thread_name(event->os), event->os_event->text);
}

const struct check_spec dead_thread_check = {EVENT_BIT(SIM_DEAD_THREAD_SIGNALLED),
                                             .on_event = on_signalled};
