/* The options that a chooser is given at each kind of point. */
#ifndef SIM_OS_CHOICE_H
#define SIM_OS_CHOICE_H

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

#endif
