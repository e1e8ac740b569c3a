/* In the style of Firefox. The handler only parks its thread, and the sampler's thread walks that
 * stack meanwhile. So the walk must take no lock that the parked thread may hold.
 *
 *     cc firefox_style.c $(pkg-config --cflags --libs profsim) */
#include "walk.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum {
    PATIENCE_NS = 100000000 /* with a thread that does not take its signal */
};

static _Thread_local struct target {
    struct profsim_thread *thread;
    pthread_t handle;
    atomic_bool wanted;
    sem_t parked, resumed;
    struct sim_registers registers;
    bool requested;
    LIST_ENTRY(target) link;
} self;

/* `control` keeps the starts and stops of different isolates apart, and `lock` guards the rest. */
static pthread_mutex_t control = PTHREAD_MUTEX_INITIALIZER, lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, target) targets;
static unsigned profiles;
static uint64_t interval_ns;
static pthread_t sampler;
static struct sigaction old_action;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static struct timespec after(uint64_t ns)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    ns += (uint64_t)now.tv_nsec;
    return (struct timespec){now.tv_sec + (time_t)(ns / 1000000000), (long)(ns % 1000000000)};
}

static void park(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;

    (void)signal, (void)info;
    if (atomic_exchange(&self.wanted, false)) {
        self.registers = walk_registers_in(context);
        sem_post(&self.parked);
        await(&self.resumed);
    } else {
        profsim_report_loss(NULL, "not asked for");
    }
    errno = saved_errno;
}

static void sample(struct target *target)
{
    struct timespec deadline = after(PATIENCE_NS);

    atomic_store(&target->wanted, true);
    pthread_kill(target->handle, SIGPROF);
    if (sem_timedwait(&target->parked, &deadline) != 0) {
        if (atomic_exchange(&target->wanted, false))
            return;
        await(&target->parked); /* The handler has just begun after all. */
    }
    walk_and_report(target->thread, target->registers, false);
    sem_post(&target->resumed);
}

static void *run_sampler(void *unused)
{
    struct timespec next = after(interval_ns);
    struct target *target;

    pthread_mutex_lock(&lock);
    for (bool due = false; profiles > 0; due = pthread_cond_timedwait(&changed, &lock, &next)) {
        LIST_FOREACH(target, &targets, link)
        {
            if (due || target->requested)
                sample(target);
            target->requested = false;
        }
        pthread_cond_broadcast(&changed);
        if (due)
            next = after(interval_ns);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

/* ---- The adapter ---- */

static int setup(const struct profsim_settings *settings)
{
    struct sigaction action = {.sa_sigaction = park, .sa_flags = SA_SIGINFO | SA_RESTART};

    interval_ns = settings->interval_ns;
    return sigaction(SIGPROF, &action, &old_action);
}

static void teardown(void)
{
    sigaction(SIGPROF, &old_action, NULL);
    walk_teardown();
}

static int thread_started(struct profsim_thread *thread)
{
    walk_thread_started(thread);
    self.thread = thread;
    self.handle = pthread_self();
    sem_init(&self.parked, 0, 0);
    sem_init(&self.resumed, 0, 0);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&targets, &self, link);
    pthread_mutex_unlock(&lock);
    return 0;
}

static void thread_ending(struct profsim_thread *thread)
{
    (void)thread;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(&self, link);
    pthread_mutex_unlock(&lock);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)thread, (void)start;
    pthread_mutex_lock(&control);
    pthread_mutex_lock(&lock);

    int error = profiles ? 0 : pthread_create(&sampler, NULL, run_sampler, NULL);
    profiles += !error;
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&control);
    return error;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate, (void)title;
    pthread_mutex_lock(&control);
    pthread_mutex_lock(&lock);
    profiles--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);

    int error = profiles ? 0 : pthread_join(sampler, NULL);
    pthread_mutex_unlock(&control);
    return error;
}

/* The thread stands at its step until this returns, so it waits for the sampler. */
static void request_sample(struct profsim_thread *thread)
{
    (void)thread;
    pthread_mutex_lock(&lock);
    self.requested = true;
    pthread_cond_broadcast(&changed);
    while (self.requested)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

int main(int argc, char **argv)
{
    static const struct profsim_allowance allowances[] = {
        {"handler-lock", "the handler parks its thread while the sampler walks it"}, {0}};
    static const struct profsim_adapter adapter = {
        .name = "firefox-style",
        .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_WALL_TIME,
        .allowances = allowances,
        .setup = setup,
        .teardown = teardown,
        .thread_started = thread_started,
        .thread_ending = thread_ending,
        .code_event = walk_code_event,
        .start = start,
        .stop = stop,
        .request_sample = request_sample,
    };

    return profsim_main(argc, argv, &adapter);
}
