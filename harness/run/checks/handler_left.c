/* At the end, each signal is handled as it was at first, or ignored if it had no handler. */
#include "run/checks/checks.h"

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const struct sim_os_result *os = event->os_result;

    if (!os->finished || !os->signal_left)
        return;
    if (event->run->scenario->vm.handler && os->signal_left == event->run->signal)
        check_fire(checker, NULL, "at the end, the program's own handler for %s is not back",
                   sim_signal_name(os->signal_left));
    else
        check_fire(checker, NULL,
                   "at the end, %s is neither ignored nor handled as it was at first",
                   sim_signal_name(os->signal_left));
}

const struct check_spec handler_left_check = {EVENT_BIT(EVENT_END), .on_event = on_end};
