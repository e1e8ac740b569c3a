#include "conformance.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/uio.h>

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t room);
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *time, const sigset_t *mask,
                size_t room);

static int ends[2];
static atomic_int handled;
static atomic_bool done;
static pthread_t sleeper;

static void open_pipe(int flags)
{
    CU_ASSERT_EQUAL(pipe2(ends, flags), 0);
}

static void close_pipe(void)
{
    CU_ASSERT(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static int message; /* Nothing but the descriptor orders it. */

static void *write_later(void *fd)
{
    usleep(200);
    message++;
    CU_ASSERT_EQUAL(write(*(int *)fd, &(uint64_t){7}, 8), 8);
    return NULL;
}

/* ---- Pipes and eventfds ---- */

CONFORMANCE(a_read_waits_for_a_write)
{
    uint64_t word = 0;

    message = 0;
    CU_ASSERT_EQUAL(pipe(ends), 0);

    pthread_t writer = start(write_later, &ends[1]);
    CU_ASSERT(__read_chk(ends[0], &word, 8, 8) == 8 && word == 7 && message == 1);
    CU_ASSERT_FALSE(fcntl(ends[0], F_GETFL) & O_NONBLOCK);
    finish(writer);
    close_pipe();
}

static void *close_each(void *fds)
{
    for (int *fd = fds; *fd >= 0; fd++) {
        usleep(100);
        message++;
        close(*fd);
    }
    return NULL;
}

CONFORMANCE(the_end_comes_when_the_last_writer_closes)
{
    message = 0;
    open_pipe(0);

    int fds[] = {ends[1],           dup(ends[1]),         fcntl(ends[1], F_DUPFD, 50),
                 dup2(ends[1], 60), dup3(ends[1], 61, 0), -1};
    pthread_t closer = start(close_each, fds);

    CU_ASSERT(read(ends[0], &(char){0}, 1) == 0 && message == 5);
    finish(closer);
    close(ends[0]);
    ASSERT_FAILS(read(ends[0], &(char){0}, 1), EBADF);
}

static unsigned char sent[20000], received[sizeof sent];

static void *write_in_parts(void *unused)
{
    struct iovec parts[] = {{sent, 5000}, {NULL, 0}, {sent + 5000, 9000}, {sent + 14000, 6000}};

    CU_ASSERT_EQUAL(writev(ends[1], parts, 4), sizeof sent);
    return unused;
}

CONFORMANCE(a_long_write_waits_for_room)
{
    open_pipe(0);
    CU_ASSERT_EQUAL(fcntl(ends[1], F_SETPIPE_SZ, 4096), 4096);
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (unsigned char)(i % 251), received[i] = 0;

    pthread_t writer = start(write_in_parts, NULL);
    for (size_t got = 0; got < sizeof sent;) {
        struct iovec parts[] = {{received + got, 1}, {received + got + 1, sizeof sent - got - 1}};
        ssize_t count = readv(ends[0], parts, 2);

        CU_ASSERT_FATAL(count > 0 && count <= 4096);
        got += (size_t)count;
    }
    finish(writer);
    CU_ASSERT_EQUAL(memcmp(sent, received, sizeof sent), 0);
    close_pipe();
}

CONFORMANCE(without_blocking_a_call_does_what_it_can)
{
    open_pipe(O_NONBLOCK);
    fcntl(ends[1], F_SETPIPE_SZ, 4096);
    ASSERT_FAILS(read(ends[0], received, 1), EAGAIN);
    CU_ASSERT_EQUAL(read(ends[0], received, 0), 0);
    ASSERT_FAILS(read(ends[1], received, 1), EBADF);
    CU_ASSERT_EQUAL(write(ends[1], sent, sizeof sent), 4096);
    ASSERT_FAILS(write(ends[1], sent, 1), EAGAIN);
    close_pipe();
}

CONFORMANCE(a_write_probes_an_address_as_libunwind_does)
{
    open_pipe(O_NONBLOCK | O_CLOEXEC);
    ASSERT_FAILS(syscall(SYS_write, ends[1], 8L, 1L), EFAULT);
    CU_ASSERT_EQUAL(syscall(SYS_write, ends[1], sent, 1L), 1);
    CU_ASSERT_EQUAL(read(ends[0], received, 2), 1);
    close_pipe();
}

static void count_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    atomic_fetch_add(&handled, 1);
}

CONFORMANCE(a_write_with_no_reader_raises_sigpipe)
{
    atomic_store(&handled, 0);
    install(SIGPIPE, count_signal, 0);
    open_pipe(0);
    close(ends[0]);
    CU_ASSERT_EQUAL(write(ends[1], "", 0), 0);
    ASSERT_FAILS(write(ends[1], "a", 1), EPIPE);
    CU_ASSERT_EQUAL(atomic_load(&handled), 1);
    close(ends[1]);
    signal(SIGPIPE, SIG_DFL);
}

CONFORMANCE(an_eventfd_counts)
{
    int fd = eventfd(2, 0), semaphore = eventfd(2, EFD_SEMAPHORE | EFD_NONBLOCK);
    eventfd_t count = 0;

    CU_ASSERT(eventfd_write(fd, 3) == 0 && eventfd_read(fd, &count) == 0 && count == 5);
    ASSERT_FAILS(read(fd, &count, 4), EINVAL);

    pthread_t writer = start(write_later, &fd);
    CU_ASSERT(eventfd_read(fd, &count) == 0 && count == 7);
    finish(writer);

    /* A full one makes the writer wait. */
    eventfd_write(fd, UINT64_MAX - 1);
    writer = start(write_later, &fd);
    usleep(500);
    CU_ASSERT(eventfd_read(fd, &count) == 0 && count == UINT64_MAX - 1);
    CU_ASSERT(eventfd_read(fd, &count) == 0 && count == 7);
    finish(writer);

    CU_ASSERT(eventfd_read(semaphore, &count) == 0 && eventfd_read(semaphore, &count) == 0);
    ASSERT_FAILS(eventfd_read(semaphore, &count), EAGAIN);
    close(fd);
    close(semaphore);
}

/* ---- timerfd ---- */

CONFORMANCE(a_timerfd_counts_its_periods)
{
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec setting = {{0, 1000000}, {0, 1000000}};
    int64_t began_ns = read_ns(CLOCK_MONOTONIC);
    uint64_t first = 0, later = 0;

    CU_ASSERT_EQUAL(timerfd_settime(fd, 0, &setting, NULL), 0);
    CU_ASSERT(read(fd, &first, 8) == 8 && first >= 1);
    usleep(3500);
    CU_ASSERT(read(fd, &later, 8) == 8 && later >= 3);
    CU_ASSERT((int64_t)(first + later) * 1000000 <= read_ns(CLOCK_MONOTONIC) - began_ns);
    CU_ASSERT(timerfd_gettime(fd, &setting) == 0 && setting.it_interval.tv_nsec == 1000000);
    CU_ASSERT(setting.it_value.tv_nsec <= 1000000);
    ASSERT_FAILS(write(fd, &first, 8), EINVAL);
    close(fd);
}

CONFORMANCE(setting_a_timerfd_forgets_its_expiry)
{
    int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK);
    struct itimerspec setting = {.it_value = in_a_millisecond(CLOCK_REALTIME)}, old;

    CU_ASSERT_EQUAL(timerfd_settime(fd, TFD_TIMER_ABSTIME, &setting, NULL), 0);
    CU_ASSERT_EQUAL(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 60000), 1);
    CU_ASSERT(read_ns(CLOCK_REALTIME) >=
              setting.it_value.tv_sec * 1000000000 + setting.it_value.tv_nsec);
    CU_ASSERT_EQUAL(timerfd_settime(fd, 0, &(struct itimerspec){.it_value = {1000, 0}}, &old), 0);
    CU_ASSERT(old.it_value.tv_sec == 0 && old.it_value.tv_nsec == 0);
    ASSERT_FAILS(read(fd, &(uint64_t){0}, 8), EAGAIN);
    CU_ASSERT(timerfd_settime(fd, 0, &(struct itimerspec){0}, &old) == 0 &&
              old.it_value.tv_sec > 900);

    ASSERT_FAILS(timerfd_settime(fd, 0, &(struct itimerspec){.it_value = {0, -1}}, NULL), EINVAL);
    ASSERT_FAILS(timerfd_gettime(STDOUT_FILENO, &old), EINVAL);
    ASSERT_FAILS(timerfd_create(CLOCK_PROCESS_CPUTIME_ID, 0), EINVAL);
    close(fd);
    ASSERT_FAILS(timerfd_gettime(fd, &old), EBADF);
}

