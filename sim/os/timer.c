#include "timer.h"

#include "pending.h"
#include "thread.h"

#include <sys/time.h>

static struct sim_roster timers;

/* Sets the alarm for when the clock will reach the expiry, if it keeps its rate. */
static void aim(struct sim_timer *timer)
{
    uint64_t reading_ns = sim_clock_read(timer->clock), rate = timer->clock->rate;
    uint64_t at_ns = sim_kernel.now_ns;

    if (!timer->signal)
        return;
    if (timer->expiry_ns > reading_ns)
        at_ns = rate && timer->expiry_ns != SIM_NEVER
                    ? sim_add_ns(at_ns, (timer->expiry_ns - reading_ns - 1) / rate + 1)
                    : SIM_NEVER;
    /* The complement keeps a timer's jitter apart from that of the thread with its id. */
    sim_alarm_set(&timer->alarm, sim_alarm_delayed(at_ns, ~timer->id, timer->expiry_ns), SIM_EARLY);
}

static void fire(struct sim_alarm *alarm)
{
    struct sim_timer *timer = SIM_OWNER(alarm, struct sim_timer, alarm);
    struct sim_origin origin = {.sender = alarm->thread,
                                .timer = timer,
                                .count = 1,
                                .code = timer->id < SIM_ITIMER_COUNT ? SI_KERNEL : SI_TIMER,
                                .value = timer->value};

    if (timer->interval_ns && !(timer->target && timer->target->state == SIM_ENDED)) {
        origin.count += (sim_clock_read(timer->clock) - timer->expiry_ns) / timer->interval_ns;
        timer->expiry_ns = sim_add_ns(timer->expiry_ns, origin.count * timer->interval_ns);
        timer->awaits_taking = timer->id == ITIMER_REAL;
        aim(timer);
    } else {
        sim_timer_disarm(timer);
    }
    sim_raise(timer->target, timer->signal, &origin, sim_kernel.config.latency_ns);
}

bool sim_timer_counts_cpu(const struct sim_timer *timer)
{
    return timer->clock != &sim_monotonic_clock && timer->clock != &sim_realtime_clock;
}

static void for_its_threads(const struct sim_timer *timer, void (*act)(void *thread))
{
    bool shared = !sim_timer_counts_cpu(timer) || timer->clock == &sim_process_clock;

    act(timer->alarm.thread);
    act(timer->target);
    act(shared ? NULL : SIM_OWNER(timer->clock, struct sim_thread, clock));
}

static struct sim_timer *add(struct sim_clock *clock, int signal, struct sim_thread *target)
{
    struct sim_timer *timer = sim_roster_add(&timers, sizeof *timer);

    *timer = (struct sim_timer){.member = timer->member,
                                .id = timer->member.id,
                                .exists = true,
                                .clock = clock,
                                .alarm = {.fire = fire, .thread = sim_kernel.current},
                                .signal = signal,
                                .target = target};
    for_its_threads(timer, sim_hold);
    return timer;
}

static void add_itimers(void)
{
    if (timers.used)
        return;
    add(&sim_monotonic_clock, SIGALRM, NULL);
    add(&sim_process_clock, SIGVTALRM, NULL);
    add(&sim_process_clock, SIGPROF, NULL);
}

struct sim_timer *sim_timer_create(struct sim_clock *clock, int signal, struct sim_thread *target)
{
    add_itimers();
    return add(clock, signal, target);
}

struct sim_timer *sim_timer_find(size_t id)
{
    add_itimers();

    struct sim_timer *timer = sim_roster_find(&timers, id);
    return timer && timer->exists ? timer : NULL;
}

void sim_timer_delete(struct sim_timer *timer)
{
    sim_timer_disarm(timer);
    timer->exists = false;
    for_its_threads(timer, sim_let_go);
    sim_let_go(timer);
}

void sim_timer_arm(struct sim_timer *timer, uint64_t expiry_ns, uint64_t interval_ns)
{
    sim_timer_disarm(timer);
    timer->armed = true;
    timer->expiry_ns = expiry_ns;
    timer->interval_ns = interval_ns;
    timer->overrun = 0;
    sim_list_append(&timer->clock->timers, &timer->in_clock);
    aim(timer);
}

