/* A profiler with one bug, which only weak memory shows: the two accesses that hand a sample from
 * the handler to its reader are relaxed, where they should be a release and an acquire. To have
 * no other, it records only the pc. */
#include "profsim.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <ucontext.h>

static _Thread_local struct mailbox {
    atomic_uintptr_t pc;
    atomic_bool full;
    struct profsim_thread *thread; /* NULL while there is no reader */
    pthread_t owner, reader;
    sem_t ending;
} own;

static atomic_uint profiles_running;
static struct sigaction old_action;

static void post(int signal, siginfo_t *info, void *context)
{
    uintptr_t pc = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

    (void)signal;
    (void)info;
    if (!own.thread || atomic_load(&own.full)) {
        profsim_report_loss(NULL, own.thread ? "the mailbox is full" : "an unknown thread");
        return;
    }
    atomic_store_explicit(&own.pc, pc, memory_order_relaxed);
    atomic_store_explicit(&own.full, true, memory_order_relaxed); /* should release */
}

static void collect(struct mailbox *box)
{
    if (!atomic_load_explicit(&box->full, memory_order_relaxed)) /* should acquire */
        return;

    uintptr_t pc = atomic_load_explicit(&box->pc, memory_order_relaxed);

    profsim_report_sample(
        box->thread, &(struct profsim_sample){.addresses = &pc, .depth = 1, .incomplete = true});
    atomic_store(&box->full, false);
}

/* At each interval it collects the last sample, and asks for the next. */
static void *read_samples(void *data)
{
    struct mailbox *box = data;
    struct timespec due;

    clock_gettime(CLOCK_REALTIME, &due);
    for (;;) {
        uint64_t ns = (uint64_t)due.tv_nsec + box->thread->isolate->settings->interval_ns;

        due = (struct timespec){due.tv_sec + (time_t)(ns / 1000000000), (long)(ns % 1000000000)};
        do {
            if (sem_timedwait(&box->ending, &due) == 0)
                return NULL;
        } while (errno == EINTR);
        collect(box);
        if (atomic_load(&profiles_running) > 0)
            pthread_kill(box->owner, SIGPROF);
    }
}

static int setup(const struct profsim_settings *settings)
{
    struct sigaction action = {.sa_sigaction = post, .sa_flags = SA_SIGINFO | SA_RESTART};

    (void)settings;
    return sigaction(SIGPROF, &action, &old_action);
}

static void teardown(void)
{
    sigaction(SIGPROF, &old_action, NULL);
}

static int thread_started(struct profsim_thread *thread)
{
    own.thread = thread;
    own.owner = pthread_self();
    sem_init(&own.ending, 0, 0);
    if (pthread_create(&own.reader, NULL, read_samples, &own) == 0)
        return 0;
    own.thread = NULL;
    sem_destroy(&own.ending);
    return 1;
}

static void thread_ending(struct profsim_thread *thread)
{
    sigset_t sampling, before;

    (void)thread;
    sem_post(&own.ending);
    pthread_join(own.reader, NULL);
    sem_destroy(&own.ending);
    sigemptyset(&sampling);
    sigaddset(&sampling, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &sampling, &before);
    collect(&own);
    own.thread = NULL;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)thread;
    (void)start;
    atomic_fetch_add(&profiles_running, 1);
    return 0;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate;
    (void)title;
    atomic_fetch_sub(&profiles_running, 1);
    return 0;
}

const struct profsim_adapter relaxed_adapter = {
    .name = "relaxed",
    .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_WALL_TIME,
    .setup = setup,
    .teardown = teardown,
    .thread_started = thread_started,
    .thread_ending = thread_ending,
    .start = start,
    .stop = stop,
};