/* ---- Every way to wait until a descriptor can be read ---- */

enum way {
    PPOLL, /* The first take a mask. */
    PPOLL_CHK,
    RAW_PPOLL,
    PSELECT,
    RAW_PSELECT,
    EPOLL_PWAIT,
    EPOLL_PWAIT2,
    RAW_EPOLL_PWAIT,
    RAW_EPOLL_PWAIT2,
    MASKED_WAYS,
    POLL = MASKED_WAYS,
    POLL_CHK,
    RAW_POLL,
    SELECT,
    RAW_SELECT,
    EPOLL_WAIT,
    RAW_EPOLL_WAIT,
    WAYS
};

static long wait_in(enum way way, int fd, int set, int ms, const sigset_t *mask)
{
    struct timespec spec = {ms / 1000, ms % 1000 * 1000000L}, *time = ms < 0 ? NULL : &spec;
    struct timeval value = {0, ms * 1000L}, *coarse = ms < 0 ? NULL : &value;
    struct pollfd polled = {fd, POLLIN, 0};
    struct epoll_event event;
    fd_set reads = {0};

    FD_SET(fd, &reads);
    // clang-format off
    switch (way) {
    case PPOLL: return ppoll(&polled, 1, time, mask);
    case PPOLL_CHK: return __ppoll_chk(&polled, 1, time, mask, sizeof polled);
    case RAW_PPOLL: return syscall(SYS_ppoll, &polled, 1L, time, mask, 8L);
    case PSELECT: return pselect(fd + 1, &reads, NULL, NULL, time, mask);
    case RAW_PSELECT: return syscall(SYS_pselect6, fd + 1, &reads, NULL, NULL, time, (long[]){(long)mask, 8});
    case EPOLL_PWAIT: return epoll_pwait(set, &event, 1, ms, mask);
    case EPOLL_PWAIT2: return epoll_pwait2(set, &event, 1, time, mask);
    case RAW_EPOLL_PWAIT: return syscall(SYS_epoll_pwait, set, &event, 1, ms, mask, 8L);
    case RAW_EPOLL_PWAIT2: return syscall(SYS_epoll_pwait2, set, &event, 1, time, mask, 8L);
    case POLL: return poll(&polled, 1, ms);
    case POLL_CHK: return __poll_chk(&polled, 1, ms, sizeof polled);
    case RAW_POLL: return syscall(SYS_poll, &polled, 1L, ms);
    case SELECT: return select(fd + 1, &reads, NULL, NULL, coarse);
    case RAW_SELECT: return syscall(SYS_select, fd + 1, &reads, NULL, NULL, coarse);
    case EPOLL_WAIT: return epoll_wait(set, &event, 1, ms);
    default: return syscall(SYS_epoll_wait, set, &event, 1, ms);
    }
    // clang-format on
}

