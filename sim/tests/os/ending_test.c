/* The events that end a run, and their sentences. */
#include "rig.h"
#include "suite.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t mutex;
static pthread_t thread;
static sem_t ping, pong;

static void assert_ends(void (*guest)(void), enum sim_os_event_kind kind, const char *sentence)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    rig_run_guest((struct sim_os_config){0}, guest);
    CU_ASSERT(!rig.result.finished && rig.counts[kind] == 1);
    CU_ASSERT_STRING_EQUAL(rig.texts[kind], sentence);
}

static void *lock(void *unused)
{
    pthread_mutex_lock(&mutex);
    return unused;
}

static void join_under_the_lock(void)
{
    lock(NULL);
    pthread_create(&thread, NULL, lock, NULL);
    pthread_join(thread, NULL);
}

static void lock_in_handler(int signal)
{
    (void)signal;
    lock(NULL);
}

static void be_signalled_under_the_lock(void)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = lock_in_handler}, NULL);
    lock(NULL);
    raise(SIGPROF);
}

static void hang_beside_a_timer(void)
{
    timer_t timer;

    signal(SIGALRM, SIG_IGN);
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 1000}, {0, 1000}}, NULL);
    sem_init(&ping, 0, 0);
    sem_wait(&ping);
}

static void a_deadlock_says_who_waits_for_whom(void)
{
    assert_ends(join_under_the_lock, SIM_DEADLOCK,
                "no thread can go on: 'main' waits in pthread_join for 'main/thread-1'; "
                "'main/thread-1' waits in pthread_mutex_lock for 'main'");
    assert_ends(be_signalled_under_the_lock, SIM_DEADLOCK,
                "no thread can go on: 'main' waits in pthread_mutex_lock for itself, inside a "
                "signal handler");
    assert_ends(hang_beside_a_timer, SIM_DEADLOCK,
                "timers keep firing, but the program gets nowhere: 'main' waits in sem_wait");
    CU_ASSERT_EQUAL(rig.result.end_ns, 100000 * US);
}

static void yield_for_ever(void)
{
    for (;;)
        sched_yield();
}

static void *answer(void *unused)
{
    while (sem_wait(&ping) == 0)
        sem_post(&pong);
    return unused;
}

static void rally_for_ever(void)
{
    sem_init(&ping, 0, 0);
    sem_init(&pong, 0, 0);
    pthread_create(&thread, NULL, answer, NULL);
    while (sem_post(&ping) == 0)
        sem_wait(&pong);
}

static void wait_for_times(void)
{
    while (times(NULL) == 0)
        continue;
}

static void ask_for_usage_for_ever(void)
{
    while (getrusage(RUSAGE_SELF, &(struct rusage){0}) == 0)
        continue;
}

static void an_endless_spin_ends_the_run(void)
{
    assert_ends(wait_for_times, SIM_SPIN,
                "'main' spins at times, and nothing that can happen ends it");
    assert_ends(ask_for_usage_for_ever, SIM_SPIN,
                "'main' spins at getrusage, and nothing that can happen ends it");
    assert_ends(yield_for_ever, SIM_SPIN,
                "'main' spins at sched_yield, and nothing that can happen ends it");
    rig_run_guest((struct sim_os_config){0}, rally_for_ever);
    CU_ASSERT(rig.counts[SIM_SPIN] == 1 && strstr(rig.texts[SIM_SPIN], "keep waking each other"));
}

static void unlock_for_another(void)
{
    pthread_create(&thread, NULL, lock, NULL);
    pthread_join(thread, NULL);
    pthread_mutex_unlock(&mutex);
}

static void lock_after_destroying(void)
{
    pthread_mutex_destroy(&mutex);
    lock(NULL);
}

static void destroy_under_the_lock(void)
{
    lock(NULL);
    pthread_mutex_destroy(&mutex);
}

static void join_twice(void)
{
    pthread_create(&thread, NULL, lock, NULL);
    pthread_join(thread, NULL);
    pthread_join(thread, NULL);
}

