#include "conformance.h"

#include <linux/futex.h>
#include <sys/syscall.h>

static atomic_int calls, code, depth, deepest;
static _Atomic pthread_t taker;

static void note(int signal, siginfo_t *info, void *context)
{
    code = info->si_signo == signal && context && info->si_pid == getpid() ? info->si_code : 99;
    taker = pthread_self();
    calls++;
}

static void begin(unsigned flags)
{
    calls = deepest = 0;
    install(SIGUSR1, note, flags);
}

CONFORMANCE(a_signal_to_oneself_is_taken_before_the_call_returns)
{
    begin(0);
    CU_ASSERT(raise(SIGUSR1) == 0 && calls == 1 && code == SI_TKILL);
    CU_ASSERT(pthread_kill(pthread_self(), SIGUSR1) == 0 && calls == 2 && code == SI_TKILL);
    CU_ASSERT(kill(getpid(), SIGUSR1) == 0 && calls == 3 && code == SI_USER);
    CU_ASSERT(pthread_kill(pthread_self(), 0) == 0 && calls == 3);
}

CONFORMANCE(bad_arguments_are_refused)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigset_t set;

    sigfillset(&set);
    ASSERT_FAILS(sigaction(SIGKILL, &action, NULL), EINVAL);
    ASSERT_FAILS(sigaction(0, &action, NULL), EINVAL);
    ASSERT_FAILS(sigprocmask(77, &set, NULL), EINVAL);
    CU_ASSERT_EQUAL(pthread_sigmask(77, &set, NULL), EINVAL);
    CU_ASSERT_EQUAL(pthread_kill(pthread_self(), 1000), EINVAL);
    CU_ASSERT(signal(SIGSTOP, SIG_IGN) == SIG_ERR);
    ASSERT_FAILS(sigaction(SIGRTMIN - 1, NULL, &action), EINVAL);
    ASSERT_FAILS(sigaction(SIGRTMAX + 1, NULL, &action), EINVAL);
    ASSERT_FAILS(raise(SIGRTMIN - 1), EINVAL);
}

CONFORMANCE(masks_leave_out_what_cannot_be_blocked)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigset_t all = {{UINT64_MAX}}, old;

    sigprocmask(SIG_SETMASK, &all, &old);
    sigprocmask(SIG_SETMASK, &old, &all);
    CU_ASSERT_EQUAL(all.__val[0], 0xfffffffe7ffbfeff);
    sigfillset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    CU_ASSERT(sigaction(SIGUSR1, NULL, &action) == 0 && action.sa_mask.__val[0] == all.__val[0]);
    signal(SIGUSR1, SIG_IGN);
    sigaction(SIGUSR1, NULL, &action);
    CU_ASSERT(action.sa_flags & SA_RESTART && sigismember(&action.sa_mask, SIGUSR1));
    __sysv_signal(SIGUSR1, SIG_IGN);
    sigaction(SIGUSR1, NULL, &action);
    CU_ASSERT(action.sa_flags & SA_NODEFER && !sigismember(&action.sa_mask, SIGUSR1));
}

CONFORMANCE(the_raw_calls_share_the_actions_and_the_mask)
{
    const uint64_t usr1 = 1 << (SIGUSR1 - 1);
    uint64_t action[4], set = 0;

    begin(0);
    CU_ASSERT(syscall(SYS_rt_sigaction, SIGUSR1, NULL, action, 8) == 0 &&
              action[0] == (uintptr_t)note);
    signal(SIGUSR1, SIG_IGN);
    CU_ASSERT_EQUAL(syscall(SYS_rt_sigaction, SIGUSR1, action, NULL, 8), 0);
    CU_ASSERT(syscall(SYS_kill, getpid(), SIGUSR1) == 0 && calls == 1 && code == SI_USER);
    CU_ASSERT(tgkill(getpid(), gettid(), SIGUSR1) == 0 && calls == 2 && code == SI_TKILL);
    CU_ASSERT_EQUAL(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &usr1, NULL, 8), 0);
    CU_ASSERT_EQUAL(syscall(SYS_tkill, gettid(), SIGUSR1), 0);
    CU_ASSERT(syscall(SYS_rt_sigpending, &set, 8) == 0 && set == usr1 && calls == 2);
    ASSERT_FAILS(syscall(SYS_rt_sigsuspend, &(uint64_t){0}, 8), EINTR);
    CU_ASSERT_EQUAL(calls, 3);
    mask(SIG_UNBLOCK, SIGUSR1);

    ASSERT_FAILS(syscall(SYS_sigaltstack, &(stack_t){.ss_size = 1}, NULL), ENOMEM);
    ASSERT_FAILS(syscall(SYS_rt_sigaction, SIGUSR1, NULL, action, 128), EINVAL);
    ASSERT_FAILS(syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &set, 4), EINVAL);
    ASSERT_FAILS(syscall(SYS_rt_sigpending, &set, 128), EINVAL);
    ASSERT_FAILS(syscall(SYS_rt_sigsuspend, &set, 4), EINVAL);
    ASSERT_FAILS(syscall(SYS_tkill, 0, SIGUSR1), EINVAL);
}

