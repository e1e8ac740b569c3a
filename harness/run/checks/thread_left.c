/* At the end, the profiler's threads have ended and been joined. */
#include "run/checks/checks.h"

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const struct sim_os_result *os = event->os_result;

    if (os->finished && os->threads_left)
        check_fire(checker, NULL,
                   "at the end, %zu of the profiler's threads still ran or had not been joined",
                   os->threads_left);
}

const struct check_spec thread_left_check = {EVENT_BIT(EVENT_END), .on_event = on_end};
