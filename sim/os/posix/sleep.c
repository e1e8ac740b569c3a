/* Sleeps. Any handler ends one, whatever SA_RESTART says. */
#include "clocks.h"
#include "signals.h"
#include "stand_in.h"
#include "wait.h"

static int sleep_until(uint64_t deadline_ns)
{
    struct sim_wait wait = {.call = sim_kernel.current->call, .interrupted_by = SIM_ANY_HANDLER};

    return sim_wait_until(&wait, deadline_ns) == SIM_INTERRUPTED ? EINTR : 0;
}

static int sleep_for(const struct timespec *duration, struct timespec *left)
{
    if (!sim_timespec_is_valid(duration))
        return EINVAL;

    uint64_t deadline_ns = sim_add_ns(sim_now(), sim_timespec_ns(duration));
    int error = sleep_until(deadline_ns);

    if (error && left)
        *left = sim_timespec_of(deadline_ns > sim_now() ? deadline_ns - sim_now() : 0);
    return error;
}

SIM_STAND_IN(SIM_LOCKS, int, clock_nanosleep,
             (clockid_t id, int flags, const struct timespec *time, struct timespec *left),
             (id, flags, time, left))
{
    uint64_t deadline_ns;

    if (id == CLOCK_THREAD_CPUTIME_ID || !sim_timespec_is_valid(time))
        return EINVAL;
    if (sim_deadline(id == CLOCK_BOOTTIME ? CLOCK_MONOTONIC : id, time, &deadline_ns))
        sim_stop_call(SIM_UNMODELLED, "on clock %d", id);
    return flags & TIMER_ABSTIME ? sleep_until(deadline_ns) : sleep_for(time, left);
}

SIM_STAND_IN(SIM_LOCKS, int, nanosleep, (const struct timespec *duration, struct timespec *left),
             (duration, left))
{
    return sim_errno_result(sleep_for(duration, left));
}

SIM_STAND_IN(SIM_LOCKS, int, usleep, (useconds_t duration_us), (duration_us))
{
    return sim_errno_result(
        sleep_until(sim_add_ns(sim_now(), (uint64_t)duration_us * SIM_NS_PER_US)));
}

SIM_STAND_IN(SIM_LOCKS, unsigned, sleep, (unsigned duration_s), (duration_s))
{
    struct timespec left = {0};

    sim_errno_result(sleep_for(&(struct timespec){.tv_sec = duration_s}, &left));
    return (unsigned)left.tv_sec;
}
