/* The profiler uses only timers that it has. Linux gives their numbers out again, also in the child
 * of a fork, so any other may be the program's. */
#include "run/checks/checks.h"

static void on_call(const struct checker *checker, const struct run_event *event)
{
    struct violation *first = check_fire(
        checker, event->os,
        "'%s' called %s on a timer that the profiler does not have, which may be the program's",
        sim_thread_name(event->os), event->os_event->text);

    if (first)
        first->sites[0] = (struct violation_site){"called from", sim_thread_call_site(event->os)};
}

const struct check_spec unknown_timer_check = {EVENT_BIT(SIM_UNKNOWN_TIMER), .on_event = on_call,
                                               .claims = PROFSIM_DOES_NO_HARM};
