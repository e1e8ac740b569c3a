#include "clock.h"

#include "event.h"
#include "signals.h"
#include "thread.h"
#include "timer.h"
#include "wait.h"

enum {
    MOST_RESTARTS = 100
};

struct sim_clock sim_monotonic_clock = {.rate = 1};
struct sim_clock sim_realtime_clock = {.reading_ns = SIM_EPOCH_NS, .rate = 1};
struct sim_clock sim_process_clock;

static SIM_ARRAY(struct sim_thread *) busy;

static void set_rate(struct sim_clock *clock, uint64_t rate)
{
    clock->reading_ns = sim_clock_read(clock);
    clock->read_at_ns = sim_kernel.now_ns;
    clock->rate = rate;
    if (clock->timers)
        sim_timers_follow(clock);
}

static void become_busy(struct sim_thread *thread)
{
    thread->busy_index = busy.count;
    *SIM_PUSH(busy) = thread;
    set_rate(&thread->clock, 1);
    set_rate(&sim_process_clock, busy.count);
}

static void become_idle(struct sim_thread *thread)
{
    struct sim_thread *last = busy.items[--busy.count];

    busy.items[last->busy_index = thread->busy_index] = last;
    set_rate(&thread->clock, 0);
    set_rate(&sim_process_clock, busy.count);
}

static void end_sleep(struct sim_alarm *alarm)
{
    sim_kernel.passing_time--;
    sim_wake(SIM_OWNER(alarm, struct sim_wait, timeout), SIM_TIMED_OUT);
}

/* The clocks stop here and not when the thread next runs, which a chooser may put off. */
static void end_spend(struct sim_alarm *alarm)
{
    become_idle(alarm->thread);
    end_sleep(alarm);
}

/* Says whether all of it passed. */
static bool pass_time(const char *name, uint64_t ns, bool busily, bool ends_at_signal)
{
    bool was_guest = sim_host_enter();
    struct sim_thread *self = sim_kernel.current;
    struct sim_wait wait = {.call.name = name,
                            .ends_at_signal = ends_at_signal,
                            .timeout = {.fire = end_sleep, .thread = self}};
    uint64_t end_ns = sim_add_ns(sim_kernel.now_ns, ns);

    /* A thread that spends inside a handler may be busy already. */
    if (busily && !self->clock.rate) {
        wait.timeout.fire = end_spend;
        become_busy(self);
    }
    sim_kernel.passing_time++;
    sim_kernel.stalled_firings = 0;
    sim_alarm_set(&wait.timeout, end_ns == SIM_NEVER ? SIM_NEVER - 1 : end_ns, SIM_LATE);
    if (sim_wait(&wait) == SIM_WOKEN) {
        sim_kernel.passing_time--;
        if (wait.timeout.fire == end_spend)
            become_idle(self);
    }

    bool passed = sim_kernel.now_ns >= end_ns;

    if (ends_at_signal)
        sim_signals_take();
    sim_host_leave(was_guest);
    return passed;
}

void sim_spend(uint64_t ns)
{
    pass_time("sim_spend", ns, true, false);
}

void sim_sleep(uint64_t ns)
{
    pass_time("sim_sleep", ns, false, false);
}

void sim_call_restarting(uint64_t ns, bool on_cpu)
{
    for (int restarts = 0; !pass_time(on_cpu ? "sim_spend" : "sim_sleep", ns, on_cpu, true);)
        if (++restarts == MOST_RESTARTS)
            sim_stop(SIM_LIVELOCK, 0,
                     "'%s' never gets through a call that takes %s: signals have restarted it %d "
                     "times in a row",
                     sim_kernel.current->name, sim_duration(ns).text, restarts);
}

void sim_realtime_step(uint64_t ns, bool forward)
{
    uint64_t from_ns = sim_clock_read(&sim_realtime_clock);
    uint64_t to_ns = forward ? SIM_MIN(sim_add_ns(from_ns, ns), (uint64_t)INT64_MAX)
                             : from_ns - SIM_MIN(ns, from_ns);

    sim_realtime_clock.reading_ns = to_ns;
    sim_realtime_clock.read_at_ns = sim_kernel.now_ns;
    sim_alarms_follow_step(from_ns, to_ns);
    sim_timers_follow_step(&sim_realtime_clock, from_ns);
}

uint64_t sim_thread_cpu_ns(const struct sim_thread *thread)
{
    return sim_clock_read(&thread->clock);
}

struct sim_thread *sim_busy_thread(size_t index)
{
    return busy.items[index];
}

void sim_clocks_reset(void)
{
    busy.count = 0;
    sim_monotonic_clock.timers = NULL;
    sim_realtime_clock = (struct sim_clock){.reading_ns = SIM_EPOCH_NS, .rate = 1};
    sim_process_clock = (struct sim_clock){0};
}
