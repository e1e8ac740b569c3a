#include "drain.h"

#include "code_space.h"
#include "isolate.h"
#include "thread.h"

/* ---- One tick ---- */

static void log_tick(struct prof_isolate *isolate, const struct prof_tick *tick, void *thread_data)
{
    struct prof_raw_tick raw = {.thread_data = thread_data,
                                .time_ns = tick->time_ns,
                                .addresses = tick->addresses,
                                .count = tick->count,
                                .state = tick->state,
                                .tag = tick->tag,
                                .truncated = tick->end != PROF_END_COMPLETE,
                                .idle = tick->idle};

    for (size_t i = 0; i < tick->top_count; i++)
        raw.top[i] = tick->top[i];
    prof_count(&isolate->counters, PROF_LOGGED);
    isolate->log(isolate->log_data, &raw);
}

static void count_repairs_and_cuts(struct prof_counters *counters,
                                   const struct prof_resolution *resolution)
{
    if (resolution->caller_recovered)
        prof_count(counters, PROF_CALLERS_RECOVERED);
    if (resolution->end == PROF_END_DEPTH)
        prof_count(counters, PROF_CUT_DEPTH);
    if (resolution->end == PROF_END_FRAME)
        prof_count(counters, PROF_CUT_FRAME);
    if (resolution->end == PROF_END_UNRESOLVED)
        prof_count(counters, PROF_CUT_UNRESOLVED);
}

static void resolve_tick(struct prof_isolate *isolate, const struct prof_tick *tick,
                         void *thread_data)
{
    struct prof_resolution resolution;
    struct prof_sample *sample = &resolution.sample;

    prof_resolve(&isolate->resolver, tick, NULL, &resolution);
    sample->cause = PROF_BY_TICK;
    sample->thread_data = thread_data;
    if (sample->depth > 0 && (tick->clients & PROF_FOR_PROFILES) &&
        !prof_profiles_add_hit(isolate->profiles, sample, tick->number, &isolate->counters)) {
        sample->depth = 0;
        sample->truncated = false;
        sample->lost_to = PROF_LOST_NO_MEMORY;
    }
    if (sample->depth > 0)
        count_repairs_and_cuts(&isolate->counters, &resolution);
    prof_count(&isolate->counters, sample->depth > 0 ? PROF_RESOLVED : sample->lost_to);
    prof_isolate_announce(isolate, sample);
}

static void process(struct prof_isolate *isolate, const struct prof_tick *tick, void *thread_data)
{
    prof_code_space_catch_up(isolate, tick->event_number);
    tick = prof_isolate_walk(isolate, tick, isolate->options.walker);
    prof_count(&isolate->counters, tick->walk);
    if (tick->bad_registers)
        prof_count(&isolate->counters, PROF_BAD_REGISTERS);
    if (tick->clients & PROF_FOR_LOG)
        log_tick(isolate, tick, thread_data);
    if ((tick->clients & PROF_FOR_PROFILES) || isolate->options.on_sample)
        resolve_tick(isolate, tick, thread_data);
}

/* ---- Merging the rings, through a skew heap of threads, which needs no memory ---- */

static bool goes_before(const struct prof_thread *a, const struct prof_thread *b)
{
    const struct prof_tick *first = prof_tick_ring_oldest(&a->ring);
    const struct prof_tick *second = prof_tick_ring_oldest(&b->ring);

    if (first->event_number != second->event_number)
        return first->event_number < second->event_number;
    return first->time_ns < second->time_ns;
}

static struct prof_thread *meld(struct prof_thread *a, struct prof_thread *b)
{
    struct prof_thread *root, **place = &root;

    while (a && b) {
        struct prof_thread *top = goes_before(b, a) ? b : a;

        b = top == a ? b : a;
        a = top->merge.right;
        top->merge.right = top->merge.left;
        *place = top;
        place = &top->merge.left;
    }
    *place = a ? a : b;
    return root;
}

static struct prof_thread *enter(struct prof_thread *heap, struct prof_thread *thread,
                                 size_t waiting)
{
    thread->merge = (struct prof_merge){.waiting = waiting};
    return waiting > 0 ? meld(heap, thread) : heap;
}

/* Each ring is measured once, so that busy handlers cannot keep a drain going. A tick that comes
 * too late for it was still in its handler after every queued event, so its code outlived them. */
void prof_drain(struct prof_isolate *isolate)
{
    struct prof_thread *heap = NULL;

    if (!isolate->sampler.active)
        return;
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        heap = enter(heap, thread, prof_tick_ring_waiting(&thread->ring));
    while (heap) {
        struct prof_thread *thread = heap;

        heap = meld(thread->merge.left, thread->merge.right);
        process(isolate, prof_tick_ring_oldest(&thread->ring), thread->stack.fields.data);
        prof_tick_ring_consume(&thread->ring);
        heap = enter(heap, thread, thread->merge.waiting - 1);
    }
    prof_code_space_catch_up(isolate, UINT64_MAX);
}

void prof_isolate_flush(struct prof_isolate *isolate)
{
    if (!isolate)
        return;
    pthread_mutex_lock(&isolate->lock);
    if (!isolate->deferred)
        prof_drain(isolate);
    pthread_mutex_unlock(&isolate->lock);
}

void prof_isolate_defer(struct prof_isolate *isolate, bool deferred)
{
    if (!isolate)
        return;
    pthread_mutex_lock(&isolate->lock);
    isolate->deferred = deferred;
    pthread_mutex_unlock(&isolate->lock);
}
