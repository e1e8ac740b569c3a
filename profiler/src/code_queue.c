#include "code_queue.h"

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