static int watch(int fd, uint32_t events)
{
    int set = epoll_create1(EPOLL_CLOEXEC);

    CU_ASSERT_EQUAL(epoll_ctl(set, EPOLL_CTL_ADD, fd, &(struct epoll_event){events, {.u32 = 9}}),
                    0);
    return set;
}

CONFORMANCE(each_wait_ends_at_its_time_or_at_a_write)
{
    open_pipe(0);

    int set = watch(ends[0], EPOLLIN);
    for (enum way way = 0; way < WAYS; way++) {
        int64_t began_ns = read_ns(CLOCK_MONOTONIC);

        CU_ASSERT_EQUAL(wait_in(way, ends[0], set, 0, NULL), 0);
        CU_ASSERT_EQUAL(wait_in(way, ends[0], set, 1, NULL), 0);
        CU_ASSERT(read_ns(CLOCK_MONOTONIC) - began_ns >= 1000000);
        message = 0;

        pthread_t writer = start(write_later, &ends[1]);
        CU_ASSERT(wait_in(way, ends[0], set, -1, NULL) == 1 && message == 1);
        CU_ASSERT_EQUAL(read(ends[0], received, 9), 8);
        finish(writer);
    }
    close(set);
    close_pipe();
}

CONFORMANCE(a_mask_holds_only_during_the_wait)
{
    sigset_t none;

    sigemptyset(&none);
    install(SIGUSR1, count_signal, SA_RESTART);
    mask(SIG_BLOCK, SIGUSR1);
    open_pipe(0);

    int set = watch(ends[0], EPOLLIN);
    for (enum way way = 0; way < MASKED_WAYS; way++) {
        atomic_store(&handled, 0);
        raise(SIGUSR1);
        /* A descriptor that is ready comes first. */
        CU_ASSERT(write(ends[1], "a", 1) == 1 && wait_in(way, ends[0], set, -1, &none) == 1);
        CU_ASSERT(read(ends[0], received, 1) == 1 && is_pending(SIGUSR1));
        CU_ASSERT_EQUAL(wait_in(way, ends[0], set, 0, &none), way < EPOLL_PWAIT ? -1 : 0);
        raise(SIGUSR1);
        ASSERT_FAILS(wait_in(way, ends[0], set, -1, &none), EINTR);
        CU_ASSERT_EQUAL(atomic_load(&handled), way < EPOLL_PWAIT ? 2 : 1);
    }
    mask(SIG_UNBLOCK, SIGUSR1);
    signal(SIGUSR1, SIG_DFL);
    close(set);
    close_pipe();
}

