/* Wall and CPU clocks, and the passing of time that drives them. */
#ifndef SIM_OS_CLOCK_H
#define SIM_OS_CLOCK_H

#include "kernel.h"

/* CLOCK_REALTIME at time 0: the start of 2024. */
#define SIM_EPOCH_NS 1704067200000000000u

struct sim_clock {
    uint64_t reading_ns, read_at_ns;
    uint64_t rate; /* 1 for a wall clock; for a CPU clock, the number of its busy threads */
    struct sim_link *timers; /* of sim_timer.in_clock: those that are armed */
};

extern struct sim_clock sim_monotonic_clock, sim_realtime_clock, sim_process_clock;

static inline uint64_t sim_clock_read(const struct sim_clock *clock)
{
    return clock->reading_ns + clock->rate * (sim_kernel.now_ns - clock->read_at_ns);
}

/* The threads inside sim_spend, in no order. There are sim_process_clock.rate of them. */
struct sim_thread *sim_busy_thread(size_t index);
void sim_clocks_reset(void);

#endif
