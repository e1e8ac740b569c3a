#include "scheduler.h"

#include "event.h"
#include "fiber.h"
#include "point.h"

enum {
    MOST_STALLED_FIRINGS = 100000,
    MOST_STALLED_WAITS = 1000000
};

static struct sim_fiber *make_current(struct sim_thread *thread)
{
    sim_list_remove(&sim_kernel.ready, &thread->in_ready);
    thread->state = SIM_RUNNING;
    sim_kernel.current = thread;
    return thread->fiber;
}

static void switch_to(struct sim_thread *next)
{
    bool same = next == sim_kernel.current;
    struct sim_fiber *fiber = make_current(next);

    if (!same)
        sim_fiber_switch(fiber);
}

struct sim_thread *sim_advance_clock(void)
{
    struct sim_link *last = sim_kernel.ready ? sim_kernel.ready->previous : NULL;

    sim_alarm_fire_next();

    struct sim_link *woken = last ? sim_list_next(sim_kernel.ready, last) : sim_kernel.ready;
    return woken ? SIM_OWNER(woken, struct sim_thread, in_ready) : NULL;
}

/* With nobody ready, ends the run unless an alarm may yet get it somewhere. */
static inline void end_if_stuck(void)
{
    if (sim_kernel.main_ended)
        sim_run_leave();
    if (!sim_kernel.next_alarm)
        sim_stop_stuck(SIM_DEADLOCK, "no thread can go on");
    if (!sim_kernel.passing_time && ++sim_kernel.stalled_firings > MOST_STALLED_FIRINGS)
        sim_stop_stuck(SIM_DEADLOCK, "timers keep firing, but the program gets nowhere");
}

static struct sim_thread *pick_by_chooser(const struct sim_place *place, struct sim_wait *wait)
{
    for (;;) {
        struct sim_option option = {.move = sim_kernel.ready ? SIM_RUN : SIM_CLOCK,
                                    .thread = sim_first_ready()};

        if (!sim_kernel.ready)
            end_if_stuck();
        if (!sim_choice_skip(sim_kernel.current, place->point, place->what))
            option = sim_choose_next(place, wait);
        if (option.move == SIM_SPURIOUS || option.move == SIM_INTERRUPT)
            sim_wake(wait, option.move == SIM_SPURIOUS ? SIM_WOKEN : SIM_INTERRUPTED);
        if (option.move != SIM_CLOCK)
            return option.thread;

        struct sim_thread *woken = sim_advance_clock();
        if (sim_kernel.ready)
            return woken ? woken : sim_first_ready();
    }
}

static inline struct sim_thread *pick_next(const struct sim_place *place, struct sim_wait *wait)
{
    if (sim_kernel.config.choose)
        return pick_by_chooser(place, wait);
    while (!sim_kernel.ready) {
        end_if_stuck();
        sim_alarm_fire_next();
    }
    return sim_first_ready();
}

void sim_scheduler_start(struct sim_thread *first)
{
    switch_to(first);
}

void sim_block(const struct sim_place *place, struct sim_wait *wait)
{
    struct sim_thread *self = sim_kernel.current;

    if (++sim_kernel.stalled_waits > MOST_STALLED_WAITS)
        sim_stop_stuck(SIM_SPIN, "threads keep waking each other, and no time passes");
    sim_pulse_beat();
    sim_spin_reset(self);
    self->state = SIM_WAITING;
    switch_to(pick_next(place, wait));
}

void sim_give_way(const struct sim_place *place)
{
    struct sim_thread *self = sim_kernel.current, *next = pick_next(place, NULL);

    self->state = SIM_READY;
    sim_list_append(&sim_kernel.ready, &self->in_ready);
    switch_to(next);
}

void sim_preempt(struct sim_thread *ready)
{
    struct sim_thread *self = sim_kernel.current;

    self->state = SIM_READY;
    sim_list_prepend(&sim_kernel.ready, &self->in_ready);
    switch_to(ready);
}

void sim_scheduler_exit(void)
{
    struct sim_thread *next = pick_next(&(struct sim_place){SIM_AT_WAIT, "exit", NULL}, NULL);

    sim_kernel.current->fiber = NULL;
    sim_fiber_exit(make_current(next));
    abort();
}
