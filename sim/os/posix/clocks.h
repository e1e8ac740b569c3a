/* The guest's names for clocks and times. */
#ifndef SIM_OS_CLOCKS_H
#define SIM_OS_CLOCKS_H

#include "clock.h"

#include <sys/time.h>
#include <time.h>

enum {
    SIM_NS_PER_US = 1000,
    SIM_NS_PER_S = 1000000000,
    SIM_NS_PER_CLOCK_TICK = SIM_NS_PER_S / 100 /* the unit of times() and of /proc */
};

/* Returns NULL if there is no such clock, as for a thread that has ended. One that is not modelled
 * ends the run. */
struct sim_clock *sim_clock_of(clockid_t id);
bool sim_clock_has_ended(const struct sim_clock *clock); /* with its thread */

bool sim_timespec_is_valid(const struct timespec *time); /* as a duration */
uint64_t sim_timespec_ns(const struct timespec *time);   /* saturates at both ends */
struct timespec sim_timespec_of(uint64_t ns);
struct timeval sim_timeval_of(uint64_t ns);

/* Turns a time on CLOCK_MONOTONIC or CLOCK_REALTIME, or NULL for never, into the simulator's.
 * Returns 0 or EINVAL. */
int sim_deadline(clockid_t id, const struct timespec *time, uint64_t *deadline_ns);

#endif
