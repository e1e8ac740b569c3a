/* What Linux orders gives no false alarm. One thread stores with relaxed order and then tells
 * another, whose relaxed load takes any store that it is offered. */
#include "conformance.h"
#include "sim/random.h"

#include <linux/futex.h>
#include <linux/membarrier.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

#define PUT(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)
#define GET(object) atomic_load_explicit(&(object), memory_order_relaxed)

static struct shared {
    atomic_int data, flag, handled, stale;
    pthread_t receiver;
    pid_t receiver_tid;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_rwlock_t rwlock;
    pthread_spinlock_t spin_lock;
    pthread_barrier_t barrier;
    pthread_once_t once;
    uint64_t guard;
    sem_t posted;
    timer_t timer;
    int pipe[2], counter, timer_file;
} s;

static void write_data(void)
{
    PUT(s.data, 1);
}

static void read_data(void)
{
    if (!GET(s.data))
        s.stale++;
}

static void set_flag(void)
{
    PUT(s.flag, 1);
}

static void await_flag(void)
{
    while (!GET(s.flag))
        usleep(1);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    read_data();
    PUT(s.handled, 1);
}

static void (*sender)(void), (*receiver)(void);

static void *run_sender(void *unused)
{
    write_data();
    sender();
    return unused;
}

static void hand_over(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};

    s = (struct shared){.receiver = pthread_self(),
                        .receiver_tid = gettid(),
                        .mutex = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER,
                        .rwlock = PTHREAD_RWLOCK_INITIALIZER,
                        .counter = eventfd(0, 0),
                        .timer_file = timerfd_create(CLOCK_MONOTONIC, 0)};
    pthread_spin_init(&s.spin_lock, 0);
    pthread_barrier_init(&s.barrier, NULL, 2);
    sem_init(&s.posted, 0, 0);
    timer_create(CLOCK_MONOTONIC, &event, &s.timer);
    CU_ASSERT_EQUAL(pipe(s.pipe), 0);
    install(SIGUSR1, on_signal, 0);
    install(SIGALRM, on_signal, 0);
    mask(SIG_BLOCK, SIGUSR1);
    mask(SIG_BLOCK, SIGUSR2);
    mask(SIG_BLOCK, SIGALRM);

    pthread_t thread = start(run_sender, NULL);

    receiver();
    read_data();
    finish(thread);
}

static size_t choose(void *random, const struct sim_choice *choice)
{
    size_t index = sim_random_below(random, choice->count);
    enum sim_move move = choice->options[index].move;

    return move == SIM_INTERRUPT || move == SIM_SPURIOUS ? 0 : index;
}

static int count_stale(void (*send)(void), void (*receive)(void))
{
    int stale = 0;

    sender = send;
    receiver = receive;
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct sim_random random = sim_random_stream(seed, SIM_FOR_SCHEDULES, 0);

        rig_run_guest((struct sim_os_config){.choose = choose,
                                             .chooser = &random,
                                             .tally = &(struct sim_tally){0},
                                             .weak_memory = true},
                      hand_over);
        CU_ASSERT_FATAL(rig.result.finished);
        stale += s.stale;
    }
    return stale;
}

/* ---- The ways to tell ---- */

static void await_handler(int signal)
{
    mask(SIG_UNBLOCK, signal);
    while (!GET(s.handled))
        usleep(1);
}

static void accept_signal(void)
{
    sigset_t set;
    int signal;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    sigwait(&set, &signal);
}

/* Waits until the sender has been through the lock. The flag alone would order nothing. */
#define THROUGH(enter, leave) (enter, set_flag(), leave), (await_flag(), enter, leave)

static void wait_on_condition(void)
{
    pthread_mutex_lock(&s.mutex);
    while (!GET(s.flag))
        pthread_cond_wait(&s.changed, &s.mutex);
    pthread_mutex_unlock(&s.mutex);
}

/* Only a wake that finds a waiter tells it anything. */
static void wake_a_waiter(void)
{
    while (syscall(SYS_futex, &s.flag, FUTEX_WAKE_PRIVATE, 1) == 0)
        usleep(1);
}

static void wait_by_epoll(void)
{
    struct epoll_event event = {.events = EPOLLIN};
    int set = epoll_create1(0);

    epoll_ctl(set, EPOLL_CTL_ADD, s.counter, &event);
    CU_ASSERT_EQUAL(epoll_wait(set, &event, 1, -1), 1);
}

static void read_file(int file, ssize_t bytes)
{
    uint64_t word;

    CU_ASSERT_EQUAL(read(file, &word, sizeof word), bytes);
}

static void *read_in_thread(void *unused)
{
    read_data();
    return unused;
}

static void *write_in_thread(void *unused)
{
    PUT(s.data, 2);
    return unused;
}

static void join_a_writer(void)
{
    finish(start(write_in_thread, NULL));
    if (GET(s.data) != 2)
        s.stale++;
}

int __cxa_guard_acquire(uint64_t *guard);
void __cxa_guard_release(uint64_t *guard);

