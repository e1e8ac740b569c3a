/* A timerfd from before the run that is due, but that the kernel has yet to fire. */
#include "rig.h"
#include "suite.h"

#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

static int timer;

/* The simulator gets this in place of libc's. It answers as Linux does for a late timer. */
int timerfd_gettime(int fd, struct itimerspec *otmr)
{
    int result = (int)syscall(SYS_timerfd_gettime, fd, otmr);

    otmr->it_value = (struct timespec){0};
    return result;
}

static void read_timer(void)
{
    CU_ASSERT_EQUAL(read(timer, &(uint64_t){0}, 8), 8);
}

static void run_with_timer(long first_ns)
{
    timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){{0, 7 * MS}, {0, first_ns}}, NULL);
    rig_run_guest((struct sim_os_config){0}, read_timer);
    close(timer);
}

static void a_late_timer_runs(void)
{
    run_with_timer(10 * MS);
    CU_ASSERT(rig.result.finished && rig.result.end_ns == 7 * MS);
}

static void one_that_has_only_an_interval_stays_off(void)
{
    run_with_timer(0);
    CU_ASSERT_EQUAL(rig.counts[SIM_DEADLOCK], 1);
}

SUITE(TEST(a_late_timer_runs), TEST(one_that_has_only_an_interval_stays_off))
