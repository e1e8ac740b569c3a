#include "sampler.h"

#include "clock.h"
#include "drain.h"
#include "handler.h"
#include "isolate.h"
#include "thread.h"

#include <signal.h>

/* ---- Senders ----
 * Each period, the one on duty signals every attached thread and then resolves what waits. They
 * share one deadline, so a handover neither doubles a tick nor loses one. */

static bool is_processor(const struct prof_sender *sender)
{
    return sender == &sender->isolate->sampler.processor;
}

static bool is_on_duty(const struct prof_sender *sender)
{
    return sender->wanted && (is_processor(sender) || !sender->isolate->sampler.processor.wanted);
}

/* Under the lock, so that no thread is signalled after it has detached. */
static void signal_threads(const struct prof_sender *sender, enum prof_action action)
{
    struct prof_isolate *isolate = sender->isolate;
    uint64_t sent = 0;

    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        if (thread->wait.on)
            prof_drain_tick_of_wait(thread);
        else
            sent += prof_thread_signal(thread, action);
    prof_count_many(&isolate->counters,
                    is_processor(sender) ? PROF_SENT_BY_PROCESSOR : PROF_SENT_BY_SAMPLER, sent);
}

/* With nothing to send, a sender need only keep the rings from filling. */
static uint64_t period_of(const struct prof_options *options)
{
    uint64_t ticks = options->by_timer ? (options->ring_ticks + 1) / 2 : 1;

    return options->interval_ns > PROF_INTERVAL_MAX_NS / ticks ? PROF_INTERVAL_MAX_NS
                                                               : options->interval_ns * ticks;
}

static void serve_period(const struct prof_sender *sender)
{
    struct prof_isolate *isolate = sender->isolate;
    struct prof_sampler *sampler = &isolate->sampler;
    uint64_t interval_ns = period_of(&isolate->options), now_ns = prof_now_ns();

    if (now_ns < sampler->deadline_ns)
        return;
    uint64_t missed = (now_ns - sampler->deadline_ns) / interval_ns;
    sampler->deadline_ns += (missed + 1) * interval_ns;

    enum prof_action action = prof_handler_action(isolate->options.signal);
    prof_count_many(&isolate->counters, PROF_DISPLACED, action != PROF_ACTION_OURS);
    if (!prof_isolate_has_timers(isolate)) {
        prof_count_many(&isolate->counters, PROF_LOST_MISSED, missed);
        signal_threads(sender, action);
    }
    if (!isolate->deferred)
        prof_drain(isolate);
}

static void *run_sender(void *argument)
{
    const struct prof_sender *sender = argument;
    struct prof_isolate *isolate = sender->isolate;
    struct prof_sampler *sampler = &isolate->sampler;

    pthread_mutex_lock(&isolate->lock);
    while (sender->wanted) {
        struct timespec deadline = prof_timespec(sampler->deadline_ns);

        if (is_on_duty(sender))
            pthread_cond_timedwait(&sampler->changed, &isolate->lock, &deadline);
        else
            pthread_cond_wait(&sampler->changed, &isolate->lock);
        if (is_on_duty(sender))
            serve_period(sender);
    }
    pthread_mutex_unlock(&isolate->lock);
    return NULL;
}

static enum prof_error start_sender(struct prof_sender *sender, struct prof_isolate *isolate)
{
    sigset_t all, saved;

    /* It inherits the mask, and so never takes a signal that was meant for the program. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    sender->isolate = isolate;
    sender->wanted = pthread_create(&sender->id, NULL, run_sender, sender) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return sender->wanted ? PROF_OK : PROF_SYSTEM;
}

/* The caller holds `control`, so it must not be cancelled here. */
static void join_sender(const struct prof_sender *sender)
{
    int state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_join(sender->id, NULL);
    pthread_setcancelstate(state, &state);
}

/* ---- Clients ---- */

static struct prof_sender *sender_for(struct prof_sampler *sampler, enum prof_client client)
{
    return client == PROF_FOR_PROFILES ? &sampler->processor : &sampler->log_sender;
}

static void set_flag(struct prof_isolate *isolate, enum prof_client client, bool on)
{
    atomic_bool *flag = client == PROF_FOR_PROFILES ? &isolate->is_profiling : &isolate->is_logging;

    /* Seq_cst: on, it publishes the rings; off, it is ordered before the reads of in_handler. */
    atomic_store_explicit(flag, on, memory_order_seq_cst);
}

static void deactivate(struct prof_isolate *isolate)
{
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next) {
        prof_drain_give_up(thread);
        prof_thread_close(thread);
    }
    prof_handler_release(isolate->options.signal);
    isolate->sampler.active = false;
}

static enum prof_error activate(struct prof_isolate *isolate, uint64_t now_ns)
{
    enum prof_error error = prof_handler_acquire(isolate->options.signal);

    if (error)
        return error;
    isolate->sampler.active = true;
    isolate->sampler.deadline_ns = now_ns + period_of(&isolate->options);
    for (struct prof_thread *thread = isolate->threads; thread && !error; thread = thread->next)
        error = prof_thread_open(thread);
    return error;
}

static void deactivate_if_unused(struct prof_isolate *isolate)
{
    const struct prof_sampler *sampler = &isolate->sampler;

    if (sampler->active && !sampler->processor.wanted && !sampler->log_sender.wanted)
        deactivate(isolate);
}

/* The flag is set last, so that a failure has no handler to wait for. */
enum prof_error prof_sampler_add_client(struct prof_isolate *isolate, enum prof_client client,
                                        uint64_t now_ns)
{
    bool first = !isolate->sampler.active;
    enum prof_error error = first ? activate(isolate, now_ns) : PROF_OK;

    if (!error)
        error = start_sender(sender_for(&isolate->sampler, client), isolate);
    if (error) {
        deactivate_if_unused(isolate);
        return error;
    }
    set_flag(isolate, client, true);
    for (struct prof_thread *thread = isolate->threads; first && thread; thread = thread->next)
        prof_thread_arm(thread);
    return PROF_OK;
}

void prof_sampler_remove_client(struct prof_isolate *isolate, enum prof_client client)
{
    struct prof_sender *sender = sender_for(&isolate->sampler, client);

    sender->wanted = false;
    pthread_cond_broadcast(&isolate->sampler.changed);
    set_flag(isolate, client, false);

    /* The sender needs the lock to end. The list of threads is safe under `control` alone. */
    pthread_mutex_unlock(&isolate->lock);
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        prof_handler_wait_out(thread);
    join_sender(sender);
    pthread_mutex_lock(&isolate->lock);

    prof_drain(isolate);
    deactivate_if_unused(isolate);
}