static void *pester(void *unused)
{
    while (!atomic_load(&done)) {
        usleep(100);
        pthread_kill(sleeper, SIGUSR1);
    }
    return unused;
}

static pthread_t start_pestering(void (*handler)(int, siginfo_t *, void *), unsigned flags)
{
    install(SIGUSR1, handler, flags);
    atomic_store(&handled, 0);
    atomic_store(&done, false);
    sleeper = pthread_self();
    return start(pester, NULL);
}

static void stop_pestering(pthread_t pesterer)
{
    signal(SIGUSR1, SIG_IGN);
    atomic_store(&done, true);
    finish(pesterer);
    signal(SIGUSR1, SIG_DFL);
}

CONFORMANCE(no_wait_for_readiness_is_restarted)
{
    open_pipe(0);

    int set = watch(ends[0], EPOLLIN);
    pthread_t pesterer = start_pestering(count_signal, SA_RESTART);

    for (enum way way = 0; way < WAYS; way++)
        ASSERT_FAILS(wait_in(way, ends[0], set, -1, NULL), EINTR);
    stop_pestering(pesterer);
    close(set);
    close_pipe();
}

static void write_at_the_third(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    if (atomic_fetch_add(&handled, 1) == 2 && write(ends[1], "a", 1) != 1)
        abort();
}

CONFORMANCE(a_read_is_restarted_only_on_request)
{
    open_pipe(0);

    pthread_t pesterer = start_pestering(count_signal, 0);
    ASSERT_FAILS(read(ends[0], received, 1), EINTR);
    stop_pestering(pesterer);

    pesterer = start_pestering(write_at_the_third, SA_RESTART);
    CU_ASSERT_EQUAL(read(ends[0], received, 1), 1);
    /* A write that has got somewhere says how far. */
    fcntl(ends[1], F_SETPIPE_SZ, 4096);
    CU_ASSERT_EQUAL(write(ends[1], sent, sizeof sent), 4096);
    stop_pestering(pesterer);
    close_pipe();
}

CONFORMANCE(select_answers_in_its_sets_and_its_time)
{
    struct timeval time = {100, 0};
    fd_set reads = {0}, writes = {0};

    open_pipe(0);
    FD_SET(ends[0], &reads);
    FD_SET(ends[1], &writes);
    CU_ASSERT_EQUAL(select(FD_SETSIZE, &reads, &writes, NULL, &time), 1);
    CU_ASSERT(!FD_ISSET(ends[0], &reads) && FD_ISSET(ends[1], &writes) && time.tv_sec > 50);
    time = (struct timeval){0, 500};
    CU_ASSERT(select(0, NULL, NULL, NULL, &time) == 0 && time.tv_usec == 0);
    ASSERT_FAILS(select(-1, NULL, NULL, NULL, &time), EINVAL);
    close(ends[1]);
    ASSERT_FAILS(select(ends[1] + 1, NULL, &writes, NULL, NULL), EBADF);

    struct pollfd polled[] = {{ends[0], POLLIN, 0}, {ends[1], POLLOUT, 0}, {-1, POLLIN, 0}};
    CU_ASSERT_EQUAL(poll(polled, 3, -1), 2);
    CU_ASSERT(polled[0].revents == POLLHUP && polled[1].revents == POLLNVAL);
    ASSERT_FAILS(ppoll(polled, 3, &(struct timespec){0, -1}, NULL), EINVAL);
    close(ends[0]);
}

