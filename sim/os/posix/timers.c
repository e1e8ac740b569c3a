/* setitimer and timer_create. */
#include "clocks.h"
#include "signalling.h"
#include "stand_in.h"
#include "timer.h"

#include <sys/time.h>

static struct itimerspec setting_of(const struct sim_timer *timer)
{
    return (struct itimerspec){sim_timespec_of(timer->interval_ns),
                               sim_timespec_of(sim_timer_remaining_ns(timer))};
}

static int set(struct sim_timer *timer, int flags, const struct itimerspec *setting,
               struct itimerspec *old)
{
    if (!timer || !setting || !sim_timespec_is_valid(&setting->it_value) ||
        !sim_timespec_is_valid(&setting->it_interval))
        return sim_errno_result(EINVAL);
    if (sim_clock_has_ended(timer->clock))
        return sim_errno_result(ESRCH);

    uint64_t value_ns = sim_timespec_ns(&setting->it_value);
    uint64_t interval_ns = sim_timespec_ns(&setting->it_interval);
    uint64_t from_ns = flags & TIMER_ABSTIME ? 0 : sim_clock_read(timer->clock);

    if (old)
        *old = setting_of(timer);
    if (value_ns)
        sim_timer_arm(timer, sim_add_ns(from_ns, value_ns), interval_ns);
    else
        sim_timer_disarm(timer);
    return 0;
}

static struct sim_timer *find_itimer(int which)
{
    return which >= 0 && which < SIM_ITIMER_COUNT ? sim_timer_find((size_t)which) : NULL;
}

static struct timespec to_timespec(struct timeval time)
{
    bool in_range = time.tv_usec >= 0 && time.tv_usec < SIM_NS_PER_S / SIM_NS_PER_US;

    return (struct timespec){time.tv_sec, in_range ? time.tv_usec * SIM_NS_PER_US : -1};
}

/* Less than a microsecond is not rounded to 0, which would say that the timer is off. */
static struct timeval to_timeval(struct timespec time)
{
    bool tiny = !time.tv_sec && time.tv_nsec && time.tv_nsec < SIM_NS_PER_US;

    return (struct timeval){time.tv_sec, tiny ? 1 : time.tv_nsec / SIM_NS_PER_US};
}

static struct itimerval to_itimerval(struct itimerspec setting)
{
    return (struct itimerval){to_timeval(setting.it_interval), to_timeval(setting.it_value)};
}

SIM_STAND_IN(SIM_PLAIN, int, setitimer,
             (int which, const struct itimerval *value, struct itimerval *old), (which, value, old))
{
    struct itimerspec setting = {0}, before = {0};

    if (value)
        setting =
            (struct itimerspec){to_timespec(value->it_interval), to_timespec(value->it_value)};
    if (set(find_itimer(which), 0, &setting, &before))
        return -1;
    if (old)
        *old = to_itimerval(before);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, getitimer, (int which, struct itimerval *value), (which, value))
{
    const struct sim_timer *timer = find_itimer(which);

    if (!timer)
        return sim_errno_result(EINVAL);
    *value = to_itimerval(setting_of(timer));
    return 0;
}

static struct sim_timer *find_timer(timer_t handle)
{
    return (uintptr_t)handle >= SIM_ITIMER_COUNT ? sim_timer_find((uintptr_t)handle) : NULL;
}

/* Says whether the event is valid, and finds the thread that it names, if any. */
static bool read_event(const struct sigevent *event, struct sim_thread **target)
{
    if (event->sigev_notify == SIGEV_THREAD)
        sim_stop_call(SIM_UNMODELLED, "with SIGEV_THREAD");
    if (event->sigev_notify == SIGEV_THREAD_ID) {
        *target = sim_thread_by_tid(event->_sigev_un._tid);
        return *target && (*target)->state != SIM_ENDED && sim_signal_is_valid(event->sigev_signo);
    }
    return event->sigev_notify == SIGEV_NONE ||
           (event->sigev_notify == SIGEV_SIGNAL && sim_signal_is_valid(event->sigev_signo));
}

SIM_STAND_IN(SIM_PLAIN, int, timer_create, (clockid_t id, struct sigevent *event, timer_t *handle),
             (id, event, handle))
{
    struct sim_clock *clock = sim_clock_of(id);
    struct sim_thread *target = NULL;

    if (id == CLOCK_MONOTONIC_RAW || id == CLOCK_MONOTONIC_COARSE || id == CLOCK_REALTIME_COARSE)
        return sim_errno_result(ENOTSUP);
    if (!clock || (event && !read_event(event, &target)))
        return sim_errno_result(EINVAL);
    if (sim_resource_refused())
        return sim_errno_result(EAGAIN);

    int signal = !event ? SIGALRM : event->sigev_notify == SIGEV_NONE ? 0 : event->sigev_signo;
    struct sim_timer *timer = sim_timer_create(clock, signal, target);
    timer->value = event ? event->sigev_value : (union sigval){.sival_ptr = (void *)timer->id};
    *handle = (timer_t)timer->id;
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, timer_settime,
             (timer_t handle, int flags, const struct itimerspec *setting, struct itimerspec *old),
             (handle, flags, setting, old))
{
    return set(find_timer(handle), flags, setting, old);
}

SIM_STAND_IN(SIM_PLAIN, int, timer_gettime, (timer_t handle, struct itimerspec *setting),
             (handle, setting))
{
    const struct sim_timer *timer = find_timer(handle);

    if (!timer)
        return sim_errno_result(EINVAL);
    *setting = setting_of(timer);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, timer_getoverrun, (timer_t handle), (handle))
{
    const struct sim_timer *timer = find_timer(handle);

    return timer ? timer->overrun : sim_errno_result(EINVAL);
}

/* A signal that it has raised stays pending. */
SIM_STAND_IN(SIM_PLAIN, int, timer_delete, (timer_t handle), (handle))
{
    struct sim_timer *timer = find_timer(handle);

    if (!timer)
        return sim_errno_result(EINVAL);
    sim_timer_delete(timer);
    return 0;
}