static void *signal_the_process(void *started)
{
    sem_wait(started); /* pthread_create blocks every signal while it works. */
    kill(getpid(), SIGUSR1);
    while (calls == 0)
        sched_yield();
    return NULL;
}

CONFORMANCE(a_process_signal_goes_to_the_main_thread_while_it_waits)
{
    sem_t started;

    begin(0);
    sem_init(&started, 0, 0);

    pthread_t thread = start(signal_the_process, &started);
    sem_post(&started);
    finish(thread);
    CU_ASSERT(pthread_equal(taker, pthread_self()));
}

CONFORMANCE(the_thread_and_the_process_each_hold_one_blocked_signal)
{
    begin(0);
    mask(SIG_BLOCK, SIGUSR1);
    for (int i = 0; i < 3; i++) {
        raise(SIGUSR1);
        kill(getpid(), SIGUSR1);
    }
    CU_ASSERT(is_pending(SIGUSR1) && calls == 0);
    mask(SIG_UNBLOCK, SIGUSR1);
    CU_ASSERT(calls == 2 && !is_pending(SIGUSR1));
}

CONFORMANCE(ignoring_discards_what_is_pending_but_not_what_comes_blocked)
{
    begin(0);
    mask(SIG_BLOCK, SIGUSR1);
    raise(SIGUSR1);
    signal(SIGUSR1, SIG_IGN);
    CU_ASSERT_FALSE(is_pending(SIGUSR1));
    raise(SIGUSR1);
    begin(0);
    mask(SIG_UNBLOCK, SIGUSR1);
    CU_ASSERT_EQUAL(calls, 1);
    CU_ASSERT_EQUAL(raise(SIGWINCH), 0);
}

static void raise_again(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    if (++depth > deepest)
        deepest = depth;
    if (++calls == 1)
        raise(SIGUSR1);
    depth--;
}

static int nesting_after(int signal)
{
    calls = deepest = 0;
    raise(signal);
    return calls == 2 ? deepest : -1;
}

CONFORMANCE(a_handler_runs_with_its_signal_and_its_mask_blocked)
{
    struct sigaction masking = {.sa_sigaction = raise_again, .sa_flags = SA_SIGINFO};

    install(SIGUSR1, raise_again, 0);
    CU_ASSERT_EQUAL(nesting_after(SIGUSR1), 1);
    install(SIGUSR1, raise_again, SA_NODEFER);
    CU_ASSERT_EQUAL(nesting_after(SIGUSR1), 2);
    install(SIGUSR2, raise_again, 0);
    CU_ASSERT_EQUAL(nesting_after(SIGUSR2), 2);
    sigaddset(&masking.sa_mask, SIGUSR1);
    sigaction(SIGUSR2, &masking, NULL);
    CU_ASSERT_EQUAL(nesting_after(SIGUSR2), 1);
}

CONFORMANCE(a_one_shot_handler_resets)
{
    begin(SA_RESETHAND);
    raise(SIGUSR1);
    CU_ASSERT(calls == 1 && signal(SIGUSR1, SIG_IGN) == SIG_DFL);
}

static void *accept_a_signal(void *unused)
{
    bool inherited = is_pending(SIGUSR1) && calls == 0;

    (void)unused;
    mask(SIG_UNBLOCK, SIGUSR1);
    return (void *)(intptr_t)(inherited && calls == 1 && taker == pthread_self());
}

CONFORMANCE(a_process_signal_waits_for_a_thread_that_accepts_it)
{
    begin(0);
    mask(SIG_BLOCK, SIGUSR1);
    kill(getpid(), SIGUSR1);
    CU_ASSERT_EQUAL(finish(start(accept_a_signal, NULL)), true);
    mask(SIG_UNBLOCK, SIGUSR1);
}

static sem_t semaphore, may_end;
static atomic_bool returned;

static void *report(int error)
{
    returned = true;
    while (sem_wait(&may_end))
        continue;
    return (void *)(intptr_t)error;
}

static void *wait_for_semaphore(void *timed)
{
    struct timespec deadline = {time(NULL) + 1000, 0};

    return report((timed ? sem_timedwait(&semaphore, &deadline) : sem_wait(&semaphore)) ? errno
                                                                                        : 0);
}

static void *sleep_long(void *unused)
{
    struct timespec left = {0};

    (void)unused;
    return report(nanosleep(&(struct timespec){1000, 0}, &left) && left.tv_sec > 900 ? errno : 0);
}

/* Signals a thread until its wait ends, or a number of times. Returns the wait's error. */
static intptr_t pester(void *(*wait)(void *), void *argument, unsigned flags, int most)
{
    begin(flags);
    returned = false;
    sem_init(&semaphore, 0, 0);
    sem_init(&may_end, 0, 0);

    pthread_t thread = start(wait, argument);
    while (!returned && calls < most) {
        pthread_kill(thread, SIGUSR1);
        usleep(200);
    }
    CU_ASSERT(pthread_equal(taker, thread));
    sem_post(&semaphore);
    sem_post(&may_end);
    return finish(thread);
}

