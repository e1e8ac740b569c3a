/* In the style of async-profiler's wall engine. It keeps no list of threads: at each interval it
 * reads /proc/self/task and signals them all, whether they run, sleep or are none of the VM's.
 *
 *     cc async_style.c $(pkg-config --cflags --libs profsim) */
#include "walk.h"

#include <dirent.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static _Thread_local _Atomic(struct profsim_thread *) self;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned profiles;
static uint64_t interval_ns;
static pthread_t engine;
static sem_t stopped;
static struct sigaction old_action;

static void on_signal(int signal, siginfo_t *info, void *context)
{
    struct profsim_thread *thread = atomic_load(&self);

    (void)signal, (void)info;
    if (thread)
        walk_and_report(thread, walk_registers_in(context), false);
    else
        profsim_report_loss(NULL, "not a thread of the VM");
}

static void signal_all_others(void)
{
    DIR *tasks = opendir("/proc/self/task");

    if (!tasks)
        return;
    for (const struct dirent *task; (task = readdir(tasks));) {
        pid_t id = (pid_t)strtol(task->d_name, NULL, 10); /* 0 for . and .. */

        if (id != 0 && id != gettid())
            tgkill(getpid(), id, SIGVTALRM);
    }
    closedir(tasks);
}

static void *run_engine(void *unused)
{
    for (struct timespec next;; signal_all_others()) {
        clock_gettime(CLOCK_MONOTONIC, &next);

        uint64_t ns = (uint64_t)next.tv_nsec + interval_ns;
        next = (struct timespec){next.tv_sec + (time_t)(ns / 1000000000), (long)(ns % 1000000000)};
        if (sem_clockwait(&stopped, CLOCK_MONOTONIC, &next) == 0)
            return unused;
    }
}

/* ---- The adapter ---- */

static int setup(const struct profsim_settings *settings)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    interval_ns = settings->interval_ns;
    return sem_init(&stopped, 0, 0) || sigaction(SIGVTALRM, &action, &old_action);
}

static void teardown(void)
{
    signal(SIGVTALRM, SIG_IGN); /* which discards any that is still on its way */
    sigaction(SIGVTALRM, &old_action, NULL);
    walk_teardown();
}

static int thread_started(struct profsim_thread *thread)
{
    walk_thread_started(thread);
    atomic_store(&self, thread);
    return 0;
}

static void thread_ending(struct profsim_thread *thread)
{
    (void)thread;
    atomic_store(&self, NULL);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)thread, (void)start;
    pthread_mutex_lock(&lock);

    int error = profiles ? 0 : pthread_create(&engine, NULL, run_engine, NULL);
    profiles += !error;
    pthread_mutex_unlock(&lock);
    return error;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate, (void)title;
    pthread_mutex_lock(&lock);

    int error = --profiles == 0 && (sem_post(&stopped) || pthread_join(engine, NULL));
    pthread_mutex_unlock(&lock);
    return error;
}

int main(int argc, char **argv)
{
    static const struct profsim_adapter adapter = {
        .name = "async-style",
        .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_WALL_TIME,
        .signal = SIGVTALRM,
        .setup = setup,
        .teardown = teardown,
        .thread_started = thread_started,
        .thread_ending = thread_ending,
        .code_event = walk_code_event,
        .start = start,
        .stop = stop,
    };

    return profsim_main(argc, argv, &adapter);
}
