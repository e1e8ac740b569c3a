/* The thread that forks takes every lock first, so the child finds nothing half changed but what a
 * handler on another thread was writing. That thread's state goes, like all that was being sampled.
 */
#include "fork.h"

#include "callbacks.h"
#include "code_space.h"
#include "handler.h"
#include "isolate.h"
#include "thread.h"
#include "thread_table.h"

#include <stdlib.h>
#include <unistd.h>

static bool has_handlers;

/* It comes before every other lock, and guards the two below. */
static pthread_mutex_t watch = PTHREAD_MUTEX_INITIALIZER;
static struct prof_isolate *isolates;
static sigset_t mask_before;

static void lock_all(void)
{
    pthread_mutex_lock(&watch);
    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        prof_isolate_take_control(isolate);
    prof_thread_table_lock();
    prof_handler_lock();
}

static void unlock_all(void)
{
    prof_handler_unlock();
    prof_thread_table_unlock();
    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        prof_isolate_yield_control(isolate);
    pthread_mutex_unlock(&watch);
}

/* ---- exec ---- */

/* An exec itself deletes timers and their signals, but not what a sender has sent. */
static bool must_discard(int signal)
{
    for (const struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        if (isolate->options.signal == signal && !prof_isolate_has_timers(isolate) &&
            !isolate->options.offline)
            return true;
    return false;
}

/* The locks hold the senders back. */
void prof_exec_begin(void)
{
    lock_all();
    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        if (must_discard(isolate->options.signal))
            prof_handler_discard(isolate->options.signal);
    prof_handler_restore_defaults();
}

void prof_exec_end(void)
{
    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        if (must_discard(isolate->options.signal))
            for (struct prof_thread *thread = isolate->threads; thread; thread = thread->next)
                prof_thread_after_discard(thread);
    unlock_all();
}

/* ---- fork ---- */

/* On an older kernel each signal restarts a fork, so one that outlasts the interval never ends. */
static void before_fork(void)
{
    sigset_t profiling;

    if (prof_callbacks_running > 0)
        return;
    lock_all();
    sigemptyset(&profiling);
    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next)
        sigaddset(&profiling, isolate->options.signal);
    pthread_sigmask(SIG_BLOCK, &profiling, &mask_before);
}

static void after_fork(void)
{
    if (prof_callbacks_running > 0)
        return;
    pthread_sigmask(SIG_SETMASK, &mask_before, NULL);
    unlock_all();
}

/* Its timer is gone, and the number may come to mean another. */
static void forget_ticks(struct prof_thread *thread)
{
    thread->has_timer = false;
    /* Relaxed: there is one thread, and its signal is blocked. */
    atomic_store_explicit(&thread->ring.head, 0, memory_order_relaxed);
    atomic_store_explicit(&thread->ring.tail, 0, memory_order_relaxed);
    prof_thread_close(thread);
}

static void keep_only(struct prof_isolate *isolate, struct prof_thread *self)
{
    for (struct prof_thread *thread; (thread = isolate->threads);) {
        isolate->threads = thread->next;
        forget_ticks(thread);
        if (thread != self)
            free(thread);
    }
    if (self && self->isolate == isolate) {
        self->next = NULL;
        self->kernel_id = prof_isolate_has_timers(isolate) ? gettid() : 0;
        isolate->threads = self;
    }
}

static void forget_clients(struct prof_isolate *isolate)
{
    for (struct prof_profile *profile; (profile = isolate->profiles);) {
        isolate->profiles = profile->next;
        prof_profile_finish(profile, profile->info.start_ns);
        prof_profile_free(profile);
    }
    isolate->log = NULL;
    /* Relaxed, all: there is one thread, and its signal is blocked. */
    atomic_store_explicit(&isolate->is_profiling, false, memory_order_relaxed);
    atomic_store_explicit(&isolate->is_logging, false, memory_order_relaxed);
    for (size_t i = 0; i < PROF_COUNTER_COUNT; i++)
        atomic_store_explicit(&isolate->counters.values[i], 0, memory_order_relaxed);
    /* The condition variable still counts the senders among its waiters. */
    isolate->sampler = (struct prof_sampler){0};
    prof_isolate_init_condition(isolate);
}

static void in_child(void)
{
    if (prof_callbacks_running > 0)
        return;

    struct prof_thread *self = prof_thread_table_keep_own();

    for (struct prof_isolate *isolate = isolates; isolate; isolate = isolate->next) {
        keep_only(isolate, self);
        prof_code_space_catch_up(isolate, UINT64_MAX);
        forget_clients(isolate);
    }
    prof_handler_forget();
    after_fork();
}

/* Handlers prepare in the reverse order of this call. The program's may call the library, so they
 * must come later. An allocator's must come earlier, and some are installed at its first use. */
__attribute__((constructor)) static void install_handlers(void)
{
    void *volatile block = malloc(1);

    free(block);
    has_handlers = pthread_atfork(before_fork, after_fork, in_child) == 0;
}

bool prof_fork_watch(struct prof_isolate *isolate)
{
    if (!has_handlers)
        return false;
    pthread_mutex_lock(&watch);
    isolate->next = isolates;
    isolates = isolate;
    pthread_mutex_unlock(&watch);
    return true;
}

void prof_fork_unwatch(struct prof_isolate *isolate)
{
    struct prof_isolate **link = &isolates;

    pthread_mutex_lock(&watch);
    while (*link != isolate)
        link = &(*link)->next;
    *link = isolate->next;
    pthread_mutex_unlock(&watch);
}
