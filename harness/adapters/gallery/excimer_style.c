/* In the style of excimer, for PHP. No signal ever interrupts the VM. Each of its threads has a
 * watcher, which takes a timer's realtime signal with sigwaitinfo and raises a flag. The thread
 * walks its own stack at the next safepoint, so every sample is true but the profile is biased.
 *
 *     cc excimer_style.c $(pkg-config --cflags --libs profsim) */
#include "walk.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static _Thread_local struct watched {
    struct profsim_thread *thread;
    pthread_t watcher;
    atomic_uint due; /* the flag: how many samples the thread owes */
} self;

static atomic_uint profiles;
static sigset_t timer_signal;

static void flag(struct watched *watched)
{
    profsim_report_tick(watched->thread);
    atomic_fetch_add(&watched->due, 1);
}

/* The same signal from anything but the timer ends it. */
static void *watch(void *data)
{
    struct watched *watched = data;
    uint64_t ns = watched->thread->isolate->settings->interval_ns;
    struct timespec interval = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN, ._sigev_un._tid = gettid()};
    timer_t timer;
    bool has_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;

    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){interval, interval}, NULL);
    for (siginfo_t info;;) {
        if (sigwaitinfo(&timer_signal, &info) < 0)
            continue;
        if (info.si_code != SI_TIMER)
            break;
        for (int i = 0; i <= info.si_overrun && atomic_load(&profiles) > 0; i++)
            flag(watched);
    }
    if (has_timer)
        timer_delete(timer);
    return NULL;
}

/* ---- The adapter ---- */

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    return sigemptyset(&timer_signal) || sigaddset(&timer_signal, SIGRTMIN);
}

static int thread_started(struct profsim_thread *thread)
{
    walk_thread_started(thread);
    self.thread = thread;
    pthread_sigmask(SIG_BLOCK, &timer_signal, NULL); /* The watcher inherits the mask. */
    return pthread_create(&self.watcher, NULL, watch, &self);
}

static void thread_ending(struct profsim_thread *thread)
{
    pthread_kill(self.watcher, SIGRTMIN);
    pthread_join(self.watcher, NULL);
    for (unsigned due = atomic_exchange(&self.due, 0); due > 0; due--)
        profsim_report_loss(thread, "no safepoint came");
}

static void safepoint(struct profsim_thread *thread)
{
    for (unsigned due = atomic_exchange(&self.due, 0); due > 0; due--)
        walk_and_report(thread, thread->registers, true);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)thread, (void)start;
    atomic_fetch_add(&profiles, 1);
    return 0;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate, (void)title;
    atomic_fetch_sub(&profiles, 1);
    return 0;
}

static void request_sample(struct profsim_thread *thread)
{
    (void)thread;
    flag(&self);
}

int main(int argc, char **argv)
{
    static const struct profsim_adapter adapter = {
        .name = "excimer-style",
        .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_WALL_TIME,
        .setup = setup,
        .teardown = walk_teardown,
        .thread_started = thread_started,
        .thread_ending = thread_ending,
        .code_event = walk_code_event,
        .start = start,
        .stop = stop,
        .request_sample = request_sample,
        .safepoint = safepoint,
    };

    return profsim_main(argc, argv, &adapter);
}
