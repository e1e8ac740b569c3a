#include "clocks.h"

#include "stand_in.h"

#include <assert.h>
#include <sys/time.h>

/* Linux makes the id of a thread's CPU clock from its tid, and some profilers do the same. */
enum {
    THREAD_CLOCK_TAG = 6,
    CLOCK_TAG_BITS = 3
};

struct sim_clock *sim_clock_of(clockid_t id)
{
    assert(sim_kernel.current);
    switch (id) {
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
        return &sim_monotonic_clock;
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
        return &sim_realtime_clock;
    case CLOCK_PROCESS_CPUTIME_ID:
        return &sim_process_clock;
    case CLOCK_THREAD_CPUTIME_ID:
        return &sim_kernel.current->clock;
    default:
        if (id >= 0 || (id & ((1 << CLOCK_TAG_BITS) - 1)) != THREAD_CLOCK_TAG)
            sim_stop_call(SIM_UNMODELLED, "on clock %d", id);
    }

    pid_t tid = ~id >> CLOCK_TAG_BITS;
    struct sim_thread *thread = tid ? sim_thread_by_tid(tid) : sim_kernel.current;
    return thread && thread->state != SIM_ENDED ? &thread->clock : NULL;
}

static bool has_valid_fraction(const struct timespec *time)
{
    return time->tv_nsec >= 0 && time->tv_nsec < SIM_NS_PER_S;
}

bool sim_timespec_is_valid(const struct timespec *time)
{
    return time->tv_sec >= 0 && has_valid_fraction(time);
}

uint64_t sim_timespec_ns(const struct timespec *time)
{
    if (time->tv_sec < 0)
        return 0;
    if (time->tv_sec >= INT64_MAX / SIM_NS_PER_S)
        return SIM_NEVER;
    return (uint64_t)time->tv_sec * SIM_NS_PER_S + (uint64_t)time->tv_nsec;
}

struct timespec sim_timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SIM_NS_PER_S), (long)(ns % SIM_NS_PER_S)};
}

int sim_deadline(clockid_t id, const struct timespec *time, uint64_t *deadline_ns)
{
    if ((id != CLOCK_MONOTONIC && id != CLOCK_REALTIME) || (time && !has_valid_fraction(time)))
        return EINVAL;
    *deadline_ns = time ? sim_timespec_ns(time) : SIM_NEVER;
    if (id == CLOCK_REALTIME && *deadline_ns != SIM_NEVER)
        *deadline_ns = *deadline_ns > SIM_EPOCH_NS ? *deadline_ns - SIM_EPOCH_NS : 0;
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, clock_gettime, (clockid_t id, struct timespec *time), (id, time))
{
    const struct sim_clock *clock = sim_clock_of(id);

    if (!clock)
        return sim_errno_result(EINVAL);
    *time = sim_timespec_of(sim_clock_read(clock));
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, clock_getres, (clockid_t id, struct timespec *resolution),
             (id, resolution))
{
    if (!sim_clock_of(id))
        return sim_errno_result(EINVAL);
    if (resolution)
        *resolution = sim_timespec_of(1);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_getcpuclockid, (pthread_t handle, clockid_t *id), (handle, id))
{
    const struct sim_thread *thread = sim_thread_of(handle);

    if (thread->state == SIM_ENDED)
        return ESRCH;
    *id = (clockid_t)(~(unsigned)thread->tid << CLOCK_TAG_BITS | THREAD_CLOCK_TAG);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, gettimeofday, (struct timeval * time, void *zone), (time, zone))
{
    struct timespec now = sim_timespec_of(sim_clock_read(&sim_realtime_clock));

    if (time)
        *time = (struct timeval){now.tv_sec, now.tv_nsec / SIM_NS_PER_US};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, time_t, time, (time_t * copy), (copy))
{
    time_t now = sim_timespec_of(sim_clock_read(&sim_realtime_clock)).tv_sec;

    if (copy)
        *copy = now;
    return now;
}
