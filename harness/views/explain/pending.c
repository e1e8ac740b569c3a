#include "views/explain/pending.h"

static struct raising *pending_on(pending_list *pending, const struct sim_thread *thread)
{
    size_t index = thread ? sim_thread_id(thread) + 1 : 0;

    while (pending->count <= index)
        *SIM_PUSH(*pending) = (struct raising){0};
    return &pending->items[index];
}

struct raising pending_apply(pending_list *pending, const struct sim_os_event *event)
{
    struct raising *raised = pending_on(pending, event->thread), ended = {0};

    if (event->kind == SIM_SIGNAL_RAISED) {
        const struct sim_vm_thread *vm = sim_vm_thread_of(event->thread);

        if (raised->count == 0)
            *raised = (struct raising){.first_ns = sim_now(), .target = vm ? vm->script : NULL};
        raised->count += event->count;
    } else if (event->kind == SIM_SIGNAL_DISCARDED || event->kind == SIM_HANDLER_ENTERED) {
        /* A thread takes its own signal before one that was sent to the process. */
        if (event->kind == SIM_HANDLER_ENTERED && raised->count == 0)
            raised = pending_on(pending, NULL);
        ended = *raised;
        raised->count = 0;
    }
    return ended;
}
