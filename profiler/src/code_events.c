/* The VM's reports of its code. */
#include "code_space.h"
#include "drain.h"
#include "handler.h"
#include "isolate.h"
#include "thread.h"
#include "valid.h"

#include <stdlib.h>

/* Bounds the queue where ticks are far apart. */
#define QUEUED_EVENTS_MAX 4096

/* The VM may have patched another thread's frames under a handler that had read the old addresses.
 * That tick must have its number before the event that gives those addresses a new meaning. */
static void wait_out_handlers(const struct prof_isolate *isolate)
{
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        prof_handler_wait_out(thread);
}

static void submit_locked(struct prof_isolate *isolate, const struct prof_code_event *event)
{
    if (isolate->sampler.active) {
        bool overdue = isolate->code_queue.count >= QUEUED_EVENTS_MAX && !isolate->deferred;

        wait_out_handlers(isolate);
        if (!overdue && prof_code_queue_push(&isolate->code_queue, event))
            return;
        prof_drain(isolate);
    }
    prof_code_space_apply(isolate, event);
}

static void submit(struct prof_isolate *isolate, struct prof_code_event event)
{
    if (!isolate)
        return;
    pthread_mutex_lock(&isolate->lock);
    submit_locked(isolate, &event);
    pthread_mutex_unlock(&isolate->lock);
}

static struct prof_code_range *create_range(struct prof_functions *functions,
                                            const struct prof_code *code)
{
    struct prof_code_range *range = malloc(sizeof *range);

    if (range && (range->tables = prof_code_tables_create(functions, code)))
        return range;
    free(range);
    return NULL;
}

enum prof_error prof_code_created(struct prof_isolate *isolate, const struct prof_code *code)
{
    if (!GIVEN(isolate) || !GIVEN(code) || !prof_code_is_valid(code))
        return PROF_INVALID;

    pthread_mutex_lock(&isolate->lock);
    struct prof_code_event event = {.kind = PROF_EVENT_CREATE,
                                    .start = code->start,
                                    .size = code->size,
                                    .range = create_range(&isolate->functions, code)};
    enum prof_error error = event.range ? PROF_OK : PROF_NO_MEMORY;
    submit_locked(isolate, &event);
    pthread_mutex_unlock(&isolate->lock);
    return error;
}

void prof_code_freed(struct prof_isolate *isolate, uintptr_t start)
{
    submit(isolate, (struct prof_code_event){.kind = PROF_EVENT_FREE, .start = start});
}

void prof_code_moved(struct prof_isolate *isolate, uintptr_t from, uintptr_t to, size_t size)
{
    submit(isolate, (struct prof_code_event){
                        .kind = PROF_EVENT_MOVE, .start = from, .to = to, .size = size});
}

enum prof_error prof_code_copied(struct prof_isolate *isolate, uintptr_t from, uintptr_t to,
                                 size_t size)
{
    if (!GIVEN(isolate))
        return PROF_INVALID;

    struct prof_code_range *range = malloc(sizeof *range);
    enum prof_error error = range ? PROF_OK : PROF_NO_MEMORY;
    submit(isolate,
           (struct prof_code_event){
               .kind = PROF_EVENT_COPY, .start = from, .to = to, .size = size, .range = range});
    return error;
}

enum prof_error prof_code_bailed_out(struct prof_isolate *isolate, uintptr_t start,
                                     const char *reason)
{
    if (!GIVEN(isolate) || !GIVEN(reason))
        return PROF_INVALID;

    struct prof_reason *copy = prof_reason_create(reason);
    if (!copy)
        return PROF_NO_MEMORY;
    submit(isolate,
           (struct prof_code_event){.kind = PROF_EVENT_BAIL_OUT, .start = start, .reason = copy});
    return PROF_OK;
}
