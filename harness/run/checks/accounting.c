/* Every tick that is raised is recorded, merged or counted as dropped. */
#include "run/checks/checks.h"

#include <inttypes.h>

void check_accounting_event(struct session *session, const struct sim_os_event *event)
{
    struct run_counter *counters = session->result->counters.items;

    if (event->kind == SIM_RESOURCE_REFUSED)
        session->resource_refused = true;
    if (event->signal != session->signal)
        return;
    if (event->kind == SIM_SIGNAL_RAISED)
        counters[OS_RAISED].count += event->count;
    else if (event->kind == SIM_SIGNAL_MERGED)
        counters[OS_MERGED].count += event->count;
    else if (event->kind == SIM_SIGNAL_DISCARDED)
        counters[OS_DISCARDED].count += event->count;
}

static void check_signals(struct session *session, const struct sim_os_result *os)
{
    const struct run_counter *counters = session->result->counters.items;
    uint64_t ended =
        counters[OS_MERGED].count + counters[OS_DISCARDED].count + counters[OS_DELIVERED].count;

    if (counters[OS_RAISED].count < ended ||
        counters[OS_RAISED].count > ended + os->signals_pending)
        violation(session, CHECK_LOST_TICK, NULL,
                  "%" PRIu64 " signals were raised, but %" PRIu64
                  " were merged, discarded or delivered",
                  counters[OS_RAISED].count, ended);
}

static void check_reports(struct session *session, const struct session_thread *thread)
{
    for (size_t i = thread->oldest; i < thread->ticks.count; i++) {
        const struct tick *tick = &thread->ticks.items[i];
        struct violation *first = NULL;

        if (!tick->reported)
            first = violation(session, CHECK_LOST_TICK, NULL,
                              "tick %" PRIu64 " reached '%s', and the profiler gave neither a "
                              "sample nor a reason for it",
                              tick->number, thread->shown.name);
        if (first) {
            first->time_ns = tick->time_ns;
            first->place = tick->place;
            first->tick = tick->number;
        }
    }
}

/* A reason that is the name of a counter must have been counted. */
static void check_reasons(struct session *session)
{
    for (size_t i = 0; i < session->losses.count; i++) {
        const struct run_counter *counter = &session->result->counters.items[i];

        if (counter->count < session->losses.items[i])
            violation(session, CHECK_LOST_TICK, NULL,
                      "%" PRIu64 " ticks were lost to %s, but that counter says %" PRIu64,
                      session->losses.items[i], counter->name, counter->count);
    }
}

void check_accounting(struct session *session, const struct sim_os_result *os)
{
    check_signals(session, os);
    SIM_EACH (thread, session->threads)
        check_reports(session, *thread);
    check_reasons(session);
}
