/* What a process asks about itself. */
#include "clocks.h"
#include "point.h"
#include "stand_in.h"

#include <linux/prctl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    DEFAULT_SLACK_NS = 50000,
    MOST_QUIET_READS = 1000
};

SIM_STAND_IN(SIM_NO_POINT, pid_t, getppid, (void), ())
{
    return sim_kernel.parent_pid;
}

SIM_STAND_IN(SIM_NO_POINT, pid_t, getpgrp, (void), ())
{
    return SIM_PID;
}

SIM_STAND_IN(SIM_NO_POINT, pid_t, getpgid, (pid_t pid), (pid))
{
    return sim_task_of(pid) ? SIM_PID : sim_errno_result(ESRCH);
}

SIM_STAND_IN(SIM_NO_POINT, pid_t, getsid, (pid_t pid), (pid))
{
    return sim_task_of(pid) ? SIM_PARENT_PID : sim_errno_result(ESRCH);
}

/* ---- CPU time, all of which is user time ---- */

/* A loop that waits for the time to change needs a point, or nothing else would ever run. */
static void pass_point_if_looping(void)
{
    struct sim_thread *self = sim_kernel.current;

    if (self->usage_read_ns != sim_now())
        self->usage_reads = 0;
    self->usage_read_ns = sim_now();
    if (++self->usage_reads > MOST_QUIET_READS)
        sim_point_pass(&(struct sim_place){SIM_AT_CALL, self->call.name, self->call.site});
}

SIM_STAND_IN(SIM_NO_POINT, int, getrusage, (int who, struct rusage *usage), (who, usage))
{
    if (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN)
        return sim_errno_result(EINVAL);
    if (!usage)
        return sim_errno_result(EFAULT);
    pass_point_if_looping();
    *usage = (struct rusage){0};
    if (who != RUSAGE_CHILDREN)
        usage->ru_utime = sim_timeval_of(
            sim_clock_read(who == RUSAGE_SELF ? &sim_process_clock : &sim_kernel.current->clock));
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, clock_t, times, (struct tms * spent), (spent))
{
    pass_point_if_looping();
    if (spent)
        *spent = (struct tms){
            .tms_utime = (clock_t)(sim_clock_read(&sim_process_clock) / SIM_NS_PER_CLOCK_TICK)};
    return (clock_t)(sim_now() / SIM_NS_PER_CLOCK_TICK);
}

SIM_STAND_IN(SIM_PLAIN, clock_t, clock, (void), ())
{
    return (clock_t)(sim_clock_read(&sim_process_clock) / (SIM_NS_PER_S / CLOCKS_PER_SEC));
}

/* ---- The rest ---- */

/* Profilers read their own memory this way when an address may be bad. */
SIM_STAND_IN(SIM_NO_POINT, ssize_t, process_vm_readv,
             (pid_t pid, const struct iovec *to, size_t to_count, const struct iovec *from,
              size_t from_count, unsigned long flags),
             (pid, to, to_count, from, from_count, flags))
{
    if (!pid || !sim_task_of(pid))
        return sim_errno_result(ESRCH);

    return sim_real_result(
        __real_process_vm_readv(getpid(), to, to_count, from, from_count, flags));
}

static int exchange_name(int option, char *name)
{
    char cut[SIM_SHORT_NAME_BYTES];

    if (!name)
        return sim_errno_result(EFAULT);
    if (option == PR_GET_NAME)
        return SIM_SIMULATED(pthread_getname_np)(sim_handle_of(sim_kernel.current), name,
                                                 sizeof cut);
    snprintf(cut, sizeof cut, "%.*s", SIM_SHORT_NAME_BYTES - 1, name);
    sim_thread_rename(sim_kernel.current, cut);
    return 0;
}

/* libc's own reads five arguments too, however many were given. */
SIM_STAND_IN(SIM_NO_POINT, int, prctl, (int option, long a, long b, long c, long d),
             (option, a, b, c, d))
{
    uint64_t *slack_ns = &sim_kernel.current->scheduling.timer_slack_ns;

    switch (option) {
    case PR_SET_NAME:
    case PR_GET_NAME:
        return exchange_name(option, (char *)a);
    case PR_SET_TIMERSLACK:
        *slack_ns = (uint64_t)a;
        return 0;
    case PR_GET_TIMERSLACK:
        return *slack_ns ? (int)*slack_ns : DEFAULT_SLACK_NS;
    case PR_CAPBSET_READ:
    case PR_GET_DUMPABLE:
    case PR_GET_NO_NEW_PRIVS:
    case PR_GET_SECCOMP:
    case PR_GET_THP_DISABLE:
    case PR_SET_DUMPABLE:
    case PR_SET_PTRACER:
    case PR_SET_THP_DISABLE:
    case PR_SET_VMA:
    case PR_TASK_PERF_EVENTS_DISABLE:
    case PR_TASK_PERF_EVENTS_ENABLE:
        return (int)sim_real_result(__real_prctl(option, a, b, c, d));
    default:
        sim_stop_call(SIM_UNMODELLED, "with the option %d", option);
    }
}
