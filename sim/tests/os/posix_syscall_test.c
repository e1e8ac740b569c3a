#include "conformance.h"

#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>

static _Atomic uint32_t word, other_word;
static atomic_long seen_tid;

static long futex(_Atomic uint32_t *at, int operation, uint32_t value, const struct timespec *time,
                  uint32_t bitset)
{
    return syscall(SYS_futex, at, operation | FUTEX_PRIVATE_FLAG, value, time, NULL, bitset);
}

static void note_tid(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    atomic_store(&seen_tid, info->si_code == SI_TKILL ? syscall(SYS_gettid) : -1);
}

CONFORMANCE(ids_agree_with_libc)
{
    CU_ASSERT_EQUAL(syscall(SYS_gettid), gettid());
    CU_ASSERT_EQUAL(syscall(SYS_getpid), getpid());
    CU_ASSERT_EQUAL(syscall(SYS_sched_yield), 0);
}

CONFORMANCE(tgkill_reaches_its_thread)
{
    install(SIGUSR1, note_tid, 0);
    atomic_store(&seen_tid, 0);
    CU_ASSERT_EQUAL(syscall(SYS_tgkill, getpid(), gettid(), SIGUSR1), 0);
    CU_ASSERT_EQUAL(atomic_load(&seen_tid), gettid());
    CU_ASSERT_EQUAL(tgkill(getpid(), gettid(), 0), 0);
    ASSERT_FAILS(tgkill(getpid(), INT_MAX, 0), ESRCH);
    ASSERT_FAILS(tgkill(getpid(), 0, 0), EINVAL);
    ASSERT_FAILS(tgkill(getpid(), gettid(), -1), EINVAL);
    signal(SIGUSR1, SIG_DFL);
}

CONFORMANCE(a_harmless_call_passes_through_with_its_errno)
{
    CU_ASSERT_EQUAL(syscall(SYS_getuid), getuid());
    ASSERT_FAILS(syscall(SYS_close, -1), EBADF);
}

CONFORMANCE(raw_clocks_and_sleeps_agree_with_libc)
{
    int64_t began_ns = read_ns(CLOCK_MONOTONIC);
    struct timespec now;

    CU_ASSERT_EQUAL(syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000}, NULL), 0);
    CU_ASSERT_EQUAL(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now), 0);
    CU_ASSERT(now.tv_sec * 1000000000 + now.tv_nsec >= began_ns + 1000);
    CU_ASSERT(now.tv_sec * 1000000000 + now.tv_nsec <= read_ns(CLOCK_MONOTONIC));
    ASSERT_FAILS(syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = -1}, NULL), EINVAL);
}

CONFORMANCE(a_futex_checks_its_arguments)
{
    atomic_store(&word, 1);
    ASSERT_FAILS(futex(&word, FUTEX_WAIT, 0, NULL, 0), EAGAIN);
    ASSERT_FAILS(futex(&word, FUTEX_WAIT, 1, &(struct timespec){.tv_nsec = -1}, 0), EINVAL);
    ASSERT_FAILS(futex(&word, FUTEX_WAIT_BITSET, 1, NULL, 0), EINVAL);
    ASSERT_FAILS(futex(&word, FUTEX_WAKE | FUTEX_CLOCK_REALTIME, 1, NULL, 0), ENOSYS);
    ASSERT_FAILS(futex(NULL, FUTEX_WAIT, 0, NULL, 0), EFAULT);
    CU_ASSERT_EQUAL(futex(&word, FUTEX_WAKE, 1, NULL, 0), 0);
}

static void time_out(int operation, clockid_t clock)
{
    int64_t began_ns = read_ns(clock);
    struct timespec time =
        operation == FUTEX_WAIT ? (struct timespec){.tv_nsec = 1000000} : in_a_millisecond(clock);

    while (futex(&word, operation, 0, &time, 1) == 0 || errno == EINTR)
        continue;
    CU_ASSERT_EQUAL(errno, ETIMEDOUT);
    CU_ASSERT(read_ns(clock) - began_ns >= 1000000);
}

