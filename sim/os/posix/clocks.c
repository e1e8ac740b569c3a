#include "clocks.h"

#include "stand_in.h"

#include <assert.h>

/* Linux makes the id of a CPU clock from a pid or a tid and a tag, and some profilers do the same.
 * The measures below SCHEDULED count ticks of user and system time, which here is the same time. */
enum {
    TAG_BITS = 3,
    TAG_MASK = (1 << TAG_BITS) - 1,
    OF_A_THREAD = 4,
    SCHEDULED = 2,
    OF_A_DEVICE = 3
};

static clockid_t cpu_clock_id(pid_t owner, unsigned tag)
{
    return (clockid_t)(~(unsigned)owner << TAG_BITS | tag);
}

static struct sim_clock *cpu_clock_of(clockid_t id)
{
    pid_t owner = ~id >> TAG_BITS;
    int tag = id & TAG_MASK;

    if (tag == OF_A_DEVICE)
        sim_stop_call(SIM_UNMODELLED, "on the clock of a device");
    if (tag == (OF_A_THREAD | OF_A_DEVICE))
        return NULL;
    if (!(tag & OF_A_THREAD))
        return !owner || sim_task_of(owner) == sim_kernel.leader ? &sim_process_clock : NULL;

    struct sim_thread *thread = owner ? sim_thread_by_tid(owner) : sim_kernel.current;
    return thread && thread->state != SIM_ENDED ? &thread->clock : NULL;
}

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
    case CLOCK_TAI: /* as on a machine that has not been told of leap seconds */
        return &sim_realtime_clock;
    case CLOCK_PROCESS_CPUTIME_ID:
        return &sim_process_clock;
    case CLOCK_THREAD_CPUTIME_ID:
        return &sim_kernel.current->clock;
    case CLOCK_REALTIME_ALARM:
    case CLOCK_BOOTTIME_ALARM:
        sim_stop_call(SIM_UNMODELLED, "on clock %d", id);
    default:
        return id < 0 ? cpu_clock_of(id) : NULL;
    }
}

bool sim_clock_has_ended(const struct sim_clock *clock)
{
    return clock != &sim_monotonic_clock && clock != &sim_realtime_clock &&
           clock != &sim_process_clock &&
           SIM_OWNER(clock, struct sim_thread, clock)->state == SIM_ENDED;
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

struct timeval sim_timeval_of(uint64_t ns)
{
    return (struct timeval){(time_t)(ns / SIM_NS_PER_S), (long)(ns % SIM_NS_PER_S / SIM_NS_PER_US)};
}

int sim_deadline(clockid_t id, const struct timespec *time, uint64_t *deadline_ns)
{
    if ((id != CLOCK_MONOTONIC && id != CLOCK_REALTIME) || (time && !has_valid_fraction(time)))
        return EINVAL;
    *deadline_ns = time ? sim_timespec_ns(time) : SIM_NEVER;
    if (id == CLOCK_REALTIME)
        *deadline_ns = sim_shift_ns(*deadline_ns, sim_clock_read(&sim_realtime_clock), sim_now());
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, clock_gettime, (clockid_t id, struct timespec *time), (id, time))
{
    /* For reading alone, Linux lets the caller's tid stand for its process. */
    bool own = id < 0 && ~id >> TAG_BITS == sim_kernel.current->tid && (id & TAG_MASK) <= SCHEDULED;
    const struct sim_clock *clock = own ? &sim_process_clock : sim_clock_of(id);

    if (!clock)
        return sim_errno_result(EINVAL);
    *time = sim_timespec_of(sim_clock_read(clock));
    return 0;
}

/* libc's function crashes on a null pointer, since it does not enter the kernel. */
SIM_RAW_FORM(SIM_PLAIN, clock_gettime, (clockid_t id, struct timespec *time))
{
    return time ? simulated_clock_gettime(id, time) : sim_errno_result(EFAULT);
}

SIM_STAND_IN(SIM_PLAIN, int, timespec_get, (struct timespec * time, int base), (time, base))
{
    return base == TIME_UTC && simulated_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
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
    *id = cpu_clock_id(thread->tid, OF_A_THREAD | SCHEDULED);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, clock_getcpuclockid, (pid_t pid, clockid_t *id), (pid, id))
{
    if (!sim_clock_of(cpu_clock_id(pid, SCHEDULED)))
        return ESRCH;
    *id = cpu_clock_id(pid, SCHEDULED);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, gettimeofday, (struct timeval * time, void *zone), (time, zone))
{
    if (time)
        *time = sim_timeval_of(sim_clock_read(&sim_realtime_clock));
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
