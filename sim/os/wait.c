#include "wait.h"

#include "event.h"
#include "point.h"
#include "scheduler.h"
#include "signals.h"

void sim_wake(struct sim_wait *wait, enum sim_outcome outcome)
{
    wait->outcome = outcome;
    if (wait->queue)
        sim_list_remove(wait->queue, &wait->in_queue);
    sim_alarm_cancel(&wait->timeout);
    sim_make_ready(wait->timeout.thread);
}

struct sim_wait *sim_wake_one(struct sim_link **queue)
{
    struct sim_wait *wait = *queue ? SIM_OWNER(*queue, struct sim_wait, in_queue) : NULL;

    if (wait)
        sim_wake(wait, SIM_WOKEN);
    return wait;
}

void sim_wake_contender(struct sim_link **queue)
{
    for (const struct sim_wait *wait; (wait = sim_wake_one(queue)) && wait->in_handler;)
        continue;
}

void sim_wake_all(struct sim_link **queue)
{
    while (*queue)
        sim_wake_one(queue);
}

static unsigned take_signals(struct sim_wait *wait)
{
    wait->in_handler = true;

    unsigned ran = sim_signals_take();

    wait->in_handler = false;
    return ran;
}

enum sim_outcome sim_wait(struct sim_wait *wait)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_wait *outer = self->wait;
    struct sim_place place = {SIM_AT_WAIT, wait->call.name, wait->call.site};

    if (sim_kernel.in_callback)
        sim_stop(SIM_MISUSE, 0, "'%s' would wait in %s inside a callback of the simulator's",
                 self->name, wait->call.name);
    wait->timeout.thread = self;
    if (wait->queue)
        sim_list_append(wait->queue, &wait->in_queue);
    self->wait = wait;
    while (!wait->outcome) {
        self->delayed = 0;
        if (!sim_signals_due(self))
            sim_block(&place, wait);
        else if (wait->ends_at_signal)
            sim_wake(wait, SIM_WOKEN);
        else if (take_signals(wait) & wait->interrupted_by && !wait->outcome)
            sim_wake(wait, SIM_INTERRUPTED);
    }
    self->wait = outer;
    if (sim_signals_due(self) && !wait->ends_at_signal)
        sim_point_resume(&place);
    return wait->outcome;
}

static void time_out(struct sim_alarm *alarm)
{
    sim_wake(SIM_OWNER(alarm, struct sim_wait, timeout), SIM_TIMED_OUT);
}

enum sim_outcome sim_wait_until(struct sim_wait *wait, uint64_t deadline_ns)
{
    uint64_t end_ns = sim_alarm_delayed(deadline_ns, sim_kernel.current->id, deadline_ns);

    if (end_ns <= sim_kernel.now_ns)
        return SIM_TIMED_OUT;
    wait->timeout.fire = time_out;
    sim_alarm_set(&wait->timeout, end_ns, SIM_EARLY);
    return sim_wait(wait);
}