CONFORMANCE(handlers_interrupt_waits_as_sa_restart_says)
{
    CU_ASSERT_EQUAL(pester(wait_for_semaphore, NULL, 0, INT32_MAX), EINTR);
    CU_ASSERT_EQUAL(pester(wait_for_semaphore, NULL, SA_RESTART, 5), 0);
    CU_ASSERT_EQUAL(pester(wait_for_semaphore, (void *)true, SA_RESTART, INT32_MAX), EINTR);
    CU_ASSERT_EQUAL(pester(sleep_long, NULL, SA_RESTART, INT32_MAX), EINTR);
}

static pthread_mutex_t contended = PTHREAD_MUTEX_INITIALIZER;
static sem_t parked, resumed;

static void park(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    sem_post(&parked);
    while (sem_wait(&resumed) != 0)
        continue;
}

static void *pass_mutex(void *resumes)
{
    pthread_mutex_lock(&contended);
    pthread_mutex_unlock(&contended);
    if (resumes)
        sem_post(&resumed);
    return NULL;
}

/* If the unlock woke only the first thread, which is parked, neither would go on. */
CONFORMANCE(a_waiter_in_a_handler_does_not_use_up_a_wake)
{
    sem_init(&parked, 0, 0);
    sem_init(&resumed, 0, 0);
    install(SIGUSR1, park, SA_RESTART);
    pthread_mutex_lock(&contended);

    pthread_t first = start(pass_mutex, NULL);

    usleep(1000);
    pthread_kill(first, SIGUSR1);
    while (sem_wait(&parked) != 0)
        continue;

    pthread_t second = start(pass_mutex, &resumed);

    usleep(1000);
    pthread_mutex_unlock(&contended);
    CU_ASSERT(finish(first) == 0 && finish(second) == 0);
}

static _Atomic uint32_t word;
static bool by_futex;

static void *contend(void *unused)
{
    while (by_futex && !atomic_load(&word))
        syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
    while (!by_futex && sem_wait(&semaphore) != 0)
        continue;
    return unused;
}

static void wake_one(void)
{
    atomic_store(&word, 1);
    CU_ASSERT(
        (by_futex ? syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1) : sem_post(&semaphore)) >= 0);
}

/* In Linux a waiter leaves the queue while its handler runs. */
CONFORMANCE(nor_does_one_on_a_semaphore_or_a_futex)
{
    install(SIGUSR1, park, SA_RESTART);
    sem_init(&semaphore, 0, 0);
    sem_init(&parked, 0, 0);
    sem_init(&resumed, 0, 0);
    for (int round = 0; round < 2; round++) {
        by_futex = round;
        atomic_store(&word, 0);

        pthread_t first = start(contend, NULL), second = start(contend, NULL);

        usleep(1000);
        pthread_kill(first, SIGUSR1);
        while (sem_wait(&parked) != 0)
            continue;
        wake_one();
        finish(second);
        sem_post(&resumed);
        wake_one();
        finish(first);
    }
}

static volatile bool frame_is_as_in_linux;

/* Above its frame pointer a function has its caller's, and then its return address. */
static void look_at_own_frame(int signal, siginfo_t *info, void *context)
{
    const greg_t *frame = __builtin_frame_address(0);

    (void)signal, (void)info;
    frame_is_as_in_linux =
        frame[0] == ((ucontext_t *)context)->uc_mcontext.gregs[REG_RBP] && &frame[2] == context;
}

CONFORMANCE(a_handler_stands_on_its_context)
{
    struct sigaction action = {.sa_sigaction = look_at_own_frame, .sa_flags = SA_SIGINFO}, old;

    frame_is_as_in_linux = false;
    sigaction(SIGUSR1, &action, &old);
    CU_ASSERT(raise(SIGUSR1) == 0 && frame_is_as_in_linux);
    sigaction(SIGUSR1, &old, NULL);
}

SUITE(TEST(a_handler_stands_on_its_context), TEST(a_waiter_in_a_handler_does_not_use_up_a_wake),
      TEST(nor_does_one_on_a_semaphore_or_a_futex),
      TEST(a_signal_to_oneself_is_taken_before_the_call_returns), TEST(bad_arguments_are_refused),
      TEST(masks_leave_out_what_cannot_be_blocked),
      TEST(the_raw_calls_share_the_actions_and_the_mask),
      TEST(a_process_signal_goes_to_the_main_thread_while_it_waits),
      TEST(the_thread_and_the_process_each_hold_one_blocked_signal),
      TEST(ignoring_discards_what_is_pending_but_not_what_comes_blocked),
      TEST(a_handler_runs_with_its_signal_and_its_mask_blocked), TEST(a_one_shot_handler_resets),
      TEST(a_process_signal_waits_for_a_thread_that_accepts_it),
      TEST(handlers_interrupt_waits_as_sa_restart_says))
