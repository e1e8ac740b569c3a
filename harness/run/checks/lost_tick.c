/* Every tick that is raised is recorded, merged, accepted by sigwait or counted as dropped. The
 * ledger and the totals fire it for a single tick; here the counts of the whole run must add up. */
#include "run/checks/checks.h"

#include <inttypes.h>

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const run_counter_list *counters = event->run->counters;
    uint64_t raised = counters->items[OS_RAISED].count;
    uint64_t ended = counters->items[OS_MERGED].count + counters->items[OS_DISCARDED].count +
                     counters->items[OS_DELIVERED].count + *(uint64_t *)checker->state;

    if (!event->os_result->finished)
        return;
    if (raised < ended || raised > ended + event->os_result->signals_pending)
        check_fire(checker, NULL,
                   "%" PRIu64 " signals were raised, but %" PRIu64
                   " were merged, discarded, accepted or delivered",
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
    uint64_t *accepted = checker->state;

    if (event->kind == EVENT_END)
        on_end(checker, event);
    else
        *accepted += event->os_event->signal == event->run->signal;
}

const struct check_spec lost_tick_check = {EVENT_BIT(SIM_SIGNAL_ACCEPTED) | EVENT_BIT(EVENT_END),
                                           .on_event = on_event, sizeof(uint64_t)};