static void halt(struct sim_timer *timer)
{
    if (!timer->armed)
        return;
    timer->armed = false;
    sim_list_remove(&timer->clock->timers, &timer->in_clock);
    sim_alarm_cancel(&timer->alarm);
}

void sim_timer_disarm(struct sim_timer *timer)
{
    halt(timer);
    timer->interval_ns = 0;
    timer->awaits_taking = false;
}

/* Returns ITIMER_REAL if it awaits the taking of a signal, or else NULL. */
static struct sim_timer *awaiting_itimer(void)
{
    struct sim_timer *timer = sim_roster_find(&timers, ITIMER_REAL);

    return timer && timer->awaits_taking ? timer : NULL;
}

void sim_itimer_signal_taken(void)
{
    struct sim_timer *timer = awaiting_itimer();

    if (!timer)
        return;
    timer->awaits_taking = false;
    if (!timer->armed) {
        uint64_t past_ns = sim_now() + timer->interval_ns - timer->expiry_ns;

        sim_timer_arm(timer,
                      sim_add_ns(sim_now(), timer->interval_ns - past_ns % timer->interval_ns),
                      timer->interval_ns);
    }
}

void sim_itimer_signal_discarded(void)
{
    if (awaiting_itimer())
        halt(awaiting_itimer());
}

uint64_t sim_timer_remaining_ns(const struct sim_timer *timer)
{
    uint64_t reading_ns = sim_clock_read(timer->clock);

    if (!timer->armed || timer->awaits_taking)
        return 0;
    if (timer->expiry_ns > reading_ns)
        return timer->expiry_ns - reading_ns;
    if (timer->signal)
        return 1; /* it is late, and 0 would say that it has fired */
    return timer->interval_ns
               ? timer->interval_ns - (reading_ns - timer->expiry_ns) % timer->interval_ns
               : 0;
}

struct sim_timer *sim_timer_driven_by(const struct sim_thread *thread)
{
    struct sim_link *link = thread->clock.timers ? thread->clock.timers : sim_process_clock.timers;
    struct sim_timer *timer = link ? SIM_OWNER(link, struct sim_timer, in_clock) : NULL;

    return timer && timer->signal ? timer : NULL;
}

void sim_timer_expire(struct sim_timer *timer)
{
    sim_alarm_cancel(&timer->alarm);
    timer->expiry_ns = sim_clock_read(timer->clock);
    fire(&timer->alarm);
}

void sim_timers_follow(struct sim_clock *clock)
{
    for (struct sim_link *link = clock->timers; link; link = sim_list_next(clock->timers, link)) {
        struct sim_timer *timer = SIM_OWNER(link, struct sim_timer, in_clock);

        /* One that has expired and is only late keeps its alarm. */
        if (timer->expiry_ns > sim_clock_read(clock))
            aim(timer);
    }
}

void sim_timers_follow_step(struct sim_clock *clock, uint64_t from_ns)
{
    for (struct sim_link *link = clock->timers; link; link = sim_list_next(clock->timers, link)) {
        struct sim_timer *timer = SIM_OWNER(link, struct sim_timer, in_clock);

        if (timer->absolute)
            aim(timer);
        else
            timer->expiry_ns = sim_shift_ns(timer->expiry_ns, from_ns, sim_clock_read(clock));
    }
}

void sim_timers_keep_itimers(void)
{
    for (size_t i = SIM_ITIMER_COUNT; i < timers.used; i++) {
        struct sim_timer *timer = (struct sim_timer *)timers.members.items[i];

        if (timer->queued)
            sim_pending_discard(timer->queued);
        if (timer->exists)
            sim_timer_delete(timer);
    }
}

void sim_timers_finish(struct sim_os_result *result)
{
    for (size_t i = 0; i < timers.used; i++) {
        const struct sim_timer *timer = (struct sim_timer *)timers.members.items[i];

        result->timers_left +=
            timer->id < SIM_ITIMER_COUNT ? timer->armed || timer->awaits_taking : timer->exists;
    }
    sim_roster_reset(&timers);
}
