/* What timers queue, and how Linux numbers, stops and reports them. */
#include "conformance.h"

#include <sys/syscall.h>

static const struct itimerspec every_ms = {{0, 1000000}, {0, 1000000}}, at_once = {{0}, {0, 1}};
static const struct timespec no_time;
static sigset_t alarms;

static void begin(void)
{
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    mask(SIG_BLOCK, SIGALRM);
}

static void end(void)
{
    signal(SIGALRM, SIG_IGN);
    mask(SIG_UNBLOCK, SIGALRM);
}

static void await_alarm(void)
{
    while (!is_pending(SIGALRM))
        usleep(100);
}

/* This must be the first test, since Linux gives no number twice. */
CONFORMANCE(timers_are_numbered_from_null)
{
    struct itimerspec setting;
    timer_t first, second;
    siginfo_t info;
    int third;

    begin();
    CU_ASSERT(timer_create(CLOCK_MONOTONIC, NULL, &first) == 0 && first == NULL);
    CU_ASSERT(timer_create(CLOCK_MONOTONIC, NULL, &second) == 0 && second == (timer_t)1);
    timer_settime(second, 0, &at_once, NULL);
    CU_ASSERT(sigwaitinfo(&alarms, &info) == SIGALRM && info.si_timerid == 1 && info.si_int == 0);

    CU_ASSERT(syscall(SYS_timer_create, CLOCK_MONOTONIC, NULL, &third) == 0 && third == 2);
    CU_ASSERT_EQUAL(syscall(SYS_timer_settime, third, 0, &every_ms, NULL), 0);
    CU_ASSERT(sigwaitinfo(&alarms, &info) == SIGALRM && info.si_int == 2);
    CU_ASSERT_EQUAL(syscall(SYS_timer_getoverrun, third), info.si_overrun);
    CU_ASSERT(syscall(SYS_timer_gettime, third, &setting) == 0 &&
              setting.it_interval.tv_nsec == 1000000);
    CU_ASSERT_EQUAL(syscall(SYS_timer_delete, third), 0);
    ASSERT_FAILS(syscall(SYS_timer_delete, third), EINVAL);
    ASSERT_FAILS(syscall(SYS_timer_delete, -1), EINVAL);
    CU_ASSERT(timer_delete(first) == 0 && timer_delete(second) == 0);
    end();
}

CONFORMANCE(each_timer_queues_one_signal_and_counts_its_own_overruns)
{
    struct itimerspec past = {.it_interval = {1000, 0}};
    timer_t timers[2];
    siginfo_t info;

    begin();
    kill(getpid(), SIGALRM);
    for (int i = 0; i < 2; i++) {
        past.it_value.tv_sec = time(NULL) - 2500 - 1000L * i;
        timer_create(CLOCK_REALTIME,
                     &(struct sigevent){.sigev_signo = SIGALRM, .sigev_value.sival_int = i},
                     &timers[i]);
        timer_settime(timers[i], TIMER_ABSTIME, &past, NULL);
    }
    usleep(1000);
    CU_ASSERT(sigwaitinfo(&alarms, &info) == SIGALRM && info.si_code == SI_USER);
    for (int i = 0; i < 2; i++) {
        CU_ASSERT(sigwaitinfo(&alarms, &info) == SIGALRM && info.si_code == SI_TIMER);
        CU_ASSERT(info.si_overrun == 2 + info.si_int &&
                  timer_getoverrun(timers[info.si_int]) == info.si_overrun);
        CU_ASSERT_EQUAL(timer_delete(timers[info.si_int]), 0);
    }
    ASSERT_FAILS(sigtimedwait(&alarms, NULL, &no_time), EAGAIN);
    end();
}

CONFORMANCE(a_realtime_timer_does_not_fill_the_queue)
{
    sigset_t set;
    siginfo_t info;
    timer_t timer;

    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    mask(SIG_BLOCK, SIGRTMIN);
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGRTMIN}, &timer);
    timer_settime(timer, 0, &every_ms, NULL);
    usleep(4500);
    CU_ASSERT(sigwaitinfo(&set, &info) == SIGRTMIN && info.si_overrun >= 3);
    timer_delete(timer);
    signal(SIGRTMIN, SIG_IGN);
    mask(SIG_UNBLOCK, SIGRTMIN);
}

