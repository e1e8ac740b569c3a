/* The points at which a running thread may take a signal or lose the CPU, and the count of them
 * that tells a spin loop. */
#ifndef SIM_OS_POINT_H
#define SIM_OS_POINT_H

#include "choice.h"

enum {
    SIM_ROUND_POINTS = 100000, /* in a row, after which a thread is taken to spin */
    SIM_TURN_POINTS = 200      /* the same under a chooser, which may be starving the others */
};

void sim_point_pass(const struct sim_place *place);
void sim_point_yield(const struct sim_place *place);
/* For a thread that has the CPU back and a signal due: takes it, unless a chooser delays it. */
void sim_point_resume(const struct sim_place *place);

/* These are called in guest mode. The first is the slow half of sim_point_from_guest. */
void sim_point_pass_as_host(enum sim_point point, const char *what, const void *site);
void sim_point_at_access(const char *what, const void *site);

/* Passes the point, if nothing can happen at it. */
static inline bool sim_point_pass_quietly(struct sim_thread *self, enum sim_point point,
                                          const char *what)
{
    return sim_kernel.config.choose ? sim_choice_skip(self, point, what) : !sim_signals_open(self);
}

static inline bool sim_point_pass_from_guest_quietly(enum sim_point point, const char *what)
{
    struct sim_thread *self = sim_kernel.current;

    if (__builtin_expect(self->spin_points + 1 >= self->spin_limit ||
                             !sim_point_pass_quietly(self, point, what),
                         false))
        return false;
    self->spin_points++;
    sim_kernel.accesses = 0;
    return true;
}

static inline void sim_point_from_guest(enum sim_point point, const char *what, const void *site)
{
    if (!sim_point_pass_from_guest_quietly(point, what))
        sim_point_pass_as_host(point, what, site);
}

/* The thread has got somewhere. */
static inline void sim_spin_reset(struct sim_thread *thread)
{
    thread->spin_points = thread->spin_rounds = 0;
    thread->spin_limit = sim_kernel.config.choose ? SIM_TURN_POINTS : SIM_ROUND_POINTS;
}

/* What instrumented guests call, also from a shared library. */
#pragma GCC visibility push(default)
void profsim_atomic_point(const char *operation);
void __sanitizer_cov_trace_pc(void);
#pragma GCC visibility pop

#endif
