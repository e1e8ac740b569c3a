#include "views/pending.h"

/* Returns the index of the oldest, or the count. */
static size_t find(const pending_list *pending, const struct sim_thread *holder)
{
    size_t index = 0;

    while (index < pending->count && pending->items[index].holder != holder)
        index++;
    return index;
}

struct raising pending_apply(pending_list *pending, const struct run_event *event)
{
    uint64_t count = event->os_event->count;

    if (event->os_event->signal != event->run->signal || event->kind == SIM_HANDLER_LEFT)
        return (struct raising){0};
    if (event->kind == SIM_SIGNAL_RAISED) {
        *SIM_PUSH(*pending) =
            (struct raising){count, sim_now(), event->thread ? event->thread->index : 0, event->os};
        return (struct raising){0};
    }
    if (event->kind == SIM_SIGNAL_MERGED) {
        /* If all that were just raised have merged, they have no place of their own. */
        if (count == SIM_LAST(*pending)->count) {
            pending->items[find(pending, event->os)].count += count;
            pending->count--;
        }
        return (struct raising){0};
    }

    /* A thread takes its own signal before one that was sent to the process. */
    size_t index = find(pending, event->os);
    if (index == pending->count && (index = find(pending, NULL)) == pending->count)
        return (struct raising){0};

    struct raising ended = pending->items[index];
    memmove(&pending->items[index], &pending->items[index + 1],
            (--pending->count - index) * sizeof ended);
    return ended;
}
