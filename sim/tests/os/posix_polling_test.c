/* Every way to wait until a descriptor can be read, and what a signal does to the wait. */
#include "pipes.h"

#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t room);
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *time, const sigset_t *mask,
                size_t room);

static atomic_bool done;
static pthread_t sleeper;
static char sent[5000], received[16];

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
    mask(SIG_UNBLOCK, SIGUSR1);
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

static sigjmp_buf landing;

static void jump_out(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    siglongjmp(landing, 1);
}

CONFORMANCE(a_jump_out_of_a_read_lets_go_of_the_pipe)
{
    static pthread_t pesterer;
    struct pollfd polled = {0};

    open_pipe(0);
    mask(SIG_BLOCK, SIGUSR1);
    pesterer = start_pestering(jump_out, SA_RESTART);
    if (!sigsetjmp(landing, true)) {
        mask(SIG_UNBLOCK, SIGUSR1);
        CU_ASSERT(read(ends[0], received, 1) > 1); /* It never returns. */
    }
    stop_pestering(pesterer);
    close(ends[0]);
    polled.fd = ends[1];
    CU_ASSERT(poll(&polled, 1, 0) == 1 && polled.revents == POLLERR);
    close(ends[1]);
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

SUITE(TEST(each_wait_ends_at_its_time_or_at_a_write), TEST(a_mask_holds_only_during_the_wait),
      TEST(no_wait_for_readiness_is_restarted), TEST(a_read_is_restarted_only_on_request),
      TEST(a_jump_out_of_a_read_lets_go_of_the_pipe), TEST(select_answers_in_its_sets_and_its_time),
      TEST(epoll_sees_a_new_member_and_each_edge_once))
