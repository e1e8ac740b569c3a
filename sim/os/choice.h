/* The options that a chooser is given at each kind of point. */
#ifndef SIM_OS_CHOICE_H
#define SIM_OS_CHOICE_H

#include "signals.h"
#include "wait.h"

struct sim_place {
    enum sim_point point;
    const char *what;
    const void *site;
};

/* The current thread can go on. */
struct sim_option sim_choose_running(const struct sim_place *place);
/* It has the CPU back, and a signal has come meanwhile. */
struct sim_option sim_choose_resuming(const struct sim_place *place);
/* It waits (then `wait` is given), spins or has ended. A thread must be ready, or an alarm set. */
struct sim_option sim_choose_next(const struct sim_place *place, const struct sim_wait *wait);

/* Returns the index of the store that a load is to see. */
size_t sim_choose_store(const struct sim_load *load, size_t count, const void *site);

static inline void sim_choice_count(struct sim_thread *self, enum sim_point point, const char *what)
{
    struct sim_tally *tally = sim_kernel.config.tally;

    if (point < SIM_AT_ACCESS) {
        self->points_passed++;
        sim_kernel.accesses = sim_kernel.loads = 0;
    }
    if (!tally)
        return;
    tally->points[point]++;
    if (tally->quiet > 0)
        tally->quiet -= tally->quiet_kinds >> point & 1;
    if (point >= SIM_AT_ACCESS)
        return;
    tally->point_count++;
    sim_tally_mix(tally, (uint64_t)self->id << 16 | (uint64_t)point << 8 | (unsigned char)*what);
}

static inline bool sim_choice_is_lone(const struct sim_thread *self)
{
    return !sim_kernel.ready && !sim_kernel.next_alarm && !self->clock.timers &&
           !sim_process_clock.timers;
}

/* Counts the point and returns true, if the chooser has said that it need not be asked. */
static inline bool sim_choice_skip(struct sim_thread *self, enum sim_point point, const char *what)
{
    const struct sim_tally *tally = sim_kernel.config.tally;

    if (!tally || (tally->quiet == 0 && !(tally->quiet_when_lone && sim_choice_is_lone(self))) ||
        sim_signals_open(self) || sim_kernel.in_callback)
        return false;
    sim_choice_count(self, point, what);
    return true;
}

/* The same for a load. */
static inline bool sim_choice_skip_load(void)
{
    struct sim_tally *tally = sim_kernel.config.tally;

    sim_kernel.loads++;
    if (tally->quiet_loads == 0)
        return false;
    tally->quiet_loads--;
    tally->points[SIM_AT_LOAD]++;
    return true;
}

#endif
