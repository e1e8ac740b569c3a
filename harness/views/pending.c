#include "views/pending.h"

struct raising pending_apply(pending_list *pending, const struct run_event *event)
{
    size_t index = event->os ? sim_thread_index(event->os) + 1 : 0;
    struct raising *raised = SIM_AT(*pending, index), ended = {0};

    if (event->os_event->signal != event->run->signal)
        return ended;
    if (event->kind == SIM_SIGNAL_RAISED) {
        if (raised->count == 0)
            *raised = (struct raising){.first_ns = sim_now(),
                                       .thread = event->thread ? event->thread->index : 0};
        raised->count += event->os_event->count;
    } else if (event->kind == SIM_SIGNAL_DISCARDED || event->kind == SIM_HANDLER_ENTERED) {
        /* A thread takes its own signal before one that was sent to the process. */
        if (event->kind == SIM_HANDLER_ENTERED && raised->count == 0)
            raised = &pending->items[0];
        ended = *raised;
        raised->count = 0;
    }
    return ended;
}