static void *add_later(void *set)
{
    usleep(200);
    epoll_ctl(*(int *)set, EPOLL_CTL_ADD, ends[0],
              &(struct epoll_event){EPOLLIN | EPOLLET, {.u32 = 4}});
    return NULL;
}

CONFORMANCE(epoll_sees_a_new_member_and_each_edge_once)
{
    int set = epoll_create(1);
    struct epoll_event event;

    open_pipe(0);
    CU_ASSERT_EQUAL(write(ends[1], "a", 1), 1);

    pthread_t adder = start(add_later, &set);
    CU_ASSERT(epoll_wait(set, &event, 1, -1) == 1 && event.data.u32 == 4);
    CU_ASSERT_EQUAL(epoll_wait(set, &event, 1, 1), 0);
    ASSERT_FAILS(epoll_wait(ends[0], &event, 1, -1), EINVAL);
    ASSERT_FAILS(epoll_create(0), EINVAL);
    finish(adder);
    close(set);
    close_pipe();
}

CONFORMANCE(the_raw_forms_make_the_same_objects)
{
    struct itimerspec setting = {.it_value.tv_nsec = 1000};
    uint64_t word = 3;
    struct iovec part = {&word, 8};
    int other[2];

    CU_ASSERT(syscall(SYS_pipe, ends) == 0 && syscall(SYS_pipe2, other, O_NONBLOCK) == 0);
    ASSERT_FAILS(syscall(SYS_read, other[0], &word, 8L), EAGAIN);
    CU_ASSERT_EQUAL(syscall(SYS_dup2, ends[0], other[0]), other[0]);
    CU_ASSERT_EQUAL(syscall(SYS_dup3, ends[1], other[1], 0), other[1]);

    pthread_t writer = start(write_later, &other[1]);
    CU_ASSERT(syscall(SYS_readv, other[0], &part, 1) == 8 && word == 7);
    finish(writer);

    long counter = syscall(SYS_eventfd2, 1, 0), copy = syscall(SYS_dup, counter);
    CU_ASSERT_EQUAL(syscall(SYS_writev, copy, &part, 1), 8);
    CU_ASSERT(syscall(SYS_read, counter, &word, 8L) == 8 && word == 8);

    long timer = syscall(SYS_timerfd_create, CLOCK_BOOTTIME, 0);
    long set = syscall(SYS_epoll_create1, 0);
    struct epoll_event event = {EPOLLIN, {0}};

    CU_ASSERT_EQUAL(syscall(SYS_epoll_ctl, set, EPOLL_CTL_ADD, timer, &event), 0);
    CU_ASSERT_EQUAL(syscall(SYS_timerfd_settime, timer, 0, &setting, NULL), 0);
    CU_ASSERT_EQUAL(epoll_wait((int)set, &event, 1, -1), 1);
    CU_ASSERT(syscall(SYS_timerfd_gettime, timer, &setting) == 0 && !setting.it_value.tv_nsec);
    CU_ASSERT_EQUAL(syscall(SYS_fcntl, timer, F_GETFD), 0);

    long fds[] = {other[0], other[1], counter, copy, timer, set};
    for (size_t i = 0; i < sizeof fds / sizeof *fds; i++)
        CU_ASSERT_EQUAL(syscall(SYS_close, fds[i]), 0);
    close_pipe();
}

SUITE(TEST(a_read_waits_for_a_write), TEST(the_end_comes_when_the_last_writer_closes),
      TEST(a_long_write_waits_for_room), TEST(without_blocking_a_call_does_what_it_can),
      TEST(a_write_probes_an_address_as_libunwind_does),
      TEST(a_write_with_no_reader_raises_sigpipe), TEST(an_eventfd_counts),
      TEST(a_timerfd_counts_its_periods), TEST(setting_a_timerfd_forgets_its_expiry),
      TEST(each_wait_ends_at_its_time_or_at_a_write), TEST(a_mask_holds_only_during_the_wait),
      TEST(no_wait_for_readiness_is_restarted), TEST(a_read_is_restarted_only_on_request),
      TEST(select_answers_in_its_sets_and_its_time),
      TEST(epoll_sees_a_new_member_and_each_edge_once), TEST(the_raw_forms_make_the_same_objects))
