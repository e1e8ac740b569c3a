#include "thread.h"

#include "clock.h"
#include "isolate.h"

#include <signal.h>
#include <stdlib.h>

/* The manual's name for the field, which older C libraries lack. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

#define RETRY_PERIODS 1024

/* An address, so that two copies of the library in one process tell their signals apart. */
void *prof_signal_value(void)
{
    static char mark;

    return &mark;
}

static bool create_timer(struct prof_thread *thread)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = thread->isolate->options.signal,
                             .sigev_value.sival_ptr = prof_signal_value()};
    clockid_t clock = CLOCK_MONOTONIC;

    event.sigev_notify_thread_id = thread->kernel_id;
    thread->has_timer =
        (!thread->isolate->options.cpu_time || pthread_getcpuclockid(thread->id, &clock) == 0) &&
        timer_create(clock, &event, &thread->timer) == 0;
    return thread->has_timer;
}

enum prof_error prof_thread_open(struct prof_thread *thread)
{
    const struct prof_options *options = &thread->isolate->options;
    size_t slot_bytes = prof_capture_bytes(options, options->walker);

    thread->tick_count = 0;
    if (!prof_tick_ring_open(&thread->ring, options->ring_ticks, slot_bytes))
        return PROF_NO_MEMORY;
    return !prof_isolate_has_timers(thread->isolate) || create_timer(thread) ? PROF_OK
                                                                             : PROF_SYSTEM;
}

/* On the wall clock, all of an isolate's timers keep the phase of its deadline. */
void prof_thread_arm(struct prof_thread *thread)
{
    const struct prof_isolate *isolate = thread->isolate;
    uint64_t interval_ns = isolate->options.interval_ns, first_ns = interval_ns;
    bool absolute = !isolate->options.cpu_time;

    if (!thread->has_timer)
        return;
    if (absolute) {
        first_ns += prof_now_ns();
        first_ns -= (first_ns - isolate->sampler.deadline_ns % interval_ns) % interval_ns;
    }
    timer_settime(thread->timer, absolute ? TIMER_ABSTIME : 0,
                  &(struct itimerspec){prof_timespec(interval_ns), prof_timespec(first_ns)}, NULL);
}

/* Returns whether the last signal is unanswered. */
static bool set_requested(struct prof_thread *thread, bool requested)
{
    /* Relaxed: it publishes nothing. */
    bool unanswered = atomic_exchange_explicit(&thread->requested, requested, memory_order_relaxed);

    prof_count_many(&thread->isolate->counters, PROF_LOST_UNANSWERED, unanswered);
    return unanswered;
}

void prof_thread_close(struct prof_thread *thread)
{
    if (thread->has_timer)
        timer_delete(thread->timer);
    thread->has_timer = false;
    set_requested(thread, false);
    prof_tick_ring_close(&thread->ring);
    free(thread->put_off.items);
    thread->put_off = (struct prof_array){0};
}

/* A signal to a stranger's handler spoils its counts, and real-time signals pile up. So while one
 * of those is unanswered, another goes out only now and then, in case the first was swallowed, or
 * when the handler has changed. */
bool prof_thread_signal(struct prof_thread *thread, enum prof_action action)
{
    int signal = thread->isolate->options.signal;
    bool sparing = action == PROF_ACTION_OTHER || signal >= SIGRTMIN;
    bool still_waits = set_requested(thread, true) && action == thread->action;

    thread->unanswered = still_waits ? thread->unanswered + 1 : 0;
    thread->action = action;
    if (action == PROF_ACTION_DEFAULT || (sparing && thread->unanswered % RETRY_PERIODS != 0))
        return false;
    return pthread_sigqueue(thread->id, signal, (union sigval){.sival_ptr = prof_signal_value()}) ==
           0;
}

/* No answer will come. On some kernels a timer whose signal is discarded never fires again. */
void prof_thread_after_discard(struct prof_thread *thread)
{
    thread->unanswered = RETRY_PERIODS - 1;
    prof_thread_arm(thread);
}

/* Returns whether it was blocked before. */
static bool mask_signal(const struct prof_thread *thread, int how)
{
    sigset_t set, before;

    sigemptyset(&set);
    sigaddset(&set, thread->isolate->options.signal);
    pthread_sigmask(how, &set, &before);
    return sigismember(&before, thread->isolate->options.signal);
}

/* The signal is blocked first, so that the handler and the sender never both take its ticks. */
void prof_wait_begin(struct prof_thread *thread, const struct prof_registers *registers)
{
    if (!thread)
        return;
    thread->wait.was_blocked = mask_signal(thread, SIG_BLOCK);
    pthread_mutex_lock(&thread->isolate->lock);
    thread->wait.on = true;
    thread->wait.has_registers = registers != NULL;
    if (registers)
        thread->wait.registers = *registers;
    pthread_mutex_unlock(&thread->isolate->lock);
}

void prof_wait_end(struct prof_thread *thread)
{
    if (!thread)
        return;
    pthread_mutex_lock(&thread->isolate->lock);
    thread->wait.on = false;
    pthread_mutex_unlock(&thread->isolate->lock);
    if (!thread->wait.was_blocked)
        mask_signal(thread, SIG_UNBLOCK);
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

void prof_coroutine_entering(struct prof_thread *thread, struct prof_coroutine *coroutine,
                             uintptr_t fp)
{
    if (!thread)
        return;
    coroutine->place[PROF_RESUMER] = (uintptr_t)thread->stack.coroutine;
    coroutine->place[PROF_RESUMER_FP] = fp;
    coroutine->place[PROF_RESUMER_ENTRY_FP] = prof_field(thread->stack.fields.entry_fp);
    coroutine->place[PROF_RESUMER_EXIT_FP] = prof_field(thread->stack.fields.exit_fp);
    /* Only this thread's handler reads it, and must find it whole. */
    atomic_signal_fence(memory_order_release);
    thread->stack.coroutine = coroutine;
}

void prof_coroutine_left(struct prof_thread *thread)
{
    if (thread && thread->stack.coroutine)
        thread->stack.coroutine =
            (const struct prof_coroutine *)thread->stack.coroutine->place[PROF_RESUMER];
}
