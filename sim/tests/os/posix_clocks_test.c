#include "conformance.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/times.h>

enum {
    OF_A_THREAD = 4,
    NO_SUCH_PID = 1 << 27
};

static const struct timespec no_time;

static clockid_t cpu_clock(pid_t owner, unsigned tag)
{
    return (clockid_t)(~(unsigned)owner << 3 | tag);
}

static bool works(clockid_t clock)
{
    struct timespec time;
    timer_t timer;

    return clock_gettime(clock, &time) == 0 && clock_getres(clock, &time) == 0 &&
           timer_create(clock, NULL, &timer) == 0 && timer_delete(timer) == 0;
}

static bool is_invalid(clockid_t clock)
{
    struct timespec time;
    timer_t timer;

    return clock_gettime(clock, &time) == -1 && errno == EINVAL &&
           clock_getres(clock, &time) == -1 && errno == EINVAL &&
           timer_create(clock, NULL, &timer) == -1 && errno == EINVAL &&
           clock_nanosleep(clock, 0, &no_time, NULL) == EINVAL;
}

CONFORMANCE(every_encoding_of_a_cpu_clock_is_understood)
{
    clockid_t clock;

    for (unsigned measure = 0; measure < 3; measure++) {
        CU_ASSERT(works(cpu_clock(0, measure)) && works(cpu_clock(getpid(), measure)));
        CU_ASSERT(works(cpu_clock(0, measure | OF_A_THREAD)));
        CU_ASSERT(works(cpu_clock(gettid(), measure | OF_A_THREAD)));
        CU_ASSERT(is_invalid(cpu_clock(NO_SUCH_PID, measure)));
        CU_ASSERT(is_invalid(cpu_clock(NO_SUCH_PID, measure | OF_A_THREAD)));
    }
    CU_ASSERT(is_invalid(cpu_clock(0, 3 | OF_A_THREAD)) && is_invalid(10) && is_invalid(1000));
    CU_ASSERT(clock_getcpuclockid(getpid(), &clock) == 0 && clock == cpu_clock(getpid(), 2));
    CU_ASSERT_EQUAL(clock_getcpuclockid(NO_SUCH_PID, &clock), ESRCH);
}

static void *take_tid_for_pid(void *unused)
{
    struct timespec time;

    CU_ASSERT_EQUAL(clock_gettime(cpu_clock(gettid(), 2), &time), 0);
    ASSERT_FAILS(clock_getres(cpu_clock(gettid(), 2), &time), EINVAL);
    return unused;
}

CONFORMANCE(a_tid_stands_for_its_process_only_in_a_reading)
{
    finish(start(take_tid_for_pid, NULL));
}

static void *take(void *semaphore)
{
    sem_wait(semaphore);
    return NULL;
}

CONFORMANCE(a_thread_takes_its_clock_and_its_name_with_it)
{
    sem_t go;
    clockid_t clock;
    timer_t timer;
    char name[16];

    sem_init(&go, 0, 0);

    pthread_t thread = start(take, &go);
    CU_ASSERT(pthread_getcpuclockid(thread, &clock) == 0 && works(clock));
    timer_create(clock, NULL, &timer);
    sem_post(&go);
    while (clock_getres(clock, NULL) == 0)
        usleep(100);
    CU_ASSERT(is_invalid(clock));
    CU_ASSERT_EQUAL(pthread_getcpuclockid(thread, &clock), ESRCH);
    ASSERT_FAILS(timer_settime(timer, 0, &(struct itimerspec){.it_value = {1, 0}}, NULL), ESRCH);
    CU_ASSERT_EQUAL(timer_delete(timer), 0);
    CU_ASSERT_EQUAL(pthread_setname_np(thread, "late"), ENOENT);
    CU_ASSERT_EQUAL(pthread_getname_np(thread, name, sizeof name), ENOENT);
    CU_ASSERT_EQUAL(pthread_setschedprio(thread, 0), ESRCH);
    finish(thread);
}

CONFORMANCE(not_every_clock_can_be_slept_on)
{
    struct timespec deadline = in_a_millisecond(CLOCK_TAI);

    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_TAI, TIMER_ABSTIME, &deadline, NULL), 0);
    CU_ASSERT(read_ns(CLOCK_TAI) >= deadline.tv_sec * 1000000000 + deadline.tv_nsec);
    CU_ASSERT_EQUAL(syscall(SYS_clock_nanosleep, CLOCK_BOOTTIME, 0, &no_time, NULL), 0);
    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_MONOTONIC_RAW, 0, &no_time, NULL), ENOTSUP);
    CU_ASSERT_EQUAL(clock_nanosleep(CLOCK_REALTIME_COARSE, 0, &no_time, NULL), ENOTSUP);
    CU_ASSERT_EQUAL(clock_nanosleep(cpu_clock(gettid(), 6), 0, &no_time, NULL), EINVAL);
    ASSERT_FAILS(syscall(SYS_clock_nanosleep, CLOCK_THREAD_CPUTIME_ID, 0, &no_time, NULL), ENOTSUP);
    ASSERT_FAILS(syscall(SYS_nanosleep, NULL, NULL), EFAULT);
}

CONFORMANCE(the_other_ways_to_tell_the_time_agree)
{
    time_t before = time(NULL), copy = 0;
    struct timespec exact;
    struct timeval now;

    CU_ASSERT(syscall(SYS_time, &copy) >= before && copy >= before);
    CU_ASSERT(syscall(SYS_gettimeofday, &now, NULL) == 0 && now.tv_sec >= copy);
    CU_ASSERT(timespec_get(&exact, TIME_UTC) == TIME_UTC && exact.tv_sec >= now.tv_sec);
    CU_ASSERT_EQUAL(timespec_get(&exact, 99), 0);
    CU_ASSERT(syscall(SYS_clock_getres, CLOCK_MONOTONIC, &exact) == 0 && exact.tv_sec == 0);
    ASSERT_FAILS(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, NULL), EFAULT);
}

CONFORMANCE(no_account_of_cpu_time_is_ahead_of_the_clock)
{
    struct rusage process, thread;
    struct tms spent;
    clock_t began = times(&spent), used_us = clock();

    CU_ASSERT_EQUAL(getrusage(RUSAGE_SELF, &process), 0);
    CU_ASSERT_EQUAL(syscall(SYS_getrusage, RUSAGE_THREAD, &thread), 0);
    ASSERT_FAILS(syscall(SYS_getrusage, 5, &thread), EINVAL);

    int64_t most_us = read_ns(CLOCK_PROCESS_CPUTIME_ID) / 1000;
    CU_ASSERT(used_us <= most_us && spent.tms_utime * 10000 <= most_us);
    CU_ASSERT(process.ru_utime.tv_sec * 1000000 + process.ru_utime.tv_usec <= most_us);
    CU_ASSERT(thread.ru_utime.tv_sec * 1000000 + thread.ru_utime.tv_usec <= most_us);
    CU_ASSERT(syscall(SYS_times, NULL) >= began);
}

SUITE(TEST(every_encoding_of_a_cpu_clock_is_understood),
      TEST(a_tid_stands_for_its_process_only_in_a_reading),
      TEST(a_thread_takes_its_clock_and_its_name_with_it), TEST(not_every_clock_can_be_slept_on),
      TEST(the_other_ways_to_tell_the_time_agree),
      TEST(no_account_of_cpu_time_is_ahead_of_the_clock))
