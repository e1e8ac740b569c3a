#include "handler.h"

#include "clock.h"
#include "cpu.h"
#include "isolate.h"
#include "thread.h"
#include "thread_table.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

static pthread_mutex_t installation = PTHREAD_MUTEX_INITIALIZER;

typedef void plain_handler(int);
typedef void info_handler(int, siginfo_t *, void *);

static struct use {
    size_t users;
    struct sigaction displaced;
    bool left_ignored; /* by the library, in place of the default action */
    /* The displaced handler, in at most one of these. It outlasts the use, since a later handler
     * may still call ours. */
    plain_handler *_Atomic plain;
    info_handler *_Atomic with_info;
} uses[NSIG];

/* In si_errno, of a signal that is being passed on. The displaced handler may call ours in turn. */
#define PASSING 0x70726f66

/* Returns the counter that says what became of the tick. */
static enum prof_counter take_tick(struct prof_thread *thread, const ucontext_t *context)
{
    struct prof_isolate *isolate = thread->isolate;
    unsigned clients = prof_isolate_clients(isolate);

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
        prof_count_many(counters,
                        thread->isolate->options.cpu_time ? PROF_LOST_MISSED : PROF_LOST_UNANSWERED,
                        (uint64_t)info->si_overrun);
    thread->last_signal = (sig_atomic_t)take_tick(thread, context);
    prof_count(counters, (enum prof_counter)thread->last_signal);
    /* Release: this run is done with the ring, which a stop may now free. */
    atomic_store_explicit(&thread->in_handler, false, memory_order_release);
}

/* Returns false if the signal is a tick after all. */
static bool pass_on(struct prof_thread *thread, int signal, siginfo_t *info, void *context)
{
    /* Seq_cst, both: they were stored before the handler was installed. */
    plain_handler *plain = atomic_load(&uses[signal].plain);
    info_handler *with_info = atomic_load(&uses[signal].with_info);
    int error = info->si_errno;

    if (!plain && !with_info && (info->si_code == SI_TKILL || info->si_code == SI_USER))
        return false;
    if (error == PASSING)
        return true;
    if (thread) {
        thread->last_signal = PROF_PASSED_ON;
        prof_count(&thread->isolate->counters, PROF_PASSED_ON);
    } else {
        prof_count_stray();
    }
    info->si_errno = PASSING;
    if (with_info)
        with_info(signal, info, context);
    else if (plain)
        plain(signal);
    info->si_errno = error;
    return true;
}

static bool is_ours(const siginfo_t *info)
{
    return (info->si_code == SI_QUEUE || info->si_code == SI_TIMER) &&
           info->si_value.sival_ptr == prof_signal_value();
}

/* The thread cannot detach while it is in here, and its isolate outlives it. */
static void on_signal(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct prof_thread *thread = prof_thread_table_find();

    if (is_ours(info) || !pass_on(thread, signal, info, context)) {
        if (thread)
            answer(thread, info, context);
        else
            prof_count_stray();
    }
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

static void remember_displaced(struct use *use, const struct sigaction *action)
{
    bool is_function = action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
    bool wants_info = action->sa_flags & SA_SIGINFO;

    use->displaced = *action;
    if (use->left_ignored && action->sa_handler == SIG_IGN)
        use->displaced.sa_handler = SIG_DFL;
    use->left_ignored = false;
    atomic_store(&use->plain, is_function && !wants_info ? action->sa_handler : NULL);
    atomic_store(&use->with_info, is_function && wants_info ? action->sa_sigaction : NULL);
}

/* No other handler may interrupt ours: one that parked the thread or left by a jump would keep code
 * events waiting for ever. A fault is still let through, to be reported. */
static bool install(int signal)
{
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    struct sigaction before = {0};

    /* Sigfillset leaves out the signal by which the C library cancels a thread. */
    memset(&action.sa_mask, 0xff, sizeof action.sa_mask);
    for (uint64_t faults = PROF_FAULT_SIGNALS; faults; faults &= faults - 1)
        sigdelset(&action.sa_mask, __builtin_ctzll(faults));
    sigaction(signal, NULL, &before);
    /* Whoever displaced ours may have put it back after the last release. */
    if (before.sa_sigaction != on_signal)
        remember_displaced(&uses[signal], &before);
    return sigaction(signal, &action, NULL) == 0;
}

enum prof_action prof_handler_action(int signal)
{
    struct sigaction current = {0};

    sigaction(signal, NULL, &current);
    if (current.sa_sigaction == on_signal)
        return PROF_ACTION_OURS;
    return current.sa_handler == SIG_DFL ? PROF_ACTION_DEFAULT : PROF_ACTION_OTHER;
}

/* Ignoring the signal discards those that are pending. */
static const struct sigaction ignore = {.sa_handler = SIG_IGN};

/* The default action is not brought back, since one straggler would then end the process. A handler
 * that has replaced ours is left alone. */
static void uninstall(int signal)
{
    struct use *use = &uses[signal];

    if (prof_handler_action(signal) != PROF_ACTION_OURS)
        return;
    sigaction(signal, &ignore, NULL);
    use->left_ignored = use->displaced.sa_handler == SIG_DFL;
    if (!use->left_ignored)
        sigaction(signal, &use->displaced, NULL);
}

enum prof_error prof_handler_acquire(int signal)
{
    pthread_mutex_lock(&installation);
    bool installed = uses[signal].users > 0 || install(signal);
    uses[signal].users += installed;
    pthread_mutex_unlock(&installation);
    return installed ? PROF_OK : PROF_SYSTEM;
}

void prof_handler_release(int signal)
{
    pthread_mutex_lock(&installation);
    if (--uses[signal].users == 0)
        uninstall(signal);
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

void prof_handler_discard(int signal)
{
    struct sigaction current;

    if (uses[signal].users > 0 && sigaction(signal, &ignore, &current) == 0)
        sigaction(signal, &current, NULL);
}

void prof_handler_restore_defaults(void)
{
    struct sigaction current;

    for (int signal = 1; signal < NSIG; signal++) {
        if (uses[signal].left_ignored && sigaction(signal, NULL, &current) == 0 &&
            current.sa_handler == SIG_IGN)
            /* Only then is it forgotten: a handler that stands there may yet put SIG_IGN back. */
            uses[signal].left_ignored = sigaction(signal, &uses[signal].displaced, NULL) != 0;
    }
}

/* A child has no straggler to fear. */
void prof_handler_forget(void)
{
    for (int signal = 1; signal < NSIG; signal++) {
        if (uses[signal].users > 0)
            uninstall(signal);
        uses[signal].users = 0;
    }
    prof_handler_restore_defaults();
}
