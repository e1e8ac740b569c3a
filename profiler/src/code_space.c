#include "code_space.h"

#include "isolate.h"

#include <stdlib.h>

static void discard(struct prof_isolate *isolate, struct prof_code_range *range)
{
    prof_code_map_remove(&isolate->code_map, range);
    prof_code_tables_release(&isolate->functions, range->tables);
    free(range);
}

/* Without a range, the addresses are still cleared, so that no tick there gets an old name. */
static void occupy(struct prof_isolate *isolate, struct prof_code_range *range, uintptr_t start,
                   size_t size, enum prof_counter counter)
{
    struct prof_code_range *old;

    while ((old = prof_code_map_overlapping(&isolate->code_map, start, size))) {
        discard(isolate, old);
        prof_count(&isolate->counters, PROF_CODE_EVICTED);
    }
    if (!range)
        return;
    range->start = start;
    range->size = size;
    prof_code_map_insert(&isolate->code_map, range);
    prof_count(&isolate->counters, counter);
}

static void change(struct prof_isolate *isolate, struct prof_code_range *code,
                   const struct prof_code_event *event)
{
    switch (event->kind) {
    case PROF_EVENT_MOVE:
        prof_code_map_remove(&isolate->code_map, code);
        occupy(isolate, code, event->to, code->size, PROF_CODE_MOVED);
        break;
    case PROF_EVENT_COPY:
        if (event->range) {
            event->range->tables = code->tables;
            code->tables->references++;
        }
        occupy(isolate, event->range, event->to, code->size, PROF_CODE_MOVED);
        break;
    case PROF_EVENT_BAIL_OUT:
        prof_symbol_set_bailout(code->tables->inlinees[0].symbol, event->reason);
        break;
    default:
        discard(isolate, code);
        prof_count(&isolate->counters, PROF_CODE_FREED);
    }
}

void prof_code_space_apply(struct prof_isolate *isolate, const struct prof_code_event *event)
{
    if (event->kind == PROF_EVENT_CREATE) {
        occupy(isolate, event->range, event->start, event->size, PROF_CODE_CREATED);
        return;
    }
    struct prof_code_range *code = prof_code_map_starting_at(&isolate->code_map, event->start);
    if (code) {
        change(isolate, code, event);
    } else {
        if (event->size > 0)
            occupy(isolate, NULL, event->to, event->size, PROF_CODE_MOVED);
        free(event->range);
        prof_reason_release(event->reason);
    }
}

void prof_code_space_catch_up(struct prof_isolate *isolate, uint64_t number)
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

void prof_code_space_clear(struct prof_isolate *isolate)
{
    struct prof_code_range *range;

    /* In order, so that each removal finds its path in the cache. */
    while ((range = prof_code_map_lowest(&isolate->code_map)))
        discard(isolate, range);
}
