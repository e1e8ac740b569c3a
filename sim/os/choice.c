#include "choice.h"

#include "signals.h"
#include "timer.h"

#include <assert.h>

enum {
    MOST_THREADS_OFFERED = 6,
    MOST_OTHER_OPTIONS = 4
};

struct menu {
    struct sim_option options[MOST_THREADS_OFFERED + MOST_OTHER_OPTIONS];
    size_t count;
    bool cut;
};

static void add(struct menu *menu, enum sim_move move, struct sim_thread *thread, bool preempts)
{
    menu->options[menu->count] =
        (struct sim_option){move, thread, thread->id, preempts && menu->count > 0};
    menu->count++;
}

static void add_others(struct menu *menu, bool preempts)
{
    struct sim_link *link = sim_kernel.ready;
    struct sim_alarm *alarm = sim_kernel.main_ended ? NULL : sim_alarm_next();

    for (int i = 0; link && i < MOST_THREADS_OFFERED;
         i++, link = sim_list_next(sim_kernel.ready, link))
        add(menu, SIM_RUN, SIM_OWNER(link, struct sim_thread, in_ready), preempts);
    menu->cut = link != NULL;
    if (alarm)
        add(menu, SIM_CLOCK, alarm->thread, true);
}

static void begin_with_self(struct menu *menu)
{
    struct sim_thread *self = sim_kernel.current;

    menu->count = 0;
    menu->cut = false;
    add(menu, SIM_RUN, self, false);
    if (sim_signals_due(self))
        add(menu, SIM_DELAY, self, true);
    if (sim_signals_open(self) & self->delayed)
        add(menu, SIM_DELIVER, self, true);
}

static struct sim_option ask(const struct menu *menu, const struct sim_place *place, bool spinning)
{
    struct sim_thread *self = sim_kernel.current;

    sim_choice_count(self, place->point, place->what);

    struct sim_choice choice = {.point = place->point,
                                .thread = self,
                                .thread_id = self->id,
                                .thread_step = self->points_passed,
                                .what = place->what,
                                .site = place->site,
                                .spinning = spinning,
                                .options = menu->options,
                                .count = menu->count,
                                .cut = menu->cut};
    sim_kernel.in_callback = true;
    size_t chosen = sim_kernel.config.choose(sim_kernel.config.chooser, &choice);
    sim_kernel.in_callback = false;
    assert(chosen < menu->count);
    return menu->options[chosen];
}

struct sim_option sim_choose_running(const struct sim_place *place)
{
    struct menu menu;

    begin_with_self(&menu);
    add_others(&menu, true);
    if (sim_timer_driven_by(sim_kernel.current))
        add(&menu, SIM_EXPIRE, sim_kernel.current, true);
    return ask(&menu, place, false);
}

struct sim_option sim_choose_resuming(const struct sim_place *place)
{
    struct menu menu;

    begin_with_self(&menu);
    return ask(&menu, place, false);
}

struct sim_option sim_choose_next(const struct sim_place *place, const struct sim_wait *wait)
{
    struct sim_thread *self = sim_kernel.current;
    struct menu menu;

    menu.count = 0;
    add_others(&menu, false);
    if (wait && wait->may_wake_spuriously)
        add(&menu, SIM_SPURIOUS, self, true);
    if (wait && wait->interrupted_by)
        add(&menu, SIM_INTERRUPT, self, true);
    return ask(&menu, place, self->state == SIM_RUNNING);
}