static void assert_stopped(void)
{
    struct itimerval now;

    ASSERT_FAILS(sigtimedwait(&alarms, NULL, &(struct timespec){0, 3000000}), EAGAIN);
    CU_ASSERT(getitimer(ITIMER_REAL, &now) == 0 && !timerisset(&now.it_value) &&
              now.it_interval.tv_usec == 1000);
}

CONFORMANCE(an_ignored_alarm_stops_its_timer_until_another_is_taken)
{
    struct itimerval now;

    end();
    ualarm(1000, 1000);
    do
        usleep(2500);
    while (getitimer(ITIMER_REAL, &now) == 0 && timerisset(&now.it_value));
    begin();
    assert_stopped();

    kill(getpid(), SIGALRM);
    CU_ASSERT_EQUAL(sigwaitinfo(&alarms, NULL), SIGALRM);
    await_alarm();
    signal(SIGALRM, SIG_IGN);
    assert_stopped();
    alarm(0);
    end();
}

CONFORMANCE(alarm_and_ualarm_set_the_real_timer)
{
    struct itimerval value = {.it_value = {1000, 400000}};

    begin();
    CU_ASSERT_EQUAL(alarm(1000), 0);
    CU_ASSERT(syscall(SYS_getitimer, ITIMER_REAL, &value) == 0 && value.it_value.tv_sec > 900);
    value.it_value = (struct timeval){1000, 400000};
    CU_ASSERT_EQUAL(syscall(SYS_setitimer, ITIMER_REAL, &value, NULL), 0);
    CU_ASSERT(labs(syscall(SYS_alarm, 1000) - 950) <= 50);
    CU_ASSERT(ualarm(400000, 0) > 900000000);
    CU_ASSERT(alarm(0) == 1 || is_pending(SIGALRM));
    CU_ASSERT(ualarm(1000000, 0) == (useconds_t)-1 && errno == EINVAL);
    ualarm(100, 0);
    await_alarm();
    end();
}

CONFORMANCE(only_the_cpu_itimers_keep_an_interval_while_they_are_off)
{
    for (__itimer_which_t which = ITIMER_REAL; which <= ITIMER_PROF; which++) {
        struct itimerval old;

        setitimer(which, &(struct itimerval){.it_interval = {1, 0}}, NULL);
        CU_ASSERT_EQUAL(setitimer(which, &(struct itimerval){0}, &old), 0);
        CU_ASSERT_EQUAL(old.it_interval.tv_sec, which != ITIMER_REAL);
    }
}

static struct notice {
    sem_t given;
    pid_t tid;
    bool blocks_signals;
} notice;

static void take_notice(union sigval value)
{
    struct notice *taken = value.sival_ptr;
    sigset_t set;

    pthread_sigmask(SIG_BLOCK, NULL, &set);
    taken->blocks_signals = sigismember(&set, SIGPROF);
    taken->tid = gettid();
    sem_post(&taken->given);
}

CONFORMANCE(each_expiry_of_a_threaded_timer_has_a_thread_of_its_own)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = take_notice,
                             .sigev_value.sival_ptr = &notice};
    timer_t timer;

    sem_init(&notice.given, 0, 0);
    notice.tid = gettid();
    CU_ASSERT(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 && timer != NULL);
    for (int i = 0; i < 2; i++) {
        pid_t before = notice.tid;

        timer_settime(timer, 0, &at_once, NULL);
        sem_wait(&notice.given);
        CU_ASSERT(notice.tid != before && notice.tid != gettid() && notice.blocks_signals);
    }
    CU_ASSERT_EQUAL(timer_delete(timer), 0);
}

SUITE(TEST(timers_are_numbered_from_null),
      TEST(each_timer_queues_one_signal_and_counts_its_own_overruns),
      TEST(a_realtime_timer_does_not_fill_the_queue),
      TEST(an_ignored_alarm_stops_its_timer_until_another_is_taken),
      TEST(alarm_and_ualarm_set_the_real_timer),
      TEST(only_the_cpu_itimers_keep_an_interval_while_they_are_off),
      TEST(each_expiry_of_a_threaded_timer_has_a_thread_of_its_own))
