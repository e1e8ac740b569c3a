/* A signal handler takes no lock, neither allocates nor frees, and makes no other unsafe call. */
#include "run/checks/checks.h"

static void on_call(const struct checker *checker, const struct run_event *event)
{
    static const char *const dangers[] = {
        [SIM_HANDLER_LOCKED] = "which may wait for what it interrupted",
        [SIM_HANDLER_ALLOCATED] = "and may have interrupted the allocator",
        [SIM_HANDLER_UNSAFE] = "which is not async-signal-safe"};
    struct violation *first =
        check_fire(checker, event->os, "the signal handler on '%s' called %s, %s",
                   sim_thread_name(event->os), event->os_event->text, dangers[event->kind]);

    if (first)
        first->sites[0] = (struct violation_site){"called from", sim_thread_call_site(event->os)};
}

const struct check_spec handler_lock_check = {EVENT_BIT(SIM_HANDLER_LOCKED), .on_event = on_call};
const struct check_spec handler_allocation_check = {EVENT_BIT(SIM_HANDLER_ALLOCATED),
                                                    .on_event = on_call};
const struct check_spec handler_unsafe_check = {EVENT_BIT(SIM_HANDLER_UNSAFE), .on_event = on_call};
