#include "code_queue.h"

#include "code_space.h"
#include "isolate.h"

#include <stdlib.h>

bool prof_code_queue_push(struct prof_code_queue *queue, const struct prof_code_event *event)
{
    struct prof_code_event *copy = malloc(sizeof *copy);

    if (!copy)
        return false;
    *copy = *event;
    copy->next = NULL;
    /* Relaxed: see prof_code_queue_latest. */
    copy->number = atomic_fetch_add_explicit(&queue->latest, 1, memory_order_relaxed) + 1;
    *(queue->first ? &queue->last->next : &queue->first) = copy;
    queue->last = copy;
    queue->count++;
    return true;
}

void prof_code_queue_apply(struct prof_isolate *isolate, uint64_t number)
{
    struct prof_code_queue *queue = &isolate->code_queue;

    while (queue->first && queue->first->number <= number) {
        struct prof_code_event *event = queue->first;

        queue->first = event->next;
        queue->count--;
        prof_code_space_apply(isolate, event);
        free(event);
    }
}
