#include "sampler.h"

#include "drain.h"
#include "handler.h"
#include "isolate.h"
#include "thread.h"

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
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        prof_thread_close(thread);
    prof_handler_release();
    isolate->sampler.active = false;
}

static enum prof_error activate(struct prof_isolate *isolate, uint64_t now_ns)
{
    enum prof_error error = prof_handler_acquire();

    if (error)
        return error;
    isolate->sampler.active = true;
    isolate->sampler.deadline_ns = now_ns + isolate->options.interval_ns;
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
        error = prof_sender_start(sender_for(&isolate->sampler, client), isolate);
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

    prof_sender_dismiss(sender);
    set_flag(isolate, client, false);

    /* The sender needs the lock to end. The list of threads is safe under `control` alone. */
    pthread_mutex_unlock(&isolate->lock);
    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        prof_handler_wait_out(thread);
    prof_sender_join(sender);
    pthread_mutex_lock(&isolate->lock);

    prof_drain(isolate);
    deactivate_if_unused(isolate);
}
