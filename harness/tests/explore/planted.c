/* A profiler that takes no samples, and has the bug that each isolate's name says.
 * All of them pass on the default schedule. */
#include "planted.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct shared {
    atomic_int total, additions;
    atomic_bool open, locked, ready;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    sem_t posted;
    pthread_t first;
    bool wrong;
};

static void add(struct shared *shared)
{
    atomic_store(&shared->total, atomic_load(&shared->total) + 1);
    atomic_fetch_add(&shared->additions, 1);
}

static void add_by_helper(struct shared *shared)
{
    atomic_fetch_add(&shared->additions, 1); /* first, or the compiler would merge this with add */
    add_inlined(&shared->total);
}

/* One preemption lets the other thread through the door, and only a second makes the two collide.
 */
static void open_door_then_add(struct shared *shared)
{
    atomic_store(&shared->open, true);
    atomic_store(&shared->open, false);
    add(shared);
}

static void add_if_door_is_open(struct shared *shared)
{
    if (atomic_load(&shared->open))
        add(shared);
}

static void add_under_spin_lock(struct shared *shared)
{
    while (atomic_exchange(&shared->locked, true))
        continue;
    add(shared);
    atomic_store(&shared->locked, false);
}

static void wait_without_recheck(struct shared *shared)
{
    pthread_mutex_lock(&shared->mutex);
    if (!atomic_load(&shared->ready))
        pthread_cond_wait(&shared->changed, &shared->mutex);
    shared->wrong = !atomic_load(&shared->ready);
    pthread_mutex_unlock(&shared->mutex);
}

static void wait_without_retry(struct shared *shared)
{
    sem_wait(&shared->posted);
    shared->wrong = !atomic_load(&shared->ready);
}

static void announce(struct shared *shared)
{
    pthread_mutex_lock(&shared->mutex);
    atomic_store(&shared->ready, true);
    pthread_cond_signal(&shared->changed);
    pthread_mutex_unlock(&shared->mutex);
    sem_post(&shared->posted);
}

static void allocate_unchecked(struct shared *shared)
{
    volatile int *volatile block = malloc(sizeof *block);

    *block = atomic_load(&shared->total);
    free((void *)block);
}

static void leak_on_failure(struct shared *shared)
{
    void *volatile first = malloc(1), *volatile second = malloc(1);

    (void)shared;
    if (first && !second)
        return; /* NOLINT(clang-analyzer-unix.Malloc): the planted bug */
    free(first);
    free(second);
}

static volatile sig_atomic_t in_malloc, malloc_interrupted;

static void on_signal(int number)
{
    (void)number;
    malloc_interrupted = in_malloc;
}

static void allocate_unmasked(struct shared *shared)
{
    signal(SIGUSR1, on_signal);
    atomic_store(&shared->ready, true);
    malloc_interrupted = false;
    in_malloc = true;
    void *volatile block = malloc(1);
    in_malloc = false;
    shared->wrong = malloc_interrupted;
    free(block);
    signal(SIGUSR1, SIG_IGN);
}

static void send_signal(struct shared *shared)
{
    if (atomic_load(&shared->ready))
        pthread_kill(shared->first, SIGUSR1);
}

static void remember(struct shared *shared)
{
    static int runs_in_this_process;

    shared->wrong = ++runs_in_this_process > 1;
}

/* A run that is refused its memory lasts until the test lets it go. */
static void stall_then_open_door(struct shared *shared)
{
    void *volatile block = malloc(1);

    while (!block && access("go", F_OK) != 0)
        continue;
    free(block);
    open_door_then_add(shared);
}

static void fail_if_door_is_open(struct shared *shared)
{
    shared->wrong = atomic_load(&shared->open);
    if (shared->wrong)
        mkdir("failed", 0777);
}

static const struct bug {
    const char *name;
    void (*first)(struct shared *), (*second)(struct shared *); /* each on a thread of its own */
} bugs[] = {
    {"one-preemption", add, add},
    {"in-helper", add_by_helper, add_by_helper},
    {"two-preemptions", open_door_then_add, add_if_door_is_open},
    {"spin-lock", add_under_spin_lock, add_under_spin_lock},
    {"no-recheck", wait_without_recheck, announce},
    {"no-retry", wait_without_retry, announce},
    {"unchecked-malloc", allocate_unchecked, add},
    {"leak", leak_on_failure, add},
    {"signal-in-malloc", allocate_unmasked, send_signal},
    {"stall", stall_then_open_door, fail_if_door_is_open},
    {"static-state", remember, add},
};

struct trial {
    const struct bug *bug;
    struct shared shared;
};

static void *run_second(void *data)
{
    struct trial *trial = data;

    trial->bug->second(&trial->shared);
    return NULL;
}

static bool goes_wrong(const struct bug *bug)
{
    struct trial trial = {bug,
                          {.mutex = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .first = pthread_self()}};
    struct shared *shared = &trial.shared;
    pthread_t second;

    sem_init(&shared->posted, 0, 0);
    if (pthread_create(&second, NULL, run_second, &trial) == 0) {
        bug->first(shared);
        pthread_join(second, NULL);
    }
    sem_destroy(&shared->posted);
    return shared->wrong || atomic_load(&shared->total) != atomic_load(&shared->additions);
}

static int isolate_created(struct profsim_isolate *isolate)
{
    for (size_t i = 0; i < sizeof bugs / sizeof bugs[0]; i++)
        if (strcmp(isolate->name, bugs[i].name) == 0)
            return goes_wrong(&bugs[i]);
    return 0;
}

const struct profsim_adapter planted_adapter = {
    .name = "planted", .claims = PROFSIM_NO_STATIC_STATE, .isolate_created = isolate_created};
