#include "drain.h"

#include "clock.h"
#include "code_space.h"
#include "isolate.h"
#include "thread.h"

static void log_tick(struct prof_isolate *isolate, const struct prof_tick *tick, void *thread_data)
{
    struct prof_raw_tick raw = {.thread_data = thread_data,
                                .time_ns = tick->time_ns,
                                .addresses = tick->addresses,
                                .count = tick->count,
                                .state = tick->state,
                                .tag = tick->tag,
                                .truncated = tick->end != PROF_END_COMPLETE,
                                .idle = tick->idle,
                                .waited = tick->waited};

    for (size_t i = 0; i < tick->top_count; i++)
        raw.top[i] = tick->top[i];
    prof_count(&isolate->counters, PROF_LOGGED);
    PROF_CALL_BACK(isolate->log(isolate->log_data, &raw));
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

static void record(struct prof_isolate *isolate, struct prof_resolution *resolution,
                   uint64_t tick_number, bool for_profiles)
{
    struct prof_sample *sample = &resolution->sample;

    if (sample->depth > 0 && for_profiles &&
        !prof_profiles_add_hit(isolate->profiles, sample, resolution->overlap, tick_number,
                               &isolate->counters)) {
        sample->depth = 0;
        sample->truncated = false;
        sample->lost_to = PROF_LOST_NO_MEMORY;
    }
    if (sample->depth > 0)
        count_repairs_and_cuts(&isolate->counters, resolution);
    prof_count(&isolate->counters, sample->depth > 0 ? PROF_RESOLVED : sample->lost_to);
    prof_isolate_announce(isolate, sample);
}

/* ---- Ticks that wait for a safepoint. They leave the ring, since a wait may be long. ---- */

struct put_off {
    uint64_t time_ns, number;
};

static void settle(struct prof_thread *thread, struct prof_resolution resolution,
                   struct put_off tick)
{
    resolution.sample.thread_data = thread->stack.fields.data;
    resolution.sample.time_ns = tick.time_ns;
    resolution.sample.deferred = true;
    record(thread->isolate, &resolution, tick.number, true);
}

void prof_drain_settle(struct prof_thread *thread, const struct prof_resolution *resolution)
{
    const struct put_off *ticks = thread->put_off.items;

    for (size_t i = 0; i < thread->put_off.count; i++)
        settle(thread, *resolution, ticks[i]);
    thread->put_off.count = 0;
}

void prof_drain_give_up(struct prof_thread *thread)
{
    prof_drain_settle(thread, &(struct prof_resolution){.sample.lost_to = PROF_LOST_UNWALKABLE});
}

static void put_off(struct prof_thread *thread, struct put_off tick)
{
    static const struct prof_resolution no_memory = {.sample.lost_to = PROF_LOST_NO_MEMORY};

    if (prof_array_reserve(&thread->put_off, 1, sizeof tick)) {
        ((struct put_off *)thread->put_off.items)[thread->put_off.count++] = tick;
        return;
    }
    /* The older ones go too, so that a thread's ticks stay in order. */
    prof_drain_settle(thread, &no_memory);
    settle(thread, no_memory, tick);
}

/* ---- Any tick ---- */

static void resolve_tick(struct prof_thread *thread, const struct prof_tick *tick)
{
    struct prof_resolution resolution;

    /* The thread has moved on, so no safepoint can speak for its older ticks. */
    prof_drain_give_up(thread);
    prof_resolve(&thread->isolate->resolver, tick, NULL, &resolution);
    resolution.sample.cause = PROF_BY_TICK;
    resolution.sample.waited = tick->waited;
    resolution.sample.thread_data = thread->stack.fields.data;
    record(thread->isolate, &resolution, tick->number, tick->clients & PROF_FOR_PROFILES);
}

static void process(struct prof_thread *thread, const struct prof_tick *tick)
{
    struct prof_isolate *isolate = thread->isolate;

    prof_code_space_catch_up(isolate, tick->event_number);
    tick = prof_isolate_walk(isolate, tick, isolate->options.walker);
    prof_count(&isolate->counters, tick->walk);
    if (tick->bad_registers)
        prof_count(&isolate->counters, PROF_BAD_REGISTERS);
    if (tick->clients & PROF_FOR_LOG)
        log_tick(isolate, tick, thread->stack.fields.data);
    if (!(tick->clients & PROF_FOR_PROFILES) && !isolate->options.on_sample)
        return;
    if (tick->waits)
        put_off(thread, (struct put_off){tick->time_ns, tick->number});
    else
        resolve_tick(thread, tick);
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
        process(thread, prof_tick_ring_oldest(&thread->ring));
        prof_tick_ring_consume(&thread->ring);
        heap = enter(heap, thread, thread->merge.waiting - 1);
    }
    prof_code_space_catch_up(isolate, UINT64_MAX);
}

void prof_drain_tick_of_wait(struct prof_thread *thread)
{
    struct prof_isolate *isolate = thread->isolate;
    struct prof_tick *tick = isolate->own_tick;

    prof_count(&isolate->counters, isolate->deferred ? PROF_LOST_MISSED : PROF_WAITED);
    if (isolate->deferred)
        return;
    /* Its older ticks go first, and the code map comes up to the present. */
    if (prof_tick_ring_waiting(&thread->ring) > 0 || isolate->code_queue.count > 0)
        prof_drain(isolate);
    prof_drain_give_up(thread);
    prof_resolver_forget_names(&isolate->resolver);
    prof_capture(tick, &isolate->options, isolate->options.walker, &thread->stack,
                 thread->wait.has_registers ? &thread->wait.registers : NULL, &isolate->resolver);
    tick->time_ns = prof_now_ns();
    tick->number = ++thread->tick_count;
    tick->clients = prof_isolate_clients(isolate);
    tick->waited = true;
    process(thread, tick);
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
