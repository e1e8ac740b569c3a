/* Realtime signals, their order, and the calls that wait for a signal. */
#include "conformance.h"

#include <string.h>
#include <sys/syscall.h>

static const struct timespec no_time, a_millisecond = {0, 1000000};
static sigset_t used, before;
static char seen[16]; /* the value of each signal that was handled */
static atomic_int calls;

static void note(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    seen[calls++] = (char)info->si_value.sival_int;
}

/* Blocks the signals that the tests use. */
static void begin(bool one_at_a_time)
{
    const int signals[] = {SIGUSR1, SIGSYS, SIGRTMIN, SIGRTMIN + 1, SIGRTMAX};
    struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO | SA_RESTART};

    memset(seen, 0, sizeof seen);
    calls = 0;
    sigemptyset(&used);
    if (one_at_a_time)
        sigfillset(&action.sa_mask);
    for (int i = 0; i < 5; i++) {
        sigaddset(&used, signals[i]);
        sigaction(signals[i], &action, NULL);
    }
    sigprocmask(SIG_BLOCK, &used, &before);
}

static void end(void)
{
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void queue(int signal, int value)
{
    CU_ASSERT_EQUAL(sigqueue(getpid(), signal, (union sigval){value}), 0);
}

static void queue_to(pthread_t thread, int signal, int value)
{
    CU_ASSERT_EQUAL(pthread_sigqueue(thread, signal, (union sigval){value}), 0);
}

static void queue_a_mixture(void)
{
    queue(SIGRTMAX, 'g');
    queue(SIGRTMIN, 'd');
    queue(SIGUSR1, 'c');
    queue(SIGRTMIN, 'e');
    queue(SIGUSR1, '-');
    queue_to(pthread_self(), SIGRTMIN + 1, 'a');
    queue(SIGSYS, 'b');
    queue(SIGRTMIN, 'f');
}

CONFORMANCE(own_signals_come_first_then_traps_then_the_lowest_and_oldest)
{
    begin(true);
    queue_a_mixture();
    end();
    CU_ASSERT_STRING_EQUAL(seen, "abcdefg");

    begin(true);
    queue_a_mixture();
    for (siginfo_t info; sigtimedwait(&used, &info, &no_time) > 0;)
        note(info.si_signo, &info, NULL);
    CU_ASSERT(errno == EAGAIN && strcmp(seen, "abcdefg") == 0);
    end();
}

CONFORMANCE(handlers_that_do_not_block_each_other_run_in_reverse)
{
    begin(false);
    queue_a_mixture();
    end();
    CU_ASSERT_STRING_EQUAL(seen, "gdefcba");
}

CONFORMANCE(ignoring_a_signal_empties_its_queue)
{
    begin(true);
    queue_a_mixture();
    signal(SIGRTMIN, SIG_IGN);
    install(SIGRTMIN, note, 0);
    end();
    CU_ASSERT_STRING_EQUAL(seen, "abcg");
}

CONFORMANCE(an_accepted_signal_says_who_sent_it)
{
    siginfo_t info, sent = {.si_code = SI_MESGQ};
    int signal;

    begin(true);
    queue(SIGRTMIN, 7);
    CU_ASSERT(sigwaitinfo(&used, &info) == SIGRTMIN && info.si_code == SI_QUEUE);
    CU_ASSERT(info.si_pid == getpid() && info.si_uid == getuid() && info.si_value.sival_int == 7);
    for (int i = 0; i < 3; i++)
        raise(SIGRTMAX);
    CU_ASSERT(sigwait(&used, &signal) == 0 && signal == SIGRTMAX);
    CU_ASSERT(sigwaitinfo(&used, &info) == SIGRTMAX && info.si_code == SI_USER);
    CU_ASSERT(syscall(SYS_rt_sigtimedwait, &used, &info, NULL, 8) == SIGRTMAX &&
              info.si_code == SI_TKILL);

    sent.si_pid = 5;
    sent.si_value.sival_int = 6;
    CU_ASSERT_EQUAL(syscall(SYS_rt_sigqueueinfo, getpid(), SIGRTMIN, &sent), 0);
    CU_ASSERT_EQUAL(syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), SIGRTMAX, &sent), 0);
    CU_ASSERT(sigwaitinfo(&used, &info) == SIGRTMAX && info.si_code == SI_MESGQ);
    CU_ASSERT(sigwaitinfo(&used, &info) == SIGRTMIN && info.si_pid == 5 && info.si_int == 6);
    end();
    CU_ASSERT_EQUAL(calls, 0);
}

