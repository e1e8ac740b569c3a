#include "choice.h"

#include "signals.h"
#include "timer.h"

#include <assert.h>

enum {
    MOST_THREADS_OFFERED = 6,
    MOST_OTHER_OPTIONS = 5 /* to go on, delay, deliver, move the clock and expire a timer */
};

struct option_list {
    struct sim_option options[MOST_THREADS_OFFERED + MOST_OTHER_OPTIONS];
    size_t count;
    bool cut;
};

static void add(struct option_list *list, enum sim_move move, struct sim_thread *thread,
                bool preempts)
{
    list->options[list->count] =
        (struct sim_option){move, thread, thread->id, preempts && list->count > 0};
    list->count++;
}

static void add_others(struct option_list *list, bool preempts)
{
    struct sim_link *link = sim_kernel.ready;
    struct sim_alarm *alarm = sim_kernel.main_ended ? NULL : sim_kernel.next_alarm;

    for (int i = 0; link && i < MOST_THREADS_OFFERED;
         i++, link = sim_list_next(sim_kernel.ready, link))
        add(list, SIM_RUN, SIM_OWNER(link, struct sim_thread, in_ready), preempts);
    list->cut = link != NULL;
    if (alarm)
        add(list, SIM_CLOCK, alarm->thread, true);
}

static void begin_with_self(struct option_list *list)
{
    struct sim_thread *self = sim_kernel.current;

    list->count = 0;
    list->cut = false;
    add(list, SIM_RUN, self, false);
    if (sim_signals_due(self))
        add(list, SIM_DELAY, self, true);
    if (sim_signals_open(self) & self->delayed)
        add(list, SIM_DELIVER, self, true);
}

static inline __attribute__((always_inline)) struct sim_option ask(const struct option_list *list,
                                                                   const struct sim_place *place,
                                                                   const struct sim_load *load,
                                                                   bool spinning)
{
    struct sim_thread *self = sim_kernel.current;

    sim_choice_count(self, place->point, place->what);

    struct sim_choice choice = {.point = place->point,
                                .thread = self,
                                .thread_id = self->id,
                                .thread_point = self->points_passed,
                                .what = place->what,
                                .site = place->site,
                                .spinning = spinning,
                                .options = list->options,
                                .count = list->count,
                                .minor = load ? sim_kernel.loads : sim_kernel.accesses,
                                .load = load,
                                .cut = list->cut};

    sim_kernel.in_callback = true;
    size_t chosen = sim_kernel.config.choose(sim_kernel.config.chooser, &choice);
    sim_kernel.in_callback = false;
    assert(chosen < list->count);
    sim_kernel.deviated |= chosen > 0;
    return list->options[chosen];
}

struct sim_option sim_choose_running(const struct sim_place *place)
{
    struct option_list list;

    begin_with_self(&list);
    add_others(&list, true);
    if (sim_timer_driven_by(sim_kernel.current))
        add(&list, SIM_EXPIRE, sim_kernel.current, true);
    return ask(&list, place, NULL, false);
}

struct sim_option sim_choose_resuming(const struct sim_place *place)
{
    struct option_list list;

    begin_with_self(&list);
    return ask(&list, place, NULL, false);
}

struct sim_option sim_choose_next(const struct sim_place *place, const struct sim_wait *wait)
{
    struct sim_thread *self = sim_kernel.current;
    struct option_list list;

    list.count = 0;
    add_others(&list, false);
    if (wait && wait->may_wake_spuriously)
        add(&list, SIM_SPURIOUS, self, true);
    if (wait && wait->interrupted_by)
        add(&list, SIM_INTERRUPT, self, true);
    return ask(&list, place, NULL, self->state == SIM_RUNNING);
}

size_t sim_choose_store(const struct sim_load *load, size_t count, const void *site)
{
    struct option_list list;

    list.count = count;
    list.cut = false;
    static_assert(SIM_STORES_KEPT <= SIM_COUNT(list.options), "there is room");
    for (uint32_t age = 0; age < count; age++)
        list.options[age] = (struct sim_option){SIM_STALE, sim_kernel.current, age, age > 0};
    return ask(&list, &(struct sim_place){SIM_AT_LOAD, "atomic_load", site}, load, false).thread_id;
}
