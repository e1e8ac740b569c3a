#include "pipes.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/uio.h>

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);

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

CONFORMANCE(the_raw_forms_make_the_same_objects)
{
    struct itimerspec setting = {.it_value.tv_nsec = 1000};
    uint64_t word = 3;
    struct iovec part = {&word, 8};
    int other[2] = {-1, -1};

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
      TEST(the_raw_forms_make_the_same_objects))
