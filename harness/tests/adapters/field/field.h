/* What the faulty profilers share: a sound one, of which each replaces a part. Each has its bug
 * only while FIELD_BUG is set, and must pass without it. */
#ifndef FIELD_H
#define FIELD_H

#include "adapters/gallery/walk.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

static bool field_bug;
static _Thread_local _Atomic(struct profsim_thread *) field_self;
static struct sigaction field_old_action;

/* Reports a sample or a loss, in the handler. */
static void (*field_sample)(struct profsim_thread *thread, struct sim_registers at);

static void field_walk(struct profsim_thread *thread, struct sim_registers at)
{
    walk_and_report(thread, at, false);
}

static void field_on_signal(int signal, siginfo_t *info, void *context)
{
    struct profsim_thread *thread = atomic_load(&field_self);
    int saved_errno = errno;

    (void)signal, (void)info;
    if (thread)
        field_sample(thread, walk_registers_in(context));
    else
        profsim_report_loss(NULL, "not a thread of the VM");
    errno = saved_errno;
}

static int field_set_timer(uint64_t ns)
{
    struct timeval interval = {(time_t)(ns / 1000000000), (suseconds_t)(ns % 1000000000 / 1000)};

    return setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

static int field_setup(const struct profsim_settings *settings)
{
    struct sigaction action = {.sa_sigaction = field_on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART};

    return sigaction(SIGPROF, &action, &field_old_action) || field_set_timer(settings->interval_ns);
}

static void field_teardown(void)
{
    field_set_timer(0);
    signal(SIGPROF, SIG_IGN); /* which discards any that is still on its way */
    sigaction(SIGPROF, &field_old_action, NULL);
    walk_teardown();
}

static int field_thread_started(struct profsim_thread *thread)
{
    walk_thread_started(thread);
    atomic_store(&field_self, thread);
    return 0;
}

static void field_thread_ending(struct profsim_thread *thread)
{
    (void)thread;
    atomic_store(&field_self, NULL);
}

/* Call it from main, and change what it returns or field_sample. */
static struct profsim_adapter field_adapter(void)
{
    field_bug = getenv("FIELD_BUG");
    field_sample = field_walk;
    return (struct profsim_adapter){
        .name = "field",
        .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_CPU_TIME,
        .setup = field_setup,
        .teardown = field_teardown,
        .thread_started = field_thread_started,
        .thread_ending = field_thread_ending,
        .code_event = walk_code_event,
    };
}

#endif