/* This is what C++ compilers make of a function-local static. */
static void use_static(void)
{
    if (!__atomic_load_n((char *)&s.guard, __ATOMIC_ACQUIRE) && __cxa_guard_acquire(&s.guard)) {
        set_flag();
        __cxa_guard_release(&s.guard);
    }
}

static void fence_all(void)
{
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
    CU_ASSERT_EQUAL(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0), 0);
}

static const struct itimerspec soon = {.it_value.tv_nsec = 1000};

/* clang-format off */
#define WAYS(X) \
    X(pthread_kill, pthread_kill(s.receiver, SIGUSR1), await_handler(SIGUSR1)) \
    X(tgkill, syscall(SYS_tgkill, getpid(), s.receiver_tid, SIGUSR1), await_handler(SIGUSR1)) \
    X(kill, kill(getpid(), SIGUSR1), await_handler(SIGUSR1)) \
    X(sigqueue, sigqueue(getpid(), SIGUSR1, (union sigval){0}), await_handler(SIGUSR1)) \
    X(sigwait, pthread_kill(s.receiver, SIGUSR2), accept_signal()) \
    X(sigwait_for_the_process, kill(getpid(), SIGUSR2), accept_signal()) \
    X(timer, timer_settime(s.timer, 0, &soon, NULL), await_handler(SIGUSR1)) \
    X(itimer, setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1}, NULL), \
      await_handler(SIGALRM)) \
    X(ualarm, ualarm(1, 0), await_handler(SIGALRM)) \
    X(own_handler, (set_flag(), await_handler(SIGUSR1), sem_post(&s.posted)), \
      (await_flag(), kill(getpid(), SIGUSR1), sem_wait(&s.posted))) \
    X(futex, wake_a_waiter(), syscall(SYS_futex, &s.flag, FUTEX_WAIT_PRIVATE, 0, NULL)) \
    X(pipe, CU_ASSERT(write(s.pipe[1], "", 1) == 1), read_file(s.pipe[0], 1)) \
    X(closing_a_pipe, close(s.pipe[1]), read_file(s.pipe[0], 0)) \
    X(eventfd, eventfd_write(s.counter, 1), read_file(s.counter, 8)) \
    X(timerfd, timerfd_settime(s.timer_file, 0, &soon, NULL), read_file(s.timer_file, 8)) \
    X(poll, eventfd_write(s.counter, 1), poll(&(struct pollfd){s.counter, POLLIN, 0}, 1, -1)) \
    X(poll_on_a_timerfd, timerfd_settime(s.timer_file, 0, &soon, NULL), \
      poll(&(struct pollfd){s.timer_file, POLLIN, 0}, 1, -1)) \
    X(epoll, eventfd_write(s.counter, 1), wait_by_epoll()) \
    X(semaphore, sem_post(&s.posted), sem_wait(&s.posted)) \
    X(mutex, THROUGH(pthread_mutex_lock(&s.mutex), pthread_mutex_unlock(&s.mutex))) \
    X(rwlock, THROUGH(pthread_rwlock_wrlock(&s.rwlock), pthread_rwlock_unlock(&s.rwlock))) \
    X(spin_lock, THROUGH(pthread_spin_lock(&s.spin_lock), pthread_spin_unlock(&s.spin_lock))) \
    X(condition, (pthread_mutex_lock(&s.mutex), set_flag(), pthread_cond_signal(&s.changed), \
                  pthread_mutex_unlock(&s.mutex)), wait_on_condition()) \
    X(barrier, pthread_barrier_wait(&s.barrier), pthread_barrier_wait(&s.barrier)) \
    X(once, pthread_once(&s.once, set_flag), (await_flag(), pthread_once(&s.once, abort))) \
    X(local_static, use_static(), (await_flag(), use_static())) \
    X(create_and_join, (finish(start(read_in_thread, NULL)), join_a_writer(), sem_post(&s.posted)), \
      sem_wait(&s.posted)) \
    X(membarrier_in_the_sender, (fence_all(), set_flag()), await_flag()) \
    X(membarrier_in_the_receiver, set_flag(), (await_flag(), fence_all()))
/* clang-format on */

#define WAY(name, ...) SIDES(name, __VA_ARGS__) /* so that THROUGH gives two arguments */
#define SIDES(name, sends, receives)                                        \
    static void send_by_##name(void)                                        \
    {                                                                       \
        sends;                                                              \
    }                                                                       \
    static void receive_by_##name(void)                                     \
    {                                                                       \
        receives;                                                           \
    }                                                                       \
    static void name##_orders(void)                                         \
    {                                                                       \
        CU_ASSERT_EQUAL(count_stale(send_by_##name, receive_by_##name), 0); \
    }
WAYS(WAY)

/* Without this, the others could pass because nothing is ever stale. */
static void a_relaxed_flag_and_a_sleep_order_nothing(void)
{
#ifdef PROFSIM_INSTRUMENTED
    CU_ASSERT(count_stale(set_flag, await_flag) > 10);
#else
    CU_ASSERT_EQUAL(count_stale(set_flag, await_flag), 0);
#endif
}

#define ROW(name, ...) TEST(name##_orders),
SUITE(WAYS(ROW) TEST(a_relaxed_flag_and_a_sleep_order_nothing))
