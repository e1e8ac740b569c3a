/* A profiler that runs for a while gives some sample: it neither stays silent nor declines them
 * all.
 */
#include "run/checks/checks.h"

#include <inttypes.h>

enum {
    INTERVALS_AWAITED = 3,
    DECLINES_FORGIVEN = 2
};

/* Only unbroken time counts, since a profiler may begin its interval anew at each start. */
struct profiled {
    uint64_t ns, slowest_every;
};

struct state {
    SIM_ARRAY(struct profiled) by_thread;
    bool sampled;
    bool due;          /* a thread was profiled for several intervals in a row */
    uint64_t declined; /* ticks at which nothing stood in the way of a sample */
};

static void on_started(struct state *state, const struct run_event *event)
{
    const struct run_isolate *isolate = event->isolate;

    for (uint32_t i = 0; i < event->run->scenario->isolates[isolate->index].thread_count; i++) {
        struct profiled *profiled = SIM_AT(state->by_thread, isolate->threads[i].index);

        if (isolate->running_count == 1)
            *profiled = (struct profiled){0};
        profiled->slowest_every = SIM_MAX(profiled->slowest_every, event->recording->every);
    }
}

/* A hunt may keep the profiler's thread from running, and a safepoint may never come. */
static void on_time(struct state *state, const struct run_event *event)
{
    const struct sim_scenario *scenario = event->run->scenario;

    if (state->due || !event->thread->attached || event->isolate->running_count == 0 ||
        sim_os_deviated() || scenario->sampler.safepoints)
        return;

    struct profiled *profiled = &state->by_thread.items[event->thread->index];

    /* An announced wait gets no signal, and a pause during it may stop whoever would count it. */
    if (event->thread->waiting && event->thread->wait_began_ns < event->isolate->drain_resumed_ns) {
        profiled->ns = 0;
        return;
    }
    profiled->ns += event->ns;
    state->due = profiled->ns / INTERVALS_AWAITED / profiled->slowest_every >=
                 scenario->sampler.interval_ns + scenario->sampler.jitter_ns +
                     scenario->sampler.granularity_ns + scenario->sampler.latency_ns;
}

static void on_verdict(const struct checker *checker, const struct run_event *event)
{
    const struct judgement *judgement = event->judgement;
    struct state *state = checker->state;

    state->sampled |= judgement->verdict != VERDICT_DECLINED;
    /* A profiler that walks at safepoints can do nothing for a tick that meets none. */
    if (event->run->adapter->safepoint && event->thread->last_safepoint < judgement->tick->entered)
        return;
    state->declined +=
        judgement->tick->wanted && !tick_is_limited(event->run, judgement->tick) &&
        (judgement->tick->step == SIM_STEP_BODY || judgement->tick->step == SIM_STEP_NATIVE);
}

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const struct state *state = checker->state;
    const struct run_counter *counters = event->run->counters->items;
    struct violation *first = NULL;

    free(state->by_thread.items);
    if (state->sampled || !event->os_result->finished || event->run->resource_refused)
        return;
    if (state->declined > DECLINES_FORGIVEN && (state->due || !sim_os_deviated()))
        check_fire(checker, NULL,
                   "the profiler declined every tick, %" PRIu64 " of them in plain code",
                   state->declined);
    else if (state->due && !sim_os_deviated() &&
             event->run->tick_count + counters[OS_DISCARDED].count == event->run->parent_ticks)
        first = check_fire(checker, NULL,
                           "no signal was handled, though a profile ran for several intervals");
    if (first)
        sim_text_add(
            &first->detail,
            "Usually the adapter's start does not start the profiler; or that samples with "
            "another signal than\nthe adapter's .signal; or with none, and "
            "profsim_report_tick is not called.\n");
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    if (event->kind == EVENT_END)
        on_end(checker, event);
    else if (((const struct state *)checker->state)->sampled)
        check_ignore(checker, event->kind);
    else if (event->kind == EVENT_TIME_SPENT)
        on_time(checker->state, event);
    else if (event->kind == EVENT_VERDICT)
        on_verdict(checker, event);
    else
        on_started(checker->state, event);
}

const struct check_spec never_sampled_check = {EVENT_BIT(EVENT_TIME_SPENT) |
                                                   EVENT_BIT(EVENT_VERDICT) |
                                                   EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_END),
                                               on_event, .state_size = sizeof(struct state)};
