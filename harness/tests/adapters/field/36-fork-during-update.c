/* Its own thread ages a cache under a lock, which a code event takes too. It restarts its timer in
 * the child of a fork, but lets the fork fall while that thread has the lock. */
#include "field.h"

#include <unistd.h>

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned cache_age;
static pthread_t keeper;
static pid_t keeper_process;
static atomic_bool ending;

static void lock(void)
{
    pthread_mutex_lock(&cache_lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&cache_lock);
}

static void *keep_cache(void *unused)
{
    for (; !atomic_load(&ending); usleep(1000)) {
        lock();
        cache_age++;
        unlock();
    }
    return unused;
}

static int code_event(struct profsim_thread *thread, const struct sim_code_event *event)
{
    lock();
    cache_age = 0;
    unlock();
    return walk_code_event(thread, event);
}

static int setup(const struct profsim_settings *settings)
{
    if (!field_bug)
        pthread_atfork(lock, unlock, unlock);
    keeper_process = getpid();
    return pthread_create(&keeper, NULL, keep_cache, NULL) || field_setup(settings);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)start;
    return field_set_timer(thread->isolate->settings->interval_ns);
}

static void teardown(void)
{
    atomic_store(&ending, true);
    if (getpid() == keeper_process)
        pthread_join(keeper, NULL);
    field_teardown();
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    adapter.claims |= PROFSIM_SURVIVES_FORK;
    adapter.setup = setup;
    adapter.teardown = teardown;
    adapter.code_event = code_event;
    adapter.start = start;
    return profsim_main(argc, argv, &adapter);
}
