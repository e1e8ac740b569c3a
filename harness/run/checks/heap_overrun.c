/* The profiler writes nothing past the end of a block that it has allocated. */
#include "run/checks/checks.h"

static void on_overrun(const struct checker *checker, const struct run_event *event)
{
    struct violation *first =
        check_fire(checker, event->os, "the profiler had written %s, when '%s' gave it back",
                   event->os_event->text, sim_thread_name(event->os));

    if (first)
        first->sites[0] = (struct violation_site){"allocated in", sim_thread_call_site(event->os)};
}

const struct check_spec heap_overrun_check = {EVENT_BIT(SIM_HEAP_OVERRUN), .on_event = on_overrun};