CONFORMANCE(a_futex_times_out)
{
    atomic_store(&word, 0);
    time_out(FUTEX_WAIT, CLOCK_MONOTONIC);
    time_out(FUTEX_WAIT_BITSET, CLOCK_MONOTONIC);
    time_out(FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, CLOCK_REALTIME);
}

static void *wait_for_word(void *unused)
{
    while (atomic_load(&word) == 0)
        futex(&word, FUTEX_WAIT_BITSET, 0, NULL, 1);
    return unused;
}

CONFORMANCE(a_wake_needs_the_same_word_and_a_common_bit)
{
    long woken = 0;

    atomic_store(&word, 0);

    pthread_t first = start(wait_for_word, NULL), second = start(wait_for_word, NULL);
    while (woken == 0) {
        usleep(100);
        CU_ASSERT_EQUAL(futex(&other_word, FUTEX_WAKE, INT_MAX, NULL, 0), 0);
        CU_ASSERT_EQUAL(futex(&word, FUTEX_WAKE_BITSET, INT_MAX, NULL, 2), 0);
        woken = futex(&word, FUTEX_WAKE_BITSET, 1, NULL, 3);
    }
    CU_ASSERT_EQUAL(woken, 1);
    atomic_store(&word, 1);
    futex(&word, FUTEX_WAKE, INT_MAX, NULL, 0);
    finish(first);
    finish(second);
}

static void *wait_with(void *flag)
{
    while (atomic_load(&word) == 0)
        syscall(SYS_futex, &word, FUTEX_WAIT | (intptr_t)flag, 0, NULL);
    return NULL;
}

CONFORMANCE(private_and_shared_futexes_do_not_meet)
{
    for (intptr_t flag = 0; flag <= FUTEX_PRIVATE_FLAG; flag += FUTEX_PRIVATE_FLAG) {
        atomic_store(&word, 0);

        pthread_t thread = start(wait_with, (void *)flag);
        do {
            usleep(100);
            CU_ASSERT_EQUAL(syscall(SYS_futex, &word, FUTEX_WAKE | (flag ^ FUTEX_PRIVATE_FLAG), 1),
                            0);
        } while (syscall(SYS_futex, &word, FUTEX_WAKE | flag, 1) == 0);
        atomic_store(&word, 1);
        syscall(SYS_futex, &word, FUTEX_WAKE | flag, 1);
        finish(thread);
    }
}

static long membarrier(int command, unsigned flags)
{
    return syscall(SYS_membarrier, command, flags, 0);
}

CONFORMANCE(a_private_membarrier_needs_its_registration)
{
    long commands = membarrier(MEMBARRIER_CMD_QUERY, 0);

#ifdef REAL_CALLS
    if (commands < 0) /* A container may forbid it. */
        return;
#endif
    CU_ASSERT(commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    ASSERT_FAILS(membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0), EPERM);
    CU_ASSERT_EQUAL(membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0), 0);
    CU_ASSERT_EQUAL(membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0), 0);
    ASSERT_FAILS(membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED, 1), EINVAL);
    ASSERT_FAILS(membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED | MEMBARRIER_CMD_GLOBAL, 0), EINVAL);
    ASSERT_FAILS(membarrier(1 << 30, 0), EINVAL);
}

SUITE(TEST(a_private_membarrier_needs_its_registration), TEST(ids_agree_with_libc),
      TEST(tgkill_reaches_its_thread), TEST(a_harmless_call_passes_through_with_its_errno),
      TEST(raw_clocks_and_sleeps_agree_with_libc), TEST(a_futex_checks_its_arguments),
      TEST(a_futex_times_out), TEST(a_wake_needs_the_same_word_and_a_common_bit),
      TEST(private_and_shared_futexes_do_not_meet))
