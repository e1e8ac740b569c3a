/* Every tick that is raised is recorded, merged or counted as dropped. */
#include "run/checks/checks.h"

#include <inttypes.h>

static void on_mistake(const struct checker *checker, const struct run_event *event)
{
    const struct mistake *mistake = event->mistake;
    const char *name = event->thread ? event->thread->shown.name : NULL;
    struct violation *first = NULL;

    if (mistake->kind == MISTAKE_EXTRA_REPORT)
        check_fire(checker, event->os,
                   "the profiler reported more ticks for '%s' than were delivered to it", name);
    else if (mistake->kind == MISTAKE_EXTRA_LOSS)
        check_fire(checker, event->os,
                   "the profiler reported the loss of a tick that was not delivered");
    else if (mistake->kind == MISTAKE_UNREPORTED && !mistake->tick)
        check_fire(checker, event->os,
                   "a signal reached '%s', which runs no script, and was not reported as lost",
                   sim_thread_name(event->os));
    else if (mistake->kind == MISTAKE_UNREPORTED)
        first = check_fire(checker, NULL,
                           "tick %" PRIu64 " reached '%s', and the profiler gave neither a sample "
                           "nor a reason for it",
                           mistake->tick->number, name);
    else if (mistake->kind == MISTAKE_MISSING_FROM_TOTALS)
        first = check_fire(checker, NULL,
                           "the totals lack a tick that reached '%s', and no loss or " LOSS_PREFIX
                           " counter accounts for it",
                           name);
    violation_set_tick(first, mistake->tick);
}

static void on_end(const struct checker *checker, const run_counter_list *counters,
                   uint64_t signals_pending)
{
    uint64_t raised = counters->items[OS_RAISED].count;
    uint64_t ended = counters->items[OS_MERGED].count + counters->items[OS_DISCARDED].count +
                     counters->items[OS_DELIVERED].count;

    if (raised < ended || raised > ended + signals_pending)
        check_fire(checker, NULL,
                   "%" PRIu64 " signals were raised, but %" PRIu64
                   " were merged, discarded or delivered",
                   raised, ended);
    /* A reason that is the name of a counter must have been counted. */
    SIM_EACH (counter, *counters)
        if (counter->count < counter->losses)
            check_fire(checker, NULL,
                       "%" PRIu64 " ticks were lost to %s, but that counter says %" PRIu64,
                       counter->losses, counter->name, counter->count);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    if (event->kind == EVENT_MISTAKE)
        on_mistake(checker, event);
    else if (event->os_result->finished)
        on_end(checker, event->run->counters, event->os_result->signals_pending);
}

const struct check_spec lost_tick_check = {EVENT_BIT(EVENT_MISTAKE) | EVENT_BIT(EVENT_END),
                                           .on_event = on_event};
