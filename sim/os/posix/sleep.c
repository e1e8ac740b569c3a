/* Sleeps. Any handler ends one, whatever SA_RESTART says. */
#include "clocks.h"
#include "signals.h"
#include "stand_in.h"
#include "wait.h"

static int sleep_until(uint64_t deadline_ns, bool realtime)
{
    struct sim_wait wait = {.call = sim_kernel.current->call,
                            .interrupted_by = SIM_ANY_HANDLER,
                            .timeout.realtime = realtime};

    return sim_wait_until(&wait, deadline_ns) == SIM_INTERRUPTED ? EINTR : 0;
}

static int sleep_for(const struct timespec *duration, struct timespec *left)
{
    uint64_t deadline_ns = sim_add_ns(sim_now(), sim_timespec_ns(duration));
    int error = sleep_until(deadline_ns, false);

    if (error && left)
        *left = sim_timespec_of(deadline_ns > sim_now() ? deadline_ns - sim_now() : 0);
    return error;
}

static int sleep_on(clockid_t id, int flags, const struct timespec *time, struct timespec *left)
{
    const struct sim_clock *clock = sim_clock_of(id);
    uint64_t deadline_ns;

    if (id == CLOCK_THREAD_CPUTIME_ID || id == CLOCK_MONOTONIC_RAW ||
        id == CLOCK_MONOTONIC_COARSE || id == CLOCK_REALTIME_COARSE)
        return ENOTSUP;
    if (!time)
        return EFAULT;
    if (!clock || clock == &sim_kernel.current->clock || !sim_timespec_is_valid(time))
        return EINVAL;
    if (clock != &sim_monotonic_clock && clock != &sim_realtime_clock)
        sim_stop_call(SIM_UNMODELLED, "on a CPU clock");
    if (!(flags & TIMER_ABSTIME))
        return sleep_for(time, left);
    sim_deadline(clock == &sim_realtime_clock ? CLOCK_REALTIME : CLOCK_MONOTONIC, time,
                 &deadline_ns);
    return sleep_until(deadline_ns, clock == &sim_realtime_clock);
}

SIM_STAND_IN(SIM_LOCKS, int, clock_nanosleep,
             (clockid_t id, int flags, const struct timespec *time, struct timespec *left),
             (id, flags, time, left))
{
    return id == CLOCK_THREAD_CPUTIME_ID ? EINVAL : sleep_on(id, flags, time, left);
}

SIM_RAW_FORM(SIM_LOCKS, clock_nanosleep,
             (clockid_t id, int flags, const struct timespec *time, struct timespec *left))
{
    return sim_errno_result(sleep_on(id, flags, time, left));
}

SIM_STAND_IN(SIM_LOCKS, int, nanosleep, (const struct timespec *duration, struct timespec *left),
             (duration, left))
{
    return sim_errno_result(sleep_on(CLOCK_MONOTONIC, 0, duration, left));
}

SIM_STAND_IN(SIM_LOCKS, int, usleep, (useconds_t duration_us), (duration_us))
{
    return sim_errno_result(
        sleep_until(sim_add_ns(sim_now(), (uint64_t)duration_us * SIM_NS_PER_US), false));
}

SIM_STAND_IN(SIM_LOCKS, unsigned, sleep, (unsigned duration_s), (duration_s))
{
    struct timespec left = {0};

    sim_errno_result(sleep_for(&(struct timespec){.tv_sec = duration_s}, &left));
    return (unsigned)left.tv_sec;
}
