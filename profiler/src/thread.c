#include "thread.h"

#include "clock.h"
#include "drain.h"
#include "isolate.h"
#include "thread_table.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The manual's name for the field, which older C libraries lack. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* ---- Being sampled ---- */

static bool create_timer(struct prof_thread *thread)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    clockid_t clock;

    event.sigev_notify_thread_id = thread->kernel_id;
    thread->has_timer = pthread_getcpuclockid(thread->id, &clock) == 0 &&
                        timer_create(clock, &event, &thread->timer) == 0;
    return thread->has_timer;
}

enum prof_error prof_thread_open(struct prof_thread *thread)
{
    const struct prof_options *options = &thread->isolate->options;
    size_t slot_bytes = prof_tick_bytes(prof_walk_capacity(options->max_depth, options->walker));

    thread->tick_count = 0;
    if (!prof_tick_ring_open(&thread->ring, options->ring_ticks, slot_bytes))
        return PROF_NO_MEMORY;
    return !options->cpu_time || create_timer(thread) ? PROF_OK : PROF_SYSTEM;
}

void prof_thread_arm(struct prof_thread *thread)
{
    struct timespec interval = prof_timespec(thread->isolate->options.interval_ns);

    if (thread->has_timer)
        timer_settime(thread->timer, 0, &(struct itimerspec){interval, interval}, NULL);
}

static void set_requested(struct prof_thread *thread, bool requested)
{
    /* Relaxed: it only feeds a counter. */
    if (atomic_exchange_explicit(&thread->requested, requested, memory_order_relaxed))
        prof_count(&thread->isolate->counters, PROF_LOST_UNANSWERED);
}

void prof_thread_close(struct prof_thread *thread)
{
    if (thread->has_timer)
        timer_delete(thread->timer);
    thread->has_timer = false;
    set_requested(thread, false);
    prof_tick_ring_close(&thread->ring);
}

bool prof_thread_signal(struct prof_thread *thread)
{
    set_requested(thread, true);
    return pthread_kill(thread->id, SIGPROF) == 0;
}

/* ---- Attaching ---- */

static enum prof_error measure_stack(struct prof_thread *thread)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t bytes = 0;
    int failure = pthread_getattr_np(thread->id, &attributes);

    if (failure)
        return failure == ENOMEM ? PROF_NO_MEMORY : PROF_SYSTEM;
    failure = pthread_attr_getstack(&attributes, &low, &bytes);
    pthread_attr_destroy(&attributes);
    thread->stack.low = (uintptr_t)low;
    /* Rounded down, so that an aligned word which starts below it also ends there. */
    thread->stack.high = ((uintptr_t)low + bytes) & ~(sizeof(uintptr_t) - 1);
    return failure ? PROF_SYSTEM : PROF_OK;
}

/* The link that points to the thread, or for NULL the end of the list. */
static struct prof_thread **link_to(struct prof_isolate *isolate, const struct prof_thread *thread)
{
    struct prof_thread **link = &isolate->threads;

    while (*link != thread)
        link = &(*link)->next;
    return link;
}

/* The ring comes first: the handler may run as soon as the table has the thread. */
static enum prof_error join_isolate(struct prof_isolate *isolate, struct prof_thread *thread)
{
    enum prof_error error = isolate->sampler.active ? prof_thread_open(thread) : PROF_OK;

    if (!error)
        error = prof_thread_table_add(thread);
    if (error) {
        prof_thread_close(thread);
        return error;
    }
    *link_to(isolate, NULL) = thread;
    prof_thread_arm(thread);
    return PROF_OK;
}

enum prof_error prof_thread_attach(struct prof_isolate *isolate,
                                   const struct prof_thread_fields *fields,
                                   struct prof_thread **thread)
{
    if (!isolate || !fields || !thread || isolate->options.offline)
        return PROF_INVALID;

    struct prof_thread *self = calloc(1, sizeof *self);
    if (!self)
        return PROF_NO_MEMORY;
    self->isolate = isolate;
    self->id = pthread_self();
    self->kernel_id = isolate->options.cpu_time ? gettid() : 0;
    self->stack.fields = *fields;

    enum prof_error error = measure_stack(self);
    if (!error) {
        prof_isolate_take_control(isolate);
        error = join_isolate(isolate, self);
        prof_isolate_yield_control(isolate);
    }
    if (error)
        free(self);
    else
        *thread = self;
    return error;
}

void prof_thread_detach(struct prof_thread *thread)
{
    if (!thread)
        return;

    struct prof_isolate *isolate = thread->isolate;
    prof_isolate_take_control(isolate);
    /* From here on a signal is a stray, so the drain leaves the ring empty for good. */
    prof_thread_table_remove();
    prof_drain(isolate);
    *link_to(isolate, thread) = thread->next;
    prof_thread_close(thread);
    prof_isolate_yield_control(isolate);
    free(thread);
}

void prof_thread_set_idle(struct prof_thread *thread, bool idle)
{
    if (!thread)
        return;
    if (idle && prof_field(thread->stack.fields.entry_fp) != 0) {
        prof_count(&thread->isolate->counters, PROF_IDLE_IGNORED);
        return;
    }
    /* Relaxed: only this thread and its handler read it. */
    atomic_store_explicit(&thread->stack.idle, idle, memory_order_relaxed);
}
