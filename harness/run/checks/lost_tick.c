/* Every tick that is raised is recorded, merged or counted as dropped. The ledger and the totals
 * fire it for a single tick; here the counts of the whole run must add up. */
#include "run/checks/checks.h"

#include <inttypes.h>

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const run_counter_list *counters = event->run->counters;
    uint64_t raised = counters->items[OS_RAISED].count;
    uint64_t ended = counters->items[OS_MERGED].count + counters->items[OS_DISCARDED].count +
                     counters->items[OS_DELIVERED].count;

    if (!event->os_result->finished)
        return;
    if (raised < ended || raised > ended + event->os_result->signals_pending)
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

const struct check_spec lost_tick_check = {EVENT_BIT(EVENT_END), .on_event = on_end};
