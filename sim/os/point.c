#include "point.h"

#include "event.h"
#include "mode.h"
#include "scheduler.h"
#include "signals.h"
#include "timer.h"

enum {
    YIELD_POINTS = 1000,
    MOST_ROUNDS = 50
};

static void move_signals(struct sim_thread *self, enum sim_move move)
{
    if (move == SIM_DELAY)
        self->delayed |= sim_signals_due(self);
    else if (move == SIM_DELIVER)
        self->delayed = 0;
    if (sim_signals_due(self))
        sim_signals_take();
}

void sim_point_resume(const struct sim_place *place)
{
    struct sim_thread *self = sim_kernel.current;

    if (sim_signals_due(self))
        move_signals(self, sim_kernel.config.choose ? sim_choose_resuming(place).move : SIM_RUN);
}

static void make_move(struct sim_thread *self, const struct sim_place *place,
                      struct sim_option option)
{
    if (option.move == SIM_EXPIRE) {
        sim_timer_expire(sim_timer_driven_by(self));
        sim_point_resume(place);
        return;
    }
    if (option.move != SIM_CLOCK && option.thread == self) {
        move_signals(self, option.move);
        return;
    }

    struct sim_thread *next = option.move == SIM_CLOCK ? sim_advance_clock() : option.thread;
    if (next)
        sim_preempt(next);
    sim_point_resume(place);
}

static void go_on(struct sim_thread *self, const struct sim_place *place)
{
    struct sim_option option = {.move = SIM_RUN, .thread = self};

    if (sim_kernel.config.choose && !sim_choice_skip(self, place->point, place->what))
        option = sim_choose_running(place);
    make_move(self, place, option);
}

/* A spin takes time on a real machine, so the clock moves on unless another thread has work. */
static void end_round(struct sim_thread *self, const struct sim_place *place)
{
    const struct sim_thread *next = sim_first_ready();

    sim_pulse_beat();
    self->spin_points = 0;
    if (++self->spin_rounds >= MOST_ROUNDS)
        sim_stop(SIM_SPIN, 0, "'%s' spins at %s%s, and nothing that can happen ends it", self->name,
                 place->what, self->handler_depth ? " inside a signal handler" : "");
    if ((!next || next->spin_rounds) && sim_kernel.next_alarm && !sim_kernel.main_ended)
        sim_advance_clock();
}

static void end_turn(struct sim_thread *self, const struct sim_place *place)
{
    if (self->spin_points >= SIM_ROUND_POINTS)
        end_round(self, place);
    if (sim_kernel.config.choose)
        self->spin_limit = self->spin_points + SIM_TURN_POINTS;
    self->delayed = 0;
    if (sim_kernel.ready) {
        sim_give_way(place);
        sim_point_resume(place);
    } else {
        go_on(self, place);
    }
}

void sim_point_pass(const struct sim_place *place)
{
    struct sim_thread *self = sim_kernel.current;

    if (sim_kernel.in_callback)
        return;
    sim_kernel.accesses = 0;
    if (++self->spin_points >= self->spin_limit)
        end_turn(self, place);
    else
        go_on(self, place);
}

void sim_point_yield(const struct sim_place *place)
{
    if (sim_kernel.in_callback)
        return;
    sim_kernel.current->spin_points += YIELD_POINTS;
    end_turn(sim_kernel.current, place);
}

/* This is not inlined, so that an uneventful point needs no stack frame. */
__attribute__((noinline)) static void take_step(struct sim_thread *self, const char *what)
{
    bool was_guest = sim_host_enter();

    go_on(self, &(struct sim_place){SIM_AT_STEP, what, NULL});
    sim_host_leave(was_guest);
}

bool sim_step(const char *what)
{
    struct sim_thread *self = sim_kernel.current;

    sim_pulse_beat();
    sim_spin_reset(self);
    sim_kernel.stalled_firings = sim_kernel.stalled_waits = sim_kernel.accesses = 0;
    if (!sim_kernel.config.choose && !sim_signals_open(self))
        return true;
    if (!sim_kernel.in_callback && !sim_point_pass_quietly(self, SIM_AT_STEP, what))
        take_step(self, what);
    return false;
}

void sim_point_pass_as_host(enum sim_point point, const char *what, const void *site)
{
    sim_to_host();
    sim_point_pass(&(struct sim_place){point, what, site});
    sim_to_guest();
}

/* Unless the chooser deviates, the run goes on exactly as if this had been no point. */
void sim_point_at_access(const char *what, const void *site)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_place place = {SIM_AT_ACCESS, what, site};

    sim_to_host();

    struct sim_option option = sim_choose_running(&place);

    place.point = SIM_AT_CALL; /* What follows from a deviation does count. */
    if (option.preempts)
        make_move(self, &place, option);
    sim_to_guest();
}

void profsim_atomic_point(const char *operation)
{
    if (sim_mode == SIM_GUEST)
        sim_point_from_guest(SIM_AT_ATOMIC, operation, __builtin_return_address(0));
}

/* Weak, since libFuzzer brings its own. */
__attribute__((weak)) void __sanitizer_cov_trace_pc(void)
{
    if (sim_mode == SIM_GUEST && sim_kernel.config.block_points)
        sim_point_from_guest(SIM_AT_BLOCK, "a basic block", __builtin_return_address(0));
}
