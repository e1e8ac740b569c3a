/* A profiler that claims a steady rate signals each thread once in every interval: never early, no
 * later than the scenario makes its timers, and with a count for each that it leaves out.
 *
 * Intervals are numbered from 1, on the wall clock from when the isolate began to be sampled, or on
 * the thread's own CPU clock. Once a hunt has deviated, any thread may be late by any time, and a
 * CPU timer may be early, so then only the number of signals on the wall clock is judged. */
#include "run/checks/checks.h"

#include <inttypes.h>

struct train {
    bool running;
    uint64_t origin_ns;
    uint64_t served; /* the latest interval that has had its signal, or can have none */
    uint64_t owed;   /* the first that must have one */
    uint64_t sent, missed;
};

struct sampled_isolate {
    bool sampled;
    bool unclear;     /* two changes overlapped, so it may or may not have begun anew */
    unsigned changes; /* starts, stops and switches of the log that are under way */
    uint64_t began_ns;
};

struct state {
    SIM_ARRAY(struct train) by_thread;
    SIM_ARRAY(struct sampled_isolate) by_isolate;
    bool scripted;   /* the next signal is not the profiler's */
    uint64_t missed; /* the most that any one train has left out */
};

static uint64_t clock_of(const struct run *run, const struct run_thread *thread)
{
    return run->settings.cpu_time ? sim_thread_cpu_ns(thread->vm->os) : sim_now();
}

static uint64_t lateness_of(const struct run *run)
{
    return run->scenario->sampler.jitter_ns + run->scenario->sampler.granularity_ns;
}

/* Returns the latest interval whose signal should have been sent before now. */
static uint64_t overdue(const struct run *run, uint64_t elapsed_ns)
{
    return elapsed_ns > lateness_of(run)
               ? (elapsed_ns - lateness_of(run) - 1) / run->settings.interval_ns
               : 0;
}

static void begin_train(struct state *state, const struct run *run, const struct run_thread *thread)
{
    const struct sampled_isolate *isolate = SIM_AT(state->by_isolate, thread->isolate->index);
    uint64_t origin_ns = run->settings.cpu_time ? clock_of(run, thread) : isolate->began_ns;
    uint64_t elapsed_ns = clock_of(run, thread) - origin_ns;

    *SIM_AT(state->by_thread, thread->index) =
        (struct train){.running = isolate->sampled && !isolate->unclear && thread->attached,
                       .origin_ns = origin_ns,
                       .served = overdue(run, elapsed_ns),
                       .owed = elapsed_ns / run->settings.interval_ns + 1};
}

/* The intervals up to this one have had all the signals that they will. */
static void pass(struct state *state, struct train *train, uint64_t interval)
{
    if (interval >= train->owed && !sim_os_deviated()) {
        train->missed += interval + 1 - train->owed;
        state->missed = SIM_MAX(state->missed, train->missed);
    }
}

static void end_train(struct state *state, const struct run *run, const struct run_thread *thread)
{
    struct train *train = SIM_AT(state->by_thread, thread->index);

    if (train->running)
        pass(state, train, overdue(run, clock_of(run, thread) - train->origin_ns));
    train->running = false;
}

static void on_change(struct state *state, const struct run_event *event)
{
    const struct run *run = event->run;
    struct sampled_isolate *isolate = SIM_AT(state->by_isolate, event->isolate->index);
    bool was_judged = isolate->sampled && !isolate->unclear;

    if (event->kind == EVENT_SAMPLING_MAY_CHANGE) {
        isolate->unclear |= isolate->changes++ > 0;
        if (!isolate->sampled)
            isolate->began_ns = sim_now();
    } else {
        isolate->sampled = event->isolate->running_count > 0 || event->isolate->logging;
        isolate->unclear &= --isolate->changes > 0 || isolate->sampled;
    }
    if (was_judged == (isolate->sampled && !isolate->unclear))
        return;
    for (uint32_t i = 0; i < run->scenario->isolates[event->isolate->index].thread_count; i++)
        if (event->isolate->threads[i].attached)
            (was_judged ? end_train : begin_train)(state, run, &event->isolate->threads[i]);
}

static void fire(const struct checker *checker, const struct run_event *event, uint64_t ns,
                 const char *how)
{
    check_fire(checker, event->os, "a signal was sent to '%s' %s %s", event->thread->shown.name,
               sim_duration(ns).text, how);
}

static void on_raised(const struct checker *checker, const struct run_event *event)
{
    const struct run *run = event->run;
    struct train *train = SIM_AT(((struct state *)checker->state)->by_thread, event->thread->index);
    uint64_t interval_ns = run->settings.interval_ns,
             count = event->os_event ? event->os_event->count : 1;

    if (!train->running || (sim_os_deviated() && run->settings.cpu_time))
        return;

    uint64_t elapsed_ns = clock_of(run, event->thread) - train->origin_ns;
    uint64_t interval = elapsed_ns / interval_ns, late_ns = elapsed_ns % interval_ns;

    train->sent += count;
    if (interval < (sim_os_deviated() ? train->sent : train->served + count))
        fire(checker, event, interval_ns - late_ns, "before its next interval was due");
    else if (late_ns > lateness_of(run) && !sim_os_deviated())
        fire(checker, event, late_ns, "after an interval was due, so the ticks drift");
    else
        pass(checker->state, train, interval - count);
    train->served = interval;
    train->owed = interval + 1;
}

static void on_end(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;
    uint64_t counted = counters_unreported_losses(event->run->counters);

    if (event->os_result->finished && state->missed > counted)
        check_fire(checker, NULL,
                   "%" PRIu64 " of a thread's signals were never sent, but the " LOSS_PREFIX
                   " counters account for only %" PRIu64,
                   state->missed, counted);
    free(state->by_thread.items);
    free(state->by_isolate.items);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->kind == SIM_SIGNAL_RAISED) {
        if (!state->scripted && event->thread && event->os_event->signal == event->run->signal)
            on_raised(checker, event);
        state->scripted = false;
    } else if (event->kind == EVENT_FLAGGED) {
        if (event->thread->waiting) /* The tick stands for a signal. */
            on_raised(checker, event);
    } else if (event->kind == EVENT_SCRIPTED_SIGNAL) {
        state->scripted = true;
    } else if (event->kind == EVENT_ATTACHED) {
        begin_train(state, event->run, event->thread);
    } else if (event->kind == EVENT_DETACHING) {
        end_train(state, event->run, event->thread);
    } else if (event->kind == EVENT_END) {
        on_end(checker, event);
    } else {
        on_change(state, event);
    }
}

const struct check_spec tick_rate_check = {
    EVENT_BIT(SIM_SIGNAL_RAISED) | EVENT_BIT(EVENT_SCRIPTED_SIGNAL) | EVENT_BIT(EVENT_ATTACHED) |
        EVENT_BIT(EVENT_DETACHING) | EVENT_BIT(EVENT_FLAGGED) |
        EVENT_BIT(EVENT_SAMPLING_MAY_CHANGE) | EVENT_BIT(EVENT_SAMPLING_SETTLED) |
        EVENT_BIT(EVENT_END),
    on_event, sizeof(struct state), .claims = PROFSIM_STEADY_RATE};
