#include "handler.h"

#include "clock.h"
#include "cpu.h"
#include "isolate.h"
#include "thread.h"
#include "thread_table.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>

static pthread_mutex_t installation = PTHREAD_MUTEX_INITIALIZER;
static size_t users;
static struct sigaction displaced;
static bool had_default_action; /* before the library first left the signal ignored */

static unsigned clients_of(struct prof_isolate *isolate)
{
    /* Seq_cst, both: ordered after in_handler is set. A flag that is on also publishes the ring. */
    bool profiling = atomic_load_explicit(&isolate->is_profiling, memory_order_seq_cst);
    bool logging = atomic_load_explicit(&isolate->is_logging, memory_order_seq_cst);

    return (profiling ? PROF_FOR_PROFILES : 0u) | (logging ? PROF_FOR_LOG : 0u);
}

/* Returns the counter that says what became of the tick. */
static enum prof_counter take_tick(struct prof_thread *thread, const ucontext_t *context)
{
    struct prof_isolate *isolate = thread->isolate;
    unsigned clients = clients_of(isolate);

    if (!clients)
        return PROF_LOST_LATE;
    thread->tick_count++;
    struct prof_tick *tick = prof_tick_ring_reserve(&thread->ring);
    if (!tick)
        return PROF_LOST_RING_FULL;

    struct prof_registers registers = prof_cpu_registers(context);
    prof_capture(tick, &isolate->options, isolate->options.walker, &thread->stack, &registers,
                 NULL);
    tick->time_ns = prof_now_ns();
    tick->number = thread->tick_count;
    tick->event_number = prof_code_queue_latest(&isolate->code_queue);
    tick->clients = clients;
    prof_tick_ring_publish(&thread->ring);
    return PROF_QUEUED;
}

static void answer(struct prof_thread *thread, const siginfo_t *info, const ucontext_t *context)
{
    struct prof_counters *counters = &thread->isolate->counters;

    /* Seq_cst: either a stop sees this, or this run sees the flag that the stop cleared. */
    atomic_store_explicit(&thread->in_handler, true, memory_order_seq_cst);
    /* Relaxed: it only feeds a counter. */
    atomic_store_explicit(&thread->requested, false, memory_order_relaxed);
    prof_count(counters, PROF_SIGNALS);
    if (info->si_code == SI_TIMER && info->si_overrun > 0)
        prof_count_many(counters, PROF_LOST_MISSED, (uint64_t)info->si_overrun);
    thread->last_signal = (sig_atomic_t)take_tick(thread, context);
    prof_count(counters, (enum prof_counter)thread->last_signal);
    /* Release: this run is done with the ring, which a stop may now free. */
    atomic_store_explicit(&thread->in_handler, false, memory_order_release);
}

/* The thread cannot detach while it is in here, and its isolate outlives it. */
static void on_sigprof(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct prof_thread *thread = prof_thread_table_find();

    (void)signal;
    if (thread)
        answer(thread, info, context);
    else
        prof_count_stray();
    errno = saved_errno;
}

enum prof_counter prof_last_signal(void)
{
    const struct prof_thread *thread = prof_thread_table_find();

    return thread ? (enum prof_counter)thread->last_signal : PROF_LOST_STRAY;
}

void prof_handler_wait_out(struct prof_thread *thread)
{
    /* Seq_cst: ordered after the clearing of the flag. It also acquires what the handler wrote. */
    while (atomic_load_explicit(&thread->in_handler, memory_order_seq_cst))
        sched_yield();
}

static bool install(void)
{
    struct sigaction action = {.sa_sigaction = on_sigprof,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};

    sigemptyset(&action.sa_mask);
    if (sigaction(SIGPROF, &action, &displaced) != 0)
        return false;
    if (displaced.sa_handler != SIG_IGN)
        had_default_action = displaced.sa_handler == SIG_DFL;
    return true;
}

/* Ignoring the signal discards those that are pending. The default action is never brought back,
 * since one straggler would then end the process. A handler that has replaced ours is left alone.
 */
static void uninstall(void)
{
    struct sigaction ignore = {.sa_handler = SIG_IGN}, current;

    if (sigaction(SIGPROF, NULL, &current) == 0 && current.sa_sigaction != on_sigprof)
        return;
    sigemptyset(&ignore.sa_mask);
    sigaction(SIGPROF, &ignore, NULL);
    if (displaced.sa_handler != SIG_DFL)
        sigaction(SIGPROF, &displaced, NULL);
    displaced = (struct sigaction){0};
}

enum prof_error prof_handler_acquire(void)
{
    pthread_mutex_lock(&installation);
    bool installed = users > 0 || install();
    users += installed;
    pthread_mutex_unlock(&installation);
    return installed ? PROF_OK : PROF_SYSTEM;
}

void prof_handler_release(void)
{
    pthread_mutex_lock(&installation);
    if (--users == 0)
        uninstall();
    pthread_mutex_unlock(&installation);
}

void prof_handler_lock(void)
{
    pthread_mutex_lock(&installation);
}

void prof_handler_unlock(void)
{
    pthread_mutex_unlock(&installation);
}

/* A child has no straggler to fear, and an ignored signal would outlast its exec. */
void prof_handler_forget(void)
{
    struct sigaction current;

    if (users > 0)
        uninstall();
    users = 0;
    if (sigaction(SIGPROF, NULL, &current) == 0 && current.sa_handler == SIG_IGN &&
        had_default_action) {
        current.sa_handler = SIG_DFL;
        sigaction(SIGPROF, &current, NULL);
    }
}
