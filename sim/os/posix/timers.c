/* setitimer, alarm and timer_create. */
#include "clocks.h"
#include "signalling.h"
#include "stand_in.h"
#include "timer.h"

#include <sys/time.h>
#include <unistd.h>

static struct itimerspec setting_of(const struct sim_timer *timer)
{
    if (sim_clock_has_ended(timer->clock))
        return (struct itimerspec){0};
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
    if (value_ns) {
        sim_pending_release(timer->target);
        timer->absolute = flags & TIMER_ABSTIME;
        sim_timer_arm(timer, sim_add_ns(from_ns, value_ns), interval_ns);
    } else {
        sim_timer_disarm(timer);
        if (timer->id == ITIMER_VIRTUAL || timer->id == ITIMER_PROF)
            timer->interval_ns = interval_ns; /* Linux keeps it, for these two alone. */
    }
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

    if (!timer || !value)
        return sim_errno_result(timer ? EFAULT : EINVAL);
    *value = to_itimerval(setting_of(timer));
    return 0;
}

/* What is left is rounded to the nearest second, but not to 0. */
SIM_STAND_IN(SIM_PLAIN, unsigned, alarm, (unsigned after_s), (after_s))
{
    struct itimerspec old = {0};

    set(find_itimer(ITIMER_REAL), 0, &(struct itimerspec){.it_value.tv_sec = after_s}, &old);
    return (unsigned)old.it_value.tv_sec +
           (old.it_value.tv_nsec >= (old.it_value.tv_sec ? SIM_NS_PER_S / 2 : 1));
}

SIM_STAND_IN(SIM_PLAIN, useconds_t, ualarm, (useconds_t after_us, useconds_t interval_us),
             (after_us, interval_us))
{
    struct itimerval old;

    if (simulated_setitimer(ITIMER_REAL, &(struct itimerval){{0, interval_us}, {0, after_us}},
                            &old))
        return (useconds_t)-1;
    return (useconds_t)(old.it_value.tv_sec * (SIM_NS_PER_S / SIM_NS_PER_US) +
                        old.it_value.tv_usec);
}

/* A timer_t is the kernel's number. As in libc, that of a SIGEV_THREAD timer has its top bit set.
 */
static struct sim_timer *find_timer(timer_t handle)
{
    int number = (int)(intptr_t)handle;

    return number >= 0 ? sim_timer_find((size_t)number + SIM_ITIMER_COUNT) : NULL;
}

static struct sim_timer *given_timer(timer_t handle)
{
    struct sim_timer *timer = find_timer(handle);

    if (!timer)
        sim_emit_text(SIM_UNKNOWN_TIMER, sim_kernel.current->call.name);
    return timer;
}

/* Says whether the event is valid, and finds the thread that it names, if any. */
static bool read_event(const struct sigevent *event, struct sim_thread **target)
{
    int how = event->sigev_notify;

    if (how == SIGEV_THREAD_ID) {
        *target = sim_thread_by_tid(event->_sigev_un._tid);
        return *target && (*target)->state != SIM_ENDED && sim_signal_is_valid(event->sigev_signo);
    }
    return how == SIGEV_NONE || ((how == SIGEV_SIGNAL || how == SIGEV_THREAD) &&
                                 sim_signal_is_valid(event->sigev_signo));
}

SIM_RAW_FORM(SIM_PLAIN, timer_create, (clockid_t id, const struct sigevent *event, int *number))
{
    struct sim_clock *clock = sim_clock_of(id);
    struct sim_thread *target = NULL;

    if (id == CLOCK_MONOTONIC_RAW || id == CLOCK_MONOTONIC_COARSE || id == CLOCK_REALTIME_COARSE)
        return sim_errno_result(ENOTSUP);
    if (!clock || (event && !read_event(event, &target)))
        return sim_errno_result(EINVAL);
    if (!number)
        return sim_errno_result(EFAULT);
    if (sim_resource_refused())
        return sim_errno_result(EAGAIN);

    int signal = !event ? SIGALRM : event->sigev_notify == SIGEV_NONE ? 0 : event->sigev_signo;
    struct sim_timer *timer = sim_timer_create(clock, signal, target);

    *number = sim_timer_number(timer);
    timer->value =
        event ? event->sigev_value : (union sigval){.sival_ptr = (void *)(intptr_t)*number};
    return 0;
}

/* libc's helper for SIGEV_THREAD: it starts a thread for each signal of a timer that still exists.
 * Both block every signal that the guest can. */
static void *start_notifiers(void *unused)
{
    sim_to_host();
    sim_kernel.current->call.name = "sigwaitinfo";
    for (siginfo_t info;;) {
        if (sim_accept_signal(sim_signal_bit(SIM_FIRST_REALTIME), &info, NULL, false))
            continue;

        const struct sim_timer *timer = find_timer((timer_t)(intptr_t)info.si_timerid);
        if (!timer || !timer->notify)
            continue;

        /* The union is passed as its pointer would be, and nobody reads the result. */
        struct sim_thread *notifier = sim_thread_create_guest(
            (void *(*)(void *))(void (*)(void))timer->notify, timer->value.sival_ptr);
        sim_pending_set_mask(notifier, ~SIM_LIBC_SIGNALS);
        sim_thread_detach(notifier);
    }
    return unused;
}

static struct sim_thread *timer_helper(void)
{
    struct sim_thread *thread = sim_living_after(NULL);

    while (thread && thread->run_guest != start_notifiers)
        thread = sim_living_after(thread);
    if (!thread) {
        thread = sim_thread_create_guest(start_notifiers, NULL);
        thread->of_libc = true;
        sim_thread_rename(thread, "timer-helper");
        sim_pending_set_mask(thread, UINT64_MAX);
    }
    return thread;
}

SIM_STAND_IN(SIM_PLAIN, int, timer_create, (clockid_t id, struct sigevent *event, timer_t *handle),
             (id, event, handle))
{
    struct sigevent for_kernel = event ? *event : (struct sigevent){.sigev_signo = SIGALRM};
    bool threaded = event && event->sigev_notify == SIGEV_THREAD;
    int number = 0;

    if (threaded) {
        for_kernel.sigev_notify = SIGEV_THREAD_ID;
        for_kernel.sigev_signo = SIM_FIRST_REALTIME;
        for_kernel._sigev_un._tid = timer_helper()->tid;
    }
    if (raw_timer_create(id, &for_kernel, &number))
        return -1;
    *handle = (timer_t)((threaded ? INTPTR_MIN : 0) | number);
    if (threaded)
        find_timer(*handle)->notify = event->sigev_notify_function;
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, timer_settime,
             (timer_t handle, int flags, const struct itimerspec *setting, struct itimerspec *old),
             (handle, flags, setting, old))
{
    return set(given_timer(handle), flags, setting, old);
}

SIM_STAND_IN(SIM_PLAIN, int, timer_gettime, (timer_t handle, struct itimerspec *setting),
             (handle, setting))
{
    const struct sim_timer *timer = given_timer(handle);

    if (!timer || !setting)
        return sim_errno_result(timer ? EFAULT : EINVAL);
    *setting = setting_of(timer);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, timer_getoverrun, (timer_t handle), (handle))
{
    const struct sim_timer *timer = given_timer(handle);

    return timer ? timer->overrun : sim_errno_result(EINVAL);
}

/* A signal that it has raised stays pending, as in older kernels. */
SIM_STAND_IN(SIM_PLAIN, int, timer_delete, (timer_t handle), (handle))
{
    struct sim_timer *timer = given_timer(handle);

    if (!timer)
        return sim_errno_result(EINVAL);
    sim_timer_delete(timer);
    return 0;
}