static void signal_nobody(void)
{
    pthread_kill(0, SIGPROF);
}

static void undefined_uses_are_named(void)
{
    assert_ends(unlock_for_another, SIM_MISUSE,
                "'main' called pthread_mutex_unlock on a mutex that it does not hold");
    assert_ends(
        lock_after_destroying, SIM_MISUSE,
        "'main' called pthread_mutex_lock on a mutex that was destroyed or never initialised");
    assert_ends(destroy_under_the_lock, SIM_MISUSE,
                "'main' called pthread_mutex_destroy on a mutex that is in use");
    assert_ends(join_twice, SIM_MISUSE,
                "'main' called pthread_join on 'main/thread-1', which was joined already");
    assert_ends(signal_nobody, SIM_MISUSE,
                "'main' called pthread_kill on a pthread_t that names no thread of this run");
}

static void ask_for_a_death_signal(void)
{
    prctl(PR_SET_PDEATHSIG, 0L);
}

static void ask_about_another_process(void)
{
    getpgid(getpid() - 1000000);
}

static void read_an_odd_clock(void)
{
    clock_gettime(CLOCK_BOOTTIME_ALARM, &(struct timespec){0});
}

static void open_a_counter(void)
{
    syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0);
}

static void make_an_unknown_system_call(void)
{
    syscall(-2);
}

static void share_a_semaphore(void)
{
    sem_init(&ping, 1, 0);
}

static void ask_for_sigio(void)
{
    fcntl(eventfd(0, 0), F_SETFL, O_ASYNC);
}

static void poll_many(void)
{
    static struct pollfd many[257];

    for (size_t i = 0; i < 257; i++)
        many[i].fd = -1;
    CU_ASSERT_EQUAL(poll(many, 256, 1), 0);
    poll(many, 257, 1);
}

#define ASSERT_UNMODELLED(guest, use) \
    assert_ends(guest, SIM_UNMODELLED, "'main' called " use ", which the simulator does not model")

static void what_is_not_modelled_is_named(void)
{
    ASSERT_UNMODELLED(ask_for_a_death_signal, "prctl with the option 1");
    ASSERT_UNMODELLED(ask_about_another_process, "getpgid on another process");
    ASSERT_UNMODELLED(open_a_counter, "the system call perf_event_open");
    ASSERT_UNMODELLED(make_an_unknown_system_call, "the system call with the number -2");
    ASSERT_UNMODELLED(read_an_odd_clock, "clock_gettime on clock 9");
    ASSERT_UNMODELLED(ask_for_sigio, "fcntl with O_ASYNC");
    ASSERT_UNMODELLED(poll_many, "poll for more than 256 descriptors");
    ASSERT_UNMODELLED(share_a_semaphore, "sem_init for a process-shared semaphore");
}

static pthread_rwlock_t rwlock;
static pthread_spinlock_t spin;
static pthread_barrier_t barrier;

#define GUEST_FUNCTION(name, ...) \
    static void name(void)        \
    {                             \
        __VA_ARGS__;              \
    }

static void *call(void *function)
{
    ((void (*)(void))function)();
    return NULL;
}

/* The other thread runs until it waits or ends. */
static void let_another(void (*function)(void))
{
    pthread_create(&thread, NULL, call, (void *)function);
    sched_yield();
}

GUEST_FUNCTION(begin_reading, pthread_rwlock_rdlock(&rwlock))
GUEST_FUNCTION(begin_writing, pthread_rwlock_wrlock(&rwlock))
GUEST_FUNCTION(begin_spinning, pthread_spin_lock(&spin))
GUEST_FUNCTION(arrive, pthread_barrier_wait(&barrier))
GUEST_FUNCTION(upgrade, begin_reading(), begin_writing())
GUEST_FUNCTION(outlive_a_reader, begin_reading(), let_another(begin_reading),
               pthread_rwlock_unlock(&rwlock), begin_writing())
