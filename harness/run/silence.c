#include "run/silence.h"

enum {
    INTERVALS_AWAITED = 3
};

struct listener {
    struct silence *silence;
    uint64_t scripted_signals;
    /* Only unbroken time counts, since a profiler may begin its interval anew at each start. */
    struct profiled {
        uint64_t ns, slowest_every;
    } threads[];
};

static void on_started(struct listener *listener, const struct run_event *event)
{
    const struct run_isolate *isolate = event->isolate;

    for (uint32_t i = 0; i < event->run->scenario->isolates[isolate->index].thread_count; i++) {
        struct profiled *profiled = &listener->threads[isolate->threads[i].index];

        if (isolate->running_count == 1)
            *profiled = (struct profiled){0};
        if (event->recording->every > profiled->slowest_every)
            profiled->slowest_every = event->recording->every;
    }
}

static void on_time(struct listener *listener, const struct run_event *event)
{
    const struct sim_scenario *scenario = event->run->scenario;
    struct profiled *profiled = &listener->threads[event->thread->index];

    if (listener->silence->tick_due || !event->thread->attached ||
        event->isolate->running_count == 0)
        return;
    profiled->ns += event->ns;
    listener->silence->tick_due = profiled->ns / INTERVALS_AWAITED / profiled->slowest_every >=
                                  scenario->sampler.interval_ns + scenario->sampler.jitter_ns +
                                      scenario->sampler.granularity_ns;
}

static void on_event(void *data, const struct run_event *event)
{
    struct listener *listener = data;

    if (event->kind == EVENT_TIME_SPENT)
        on_time(listener, event);
    else if (event->kind == EVENT_STARTED)
        on_started(listener, event);
    else if (event->kind == EVENT_SCRIPTED_SIGNAL)
        listener->scripted_signals++;
    else
        listener->silence->tick_raised =
            event->run->counters->items[OS_RAISED].count > listener->scripted_signals;
}

void silence_listen(const struct run *run, struct silence *silence, struct sim_arena *arena)
{
    struct listener *listener =
        sim_arena_alloc(arena, sizeof *listener + run->thread_count * sizeof *listener->threads);

    listener->silence = silence;
    events_listen((struct run_listener){EVENT_BIT(EVENT_TIME_SPENT) | EVENT_BIT(EVENT_STARTED) |
                                            EVENT_BIT(EVENT_SCRIPTED_SIGNAL) | EVENT_BIT(EVENT_END),
                                        on_event, listener});
}

void silence_add_warning(struct sim_text *out, struct silence silence)
{
    if (silence.tick_due && !silence.tick_raised)
        sim_text_add(out,
                     "profsim: warning: the profiler raised no signal, though a profile ran for "
                     "several intervals.\n"
                     "  Usually it is linked dynamically, so that its calls miss the simulator; or "
                     "the adapter's start\n"
                     "  does not start it; or it samples with another signal than the adapter's "
                     ".signal.\n");
}