static void *pose_as_kill(void *unused)
{
    siginfo_t info = {.si_code = SI_USER};

    ASSERT_FAILS(syscall(SYS_rt_sigqueueinfo, getpid(), SIGRTMIN, &info), EPERM);
    ASSERT_FAILS(syscall(SYS_rt_tgsigqueueinfo, getpid(), getpid(), SIGRTMIN, &info), EPERM);
    return unused;
}

CONFORMANCE(bad_requests_are_refused_and_a_wait_times_out)
{
    int64_t start_ns = read_ns(CLOCK_MONOTONIC);

    begin(true);
    ASSERT_FAILS(sigtimedwait(&used, NULL, &a_millisecond), EAGAIN);
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) - start_ns >= 1000000);
    ASSERT_FAILS(sigtimedwait(&used, NULL, &(struct timespec){0, -1}), EINVAL);
    ASSERT_FAILS(syscall(SYS_rt_sigtimedwait, &used, NULL, &no_time, 128), EINVAL);
    ASSERT_FAILS(sigqueue(getpid(), 1000, (union sigval){0}), EINVAL);
    CU_ASSERT_EQUAL(pthread_sigqueue(pthread_self(), 32, (union sigval){0}), EINVAL);
    finish(start(pose_as_kill, NULL));
    end();
}

static void *add_up_three(void *unused)
{
    intptr_t sum = 0;
    siginfo_t info;

    (void)unused;
    /* Linux gives EINTR to one that it woke for a signal which the other then took. */
    for (int taken = 0; taken < 3;) {
        if (sigwaitinfo(&used, &info) == SIGRTMIN) {
            sum += *(int *)info.si_value.sival_ptr;
            taken++;
        }
    }
    return (void *)sum;
}

CONFORMANCE(waiting_threads_share_the_signals_of_the_process)
{
    static int values[6];

    begin(true);

    pthread_t first = start(add_up_three, NULL), second = start(add_up_three, NULL);
    for (int i = 0; i < 6; i++) {
        values[i] = 1 << i; /* The signal orders this before the read. */
        sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_ptr = &values[i]});
        if (i % 3 == 0)
            usleep(100);
    }
    CU_ASSERT(finish(first) + finish(second) == 63 && calls == 0);
    end();
}

static atomic_int stage;

static void *wait_in_each_way(void *unused)
{
    sigset_t set;
    int signal;

    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    mask(SIG_UNBLOCK, SIGUSR1);
    ASSERT_FAILS(sigwaitinfo(&set, NULL), EINTR);
    ASSERT_FAILS(pause(), EINTR);
    ASSERT_FAILS(syscall(SYS_pause), EINTR);
    stage = 1;
    CU_ASSERT(sigwait(&set, &signal) == 0 && signal == SIGRTMIN);
    return unused;
}

static void count(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    calls++;
}

CONFORMANCE(a_handler_ends_each_wait_but_sigwait)
{
    begin(true);
    install(SIGUSR1, count, SA_RESTART);
    stage = 0;

    pthread_t thread = start(wait_in_each_way, NULL);
    for (int after = 0; after < 3; after += stage) {
        pthread_kill(thread, SIGUSR1);
        usleep(200);
    }
    queue_to(thread, SIGRTMIN, 0);
    finish(thread);
    CU_ASSERT(calls >= 3);
    end();
}

static void *send_later(void *target)
{
    usleep(100);
    queue_to((pthread_t)target, SIGRTMIN, 'c');
    return NULL;
}

CONFORMANCE(sigsuspend_takes_one_signal_and_puts_the_mask_back)
{
    begin(true);
    queue(SIGRTMIN, 'a');
    queue(SIGRTMIN, 'b');
    ASSERT_FAILS(sigsuspend(&before), EINTR);
    CU_ASSERT(calls == 1 && is_pending(SIGRTMIN));
    ASSERT_FAILS(sigsuspend(&before), EINTR);

    pthread_t sender = start(send_later, (void *)pthread_self());
    ASSERT_FAILS(sigsuspend(&before), EINTR);
    CU_ASSERT_STRING_EQUAL(seen, "abc");
    finish(sender);
    end();
}

SUITE(TEST(own_signals_come_first_then_traps_then_the_lowest_and_oldest),
      TEST(handlers_that_do_not_block_each_other_run_in_reverse),
      TEST(ignoring_a_signal_empties_its_queue), TEST(an_accepted_signal_says_who_sent_it),
      TEST(bad_requests_are_refused_and_a_wait_times_out),
      TEST(waiting_threads_share_the_signals_of_the_process),
      TEST(a_handler_ends_each_wait_but_sigwait),
      TEST(sigsuspend_takes_one_signal_and_puts_the_mask_back))
