#include "conformance.h"

static const struct itimerspec every_ms = {{0, 1000000}, {0, 1000000}};
static atomic_int calls, code, value, overrun, tid;

static void note(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    if (calls == 0) {
        code = info->si_code;
        value = info->si_value.sival_int;
        overrun = info->si_overrun;
        tid = gettid();
    }
    calls++;
}

static void begin(void)
{
    calls = 0;
    install(SIGALRM, note, 0);
}

static void await_calls(int count)
{
    while (calls < count)
        usleep(300);
}

CONFORMANCE(sleeps_last_at_least_as_long_as_asked)
{
    int64_t start_ns = read_ns(CLOCK_MONOTONIC);
    struct timespec deadline = in_a_millisecond(CLOCK_REALTIME);

    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL), 0);
    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_MONOTONIC, 0, &every_ms.it_value, NULL), 0);
    CU_ASSERT_EQUAL(nanosleep(&every_ms.it_value, NULL), 0);
    CU_ASSERT_EQUAL(usleep(1000), 0);
    CU_ASSERT_EQUAL(sleep(0), 0);
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) - start_ns >= 4000000);
}

CONFORMANCE(the_clocks_of_the_day_agree)
{
    struct timeval now;
    struct timespec resolution;
    clockid_t clock;
    time_t before = time(NULL);

    CU_ASSERT(gettimeofday(&now, NULL) == 0 && now.tv_sec >= before && before > 1000000000);
    CU_ASSERT(read_ns(CLOCK_REALTIME) / 1000 >= now.tv_sec * 1000000 + now.tv_usec);
    CU_ASSERT(clock_getres(CLOCK_MONOTONIC, &resolution) == 0 && resolution.tv_nsec > 0);
    CU_ASSERT(pthread_getcpuclockid(pthread_self(), &clock) == 0 && clock_getres(clock, NULL) == 0);
}

CONFORMANCE(bad_times_are_refused)
{
    struct itimerspec bad = {.it_value = {0, 1000000000}};
    struct itimerval bad_value = {.it_value = {0, 1000000}};
    struct sigevent bad_event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = 1000};
    timer_t timer;

    ASSERT_FAILS(nanosleep(&bad.it_value, NULL), EINVAL);
    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){-1, 0}, NULL), EINVAL);
    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_THREAD_CPUTIME_ID, 0, &every_ms.it_value, NULL), EINVAL);
    ASSERT_FAILS(setitimer(ITIMER_REAL, &bad_value, NULL), EINVAL);
    ASSERT_FAILS(getitimer(7, &bad_value), EINVAL);
    ASSERT_FAILS(timer_create(CLOCK_MONOTONIC, &bad_event, &timer), EINVAL);
    CU_ASSERT_EQUAL(timer_create(CLOCK_MONOTONIC, NULL, &timer), 0);
    ASSERT_FAILS(timer_settime(timer, 0, &bad, NULL), EINVAL);
    CU_ASSERT_EQUAL(timer_delete(timer), 0);
    ASSERT_FAILS(timer_settime(timer, 0, &every_ms, NULL), EINVAL);
}

CONFORMANCE(an_interval_timer_repeats_until_it_is_cleared)
{
    struct itimerval old;

    begin();
    CU_ASSERT_EQUAL(setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL), 0);
    await_calls(3);
    CU_ASSERT_EQUAL(setitimer(ITIMER_REAL, &(struct itimerval){0}, &old), 0);
    CU_ASSERT(code == SI_KERNEL && old.it_interval.tv_usec == 1000);
    CU_ASSERT(getitimer(ITIMER_REAL, &old) == 0 && !timerisset(&old.it_value));
}

CONFORMANCE(a_blocked_timer_counts_its_overruns)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGALRM,
                             .sigev_value.sival_int = 42,
                             ._sigev_un._tid = gettid()};
    timer_t timer;

    begin();
    mask(SIG_BLOCK, SIGALRM);
    CU_ASSERT_EQUAL(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    timer_settime(timer, 0, &every_ms, NULL);
    usleep(4500);
    mask(SIG_UNBLOCK, SIGALRM);
    await_calls(1);
    CU_ASSERT(code == SI_TIMER && value == 42 && overrun >= 3 && tid == gettid());
    CU_ASSERT(timer_getoverrun(timer) == overrun || calls > 1);
    timer_delete(timer);
}

CONFORMANCE(an_absolute_time_that_has_passed_fires_once)
{
    struct itimerspec setting = {.it_value = {1, 0}};
    timer_t timer;

    begin();
    timer_create(CLOCK_REALTIME, NULL, &timer);
    timer_settime(timer, TIMER_ABSTIME, &setting, NULL);
    await_calls(1);
    CU_ASSERT(timer_gettime(timer, &setting) == 0 &&
              setting.it_value.tv_sec + setting.it_value.tv_nsec == 0);
    timer_delete(timer);
}

CONFORMANCE(a_silent_timer_runs_down_and_reloads)
{
    struct itimerspec setting;
    timer_t timer;

    begin();
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer);
    timer_settime(timer, 0, &every_ms, NULL);
    usleep(2500);
    timer_gettime(timer, &setting);
    CU_ASSERT(setting.it_value.tv_nsec > 0 && setting.it_value.tv_nsec <= 1000000 && calls == 0);
    timer_delete(timer);
}

SUITE(TEST(sleeps_last_at_least_as_long_as_asked), TEST(the_clocks_of_the_day_agree),
      TEST(bad_times_are_refused), TEST(an_interval_timer_repeats_until_it_is_cleared),
      TEST(a_blocked_timer_counts_its_overruns), TEST(an_absolute_time_that_has_passed_fires_once),
      TEST(a_silent_timer_runs_down_and_reloads))
