#include "run/event.h"

#include <assert.h>

_Static_assert(EVENT_KIND_COUNT <= 64, "a set of kinds is one word");

uint64_t events_wanted;

static struct {
    const struct run *run;
    struct run_listener listeners[16];
    size_t listener_count;
    uint64_t moment;
} stream;

void events_begin(const struct run *run)
{
    stream.run = run;
    stream.listener_count = stream.moment = events_wanted = 0;
}

void events_listen(struct run_listener listener)
{
    assert(stream.listener_count < SIM_COUNT(stream.listeners));
    stream.listeners[stream.listener_count++] = listener;
    events_wanted |= listener.kinds;
}

void events_emit(struct run_event *event)
{
    uint64_t bit = EVENT_BIT(event->kind);

    event->run = stream.run;
    if (event->thread)
        event->os = event->thread->vm->os;
    else
        event->thread = run_thread_of(event->os);
    if (event->thread && !event->isolate)
        event->isolate = event->thread->isolate;
    for (size_t i = 0; i < stream.listener_count; i++)
        if (stream.listeners[i].kinds & bit)
            stream.listeners[i].on_event(stream.listeners[i].data, event);
}

uint64_t events_next_moment(void)
{
    return ++stream.moment;
}
