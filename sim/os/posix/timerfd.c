/* As in Linux, a timerfd that has expired stands still until it is read. */
#include "clocks.h"
#include "descriptors.h"

#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Keeps the jitter apart from that of threads and other timers. A descriptor's number would not do,
 * since it differs between a hunt and its replay. */
#define JITTER_OWNER (UINT64_C(1) << 32)

static void fire(struct sim_alarm *alarm)
{
    eventfd_write(SIM_OWNER(alarm, struct sim_file_timer, alarm)->feed, 1);
    sim_files_changed();
}

void sim_timerfd_stop(struct sim_file_timer *timer)
{
    sim_alarm_cancel(&timer->alarm);
    sim_let_go(timer->alarm.thread);
    timer->alarm.thread = NULL;
    timer->expiry_ns = SIM_NEVER;
}

static void aim(struct sim_file_timer *timer, uint64_t expiry_ns)
{
    sim_timerfd_stop(timer);
    timer->expiry_ns = expiry_ns;
    sim_hold(timer->alarm.thread = sim_kernel.current);
    sim_alarm_set(&timer->alarm, sim_alarm_delayed(expiry_ns, JITTER_OWNER, expiry_ns), SIM_EARLY);
}

struct sim_file *sim_timerfd_new(int fd, clockid_t clock, uint64_t interval_ns)
{
    int feed = sim_descriptor_duplicate_aside(fd);
    struct sim_file *file = sim_file_new(SIM_TIMERFD);

    file->timer = (struct sim_file_timer){
        .alarm.fire = fire, .feed = feed, .clock = clock, .interval_ns = interval_ns};
    aim(&file->timer, interval_ns ? interval_ns : SIM_NEVER);
    return file;
}

static uint64_t next_expiry_ns(const struct sim_file_timer *timer)
{
    if (timer->expiry_ns > sim_now())
        return timer->expiry_ns;
    if (!timer->interval_ns)
        return SIM_NEVER;
    return sim_add_ns(sim_now() - (sim_now() - timer->expiry_ns) % timer->interval_ns,
                      timer->interval_ns);
}

uint64_t sim_timerfd_collect(struct sim_file_timer *timer)
{
    uint64_t missed = timer->interval_ns ? (sim_now() - timer->expiry_ns) / timer->interval_ns : 0;

    aim(timer, next_expiry_ns(timer));
    return 1 + missed;
}

SIM_STAND_IN(SIM_PLAIN, int, timerfd_create, (clockid_t clock, int flags), (clock, flags))
{
    if (clock == CLOCK_REALTIME_ALARM || clock == CLOCK_BOOTTIME_ALARM)
        sim_stop_call(SIM_UNMODELLED, "on clock %d", clock);
    if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME) ||
        flags & ~(TFD_NONBLOCK | TFD_CLOEXEC))
        return sim_errno_result(EINVAL);
    if (sim_resource_refused())
        return sim_errno_result(EMFILE);

    int fd = eventfd(0, flags); /* whose flags have the same values */
    return sim_descriptor_add(fd, fd < 0 ? NULL : sim_timerfd_new(fd, clock, 0));
}

static struct sim_file *find_timer(int fd)
{
    struct sim_file *file = sim_file_of(fd);

    if (file && file->kind == SIM_TIMERFD)
        return file;
    sim_errno_result(file ? EINVAL : EBADF);
    return NULL;
}

static struct itimerspec setting_of(const struct sim_file_timer *timer)
{
    uint64_t next_ns = next_expiry_ns(timer);

    return (struct itimerspec){sim_timespec_of(timer->interval_ns),
                               sim_timespec_of(next_ns == SIM_NEVER ? 0 : next_ns - sim_now())};
}

SIM_STAND_IN(SIM_PLAIN, int, timerfd_gettime, (int fd, struct itimerspec *setting), (fd, setting))
{
    const struct sim_file *file = find_timer(fd);

    if (!file)
        return -1;
    if (!setting)
        return sim_errno_result(EFAULT);
    *setting = setting_of(&file->timer);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, timerfd_settime,
             (int fd, int flags, const struct itimerspec *setting, struct itimerspec *old),
             (fd, flags, setting, old))
{
    if (!setting)
        return sim_errno_result(EFAULT);
    if (flags & ~(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET) ||
        !sim_timespec_is_valid(&setting->it_value) || !sim_timespec_is_valid(&setting->it_interval))
        return sim_errno_result(EINVAL);

    struct sim_file *file = find_timer(fd);
    if (!file)
        return -1;

    struct sim_file_timer *timer = &file->timer;
    struct itimerspec before = setting_of(timer);
    uint64_t value_ns = sim_timespec_ns(&setting->it_value);
    uint64_t expiry_ns = value_ns ? sim_add_ns(sim_now(), value_ns) : SIM_NEVER;

    if (value_ns && flags & TFD_TIMER_ABSTIME)
        sim_deadline(timer->clock == CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                     &setting->it_value, &expiry_ns);
    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0)
        eventfd_read(fd, &(eventfd_t){0});
    SIM_RELEASE(file);
    sim_files_changed();
    timer->interval_ns = sim_timespec_ns(&setting->it_interval);
    aim(timer, expiry_ns);
    if (old)
        *old = before;
    return 0;
}
