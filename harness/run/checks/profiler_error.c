/* The adapter's callbacks succeed, and it reports only what it has declared. */
#include "run/checks/checks.h"

static void on_event(const struct checker *checker, const struct run_event *event)
{
    const struct mistake *mistake = event->mistake;

    if (mistake->kind == MISTAKE_CALLBACK_FAILED && !event->run->resource_refused)
        check_fire(checker, event->os,
                   "the adapter's %s failed with %d, though nothing was refused to it",
                   mistake->name, mistake->number);
    else if (mistake->kind == MISTAKE_UNLISTED_COUNTER)
        check_fire(checker, event->os,
                   "the adapter reported the counter '%s', which it does not list", mistake->name);
    else if (mistake->kind == MISTAKE_UNCLAIMED)
        check_fire(checker, event->os, "the adapter reported %s, but does not claim %s",
                   mistake->name, mistake->claim);
    else if (mistake->kind == MISTAKE_BAD_PROFILE)
        check_fire(checker, event->os, "the adapter handed over %s", mistake->name);
    else if (mistake->kind == MISTAKE_OTHER_SIGNAL)
        check_fire(checker, event->os,
                   "the profiler reported a tick, but only signal %d (SIG%s) has been handled; if "
                   "it samples with that, set the adapter's .signal to it",
                   mistake->number,
                   sigabbrev_np(mistake->number) ? sigabbrev_np(mistake->number) : "RT");
}

const struct check_spec profiler_error_check = {EVENT_BIT(EVENT_MISTAKE), .on_event = on_event};
