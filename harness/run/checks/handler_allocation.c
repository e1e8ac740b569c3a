/* A signal handler neither allocates nor frees. */
#include "run/checks/checks.h"

static void on_allocated(const struct checker *checker, const struct run_event *event)
{
    check_fire(checker, event->os,
               "the signal handler on '%s' called %s, and may have interrupted the allocator",
               sim_thread_name(event->os), event->os_event->text);
}

const struct check_spec handler_allocation_check = {EVENT_BIT(SIM_HANDLER_ALLOCATED),
                                                    .on_event = on_allocated};
