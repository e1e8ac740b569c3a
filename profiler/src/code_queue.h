/* Numbered code events, which wait until the ticks before them are resolved. The isolate's lock
 * guards all but `latest`. */
#ifndef PROF_CODE_QUEUE_H
#define PROF_CODE_QUEUE_H

#include "code_map.h"
#include "profcore.h"
#include "reason.h"

enum prof_code_event_kind {
    PROF_EVENT_CREATE,
    PROF_EVENT_FREE,
    PROF_EVENT_MOVE,
    PROF_EVENT_COPY,
    PROF_EVENT_BAIL_OUT,
};

/* It brings all the memory that applying it takes. */
struct prof_code_event {
    enum prof_code_event_kind kind;
    uintptr_t start, to;
    size_t size;                   /* of created, moved or copied code */
    struct prof_code_range *range; /* for created or copied code; NULL if memory ran out */
    struct prof_reason *reason;

    uint64_t number;
    struct prof_code_event *next;
};

/* Zeros are an empty queue. */
struct prof_code_queue {
    struct prof_code_event *first, *last;
    size_t count;
    _Atomic uint64_t latest;
};

/* Signal-safe. */
static inline uint64_t prof_code_queue_latest(struct prof_code_queue *queue)
{
    /* Relaxed: the events themselves are read under the lock, and the VM orders a report before
     * any run of its code. */
    return atomic_load_explicit(&queue->latest, memory_order_relaxed);
}

/* Queues a copy of the event. Returns false without memory. */
bool prof_code_queue_push(struct prof_code_queue *queue, const struct prof_code_event *event);

#endif