GUEST_FUNCTION(read_around_a_writer, begin_reading(), let_another(begin_writing), begin_reading())
GUEST_FUNCTION(outlive_a_spinner, let_another(begin_spinning), begin_spinning())
GUEST_FUNCTION(lock_twice_in_c11, mtx_lock((mtx_t *)&mutex), mtx_lock((mtx_t *)&mutex))
GUEST_FUNCTION(unlock_for_a_reader, let_another(begin_reading), pthread_rwlock_unlock(&rwlock))
GUEST_FUNCTION(destroy_while_reading, begin_reading(), pthread_rwlock_destroy(&rwlock))
GUEST_FUNCTION(read_after_destroying, pthread_rwlock_destroy(&rwlock), begin_reading())
GUEST_FUNCTION(spin_after_destroying, pthread_spin_destroy(&spin), begin_spinning())
GUEST_FUNCTION(unlock_for_a_spinner, let_another(begin_spinning), pthread_spin_unlock(&spin))
GUEST_FUNCTION(destroy_under_a_waiter, let_another(arrive), pthread_barrier_destroy(&barrier))
GUEST_FUNCTION(arrive_after_destroying, pthread_barrier_destroy(&barrier), arrive())

static void assert_lock_ends(void (*guest)(void), enum sim_os_event_kind kind, const char *sentence)
{
    rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
    pthread_barrier_init(&barrier, NULL, 2);
    assert_ends(guest, kind, sentence);
}

#define ASSERT_WAITS(guest, rest) \
    assert_lock_ends(guest, SIM_DEADLOCK, "no thread can go on: 'main' waits in " rest)
#define ASSERT_MISUSE(guest, rest) assert_lock_ends(guest, SIM_MISUSE, "'main' called " rest)

static void every_kind_of_lock_names_its_holder(void)
{
    ASSERT_WAITS(upgrade, "pthread_rwlock_wrlock for itself");
    ASSERT_WAITS(outlive_a_reader, "pthread_rwlock_wrlock for 'main/thread-1', which has ended");
    ASSERT_WAITS(read_around_a_writer, "pthread_rwlock_rdlock for 'main/thread-1'; "
                                       "'main/thread-1' waits in pthread_rwlock_wrlock for 'main'");
    ASSERT_WAITS(outlive_a_spinner, "pthread_spin_lock for 'main/thread-1', which has ended");
    ASSERT_WAITS(lock_twice_in_c11, "mtx_lock for itself");
    ASSERT_WAITS(arrive, "pthread_barrier_wait");
}

static void every_kind_of_lock_names_its_misuse(void)
{
    ASSERT_MISUSE(unlock_for_a_reader,
                  "pthread_rwlock_unlock on a read-write lock that it does not hold");
    ASSERT_MISUSE(destroy_while_reading,
                  "pthread_rwlock_destroy on a read-write lock that is in use");
    ASSERT_MISUSE(
        read_after_destroying,
        "pthread_rwlock_rdlock on a read-write lock that was destroyed or never initialised");
    ASSERT_MISUSE(spin_after_destroying,
                  "pthread_spin_lock on a spin lock that was destroyed or never initialised");
    ASSERT_MISUSE(unlock_for_a_spinner, "pthread_spin_unlock on a spin lock that it does not hold");
    ASSERT_MISUSE(destroy_under_a_waiter,
                  "pthread_barrier_destroy on a barrier that a thread waits at");
    ASSERT_MISUSE(arrive_after_destroying,
                  "pthread_barrier_wait on a barrier that was destroyed or never initialised");
}

SUITE(TEST(a_deadlock_says_who_waits_for_whom), TEST(an_endless_spin_ends_the_run),
      TEST(undefined_uses_are_named), TEST(what_is_not_modelled_is_named),
      TEST(every_kind_of_lock_names_its_holder), TEST(every_kind_of_lock_names_its_misuse))
