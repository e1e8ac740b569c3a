#include "sender.h"

#include "clock.h"
#include "drain.h"
#include "isolate.h"
#include "thread.h"

#include <signal.h>

static bool is_processor(const struct prof_sender *sender)
{
    return sender == &sender->isolate->sampler.processor;
}

static bool is_on_duty(const struct prof_sender *sender)
{
    return sender->wanted && (is_processor(sender) || !sender->isolate->sampler.processor.wanted);
}

/* Under the lock, so that no thread is signalled after it has detached. */
static void signal_threads(const struct prof_sender *sender)
{
    struct prof_isolate *isolate = sender->isolate;
    uint64_t sent = 0;

    for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
        sent += prof_thread_signal(thread);
    prof_count_many(&isolate->counters,
                    is_processor(sender) ? PROF_SENT_BY_PROCESSOR : PROF_SENT_BY_SAMPLER, sent);
}

static void serve_period(const struct prof_sender *sender)
{
    struct prof_isolate *isolate = sender->isolate;
    struct prof_sampler *sampler = &isolate->sampler;
    uint64_t interval_ns = isolate->options.interval_ns, now_ns = prof_now_ns();

    if (now_ns < sampler->deadline_ns)
        return;
    uint64_t missed = (now_ns - sampler->deadline_ns) / interval_ns;
    sampler->deadline_ns += (missed + 1) * interval_ns;
    if (!isolate->options.cpu_time) {
        prof_count_many(&isolate->counters, PROF_LOST_MISSED, missed);
        signal_threads(sender);
    }
    if (!isolate->deferred)
        prof_drain(isolate);
}

static void *run(void *argument)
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

enum prof_error prof_sender_start(struct prof_sender *sender, struct prof_isolate *isolate)
{
    sigset_t all, saved;

    /* It inherits the mask, and so never takes a signal that was meant for the program. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    sender->isolate = isolate;
    sender->wanted = pthread_create(&sender->id, NULL, run, sender) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return sender->wanted ? PROF_OK : PROF_SYSTEM;
}

void prof_sender_dismiss(struct prof_sender *sender)
{
    sender->wanted = false;
    pthread_cond_broadcast(&sender->isolate->sampler.changed);
}

void prof_sender_join(struct prof_sender *sender)
{
    pthread_join(sender->id, NULL);
}
