#include "run/event.h"

#include <assert.h>

_Static_assert(EVENT_KIND_COUNT <= 64, "a set of kinds is one word");

uint32_t events_listeners[EVENT_KIND_COUNT];

static struct {
    const struct run *run;
    struct run_listener listeners[32];
    size_t listener_count;
    uint64_t moment;
} stream;

void events_begin(const struct run *run)
{
    stream.run = run;
    stream.listener_count = 0;
    if (!run->in_child)
        stream.moment = 0;
    memset(events_listeners, 0, sizeof events_listeners);
}

size_t events_listen(struct run_listener listener)
{
    assert(stream.listener_count < SIM_COUNT(stream.listeners));
    for (uint64_t left = listener.kinds; left; left &= left - 1)
        events_listeners[__builtin_ctzll(left)] |= 1U << stream.listener_count;
    stream.listeners[stream.listener_count] = listener;
    return stream.listener_count++;
}

void events_ignore(size_t listener, unsigned kind)
{
    events_listeners[kind] &= ~(1U << listener);
}

void events_deliver(struct run_event *event)
{
    event->run = stream.run;
    for (unsigned left = events_listeners[event->kind]; left; left &= left - 1) {
        const struct run_listener *listener = &stream.listeners[__builtin_ctz(left)];

        listener->on_event(listener->data, event);
    }
}

uint64_t events_next_moment(void)
{
    return ++stream.moment;
}
