/* A profiler as real.c drives it, on real threads and with real signals. */
#ifndef BENCH_REAL_H
#define BENCH_REAL_H

#include <stdint.h>

/* What a VM would publish while its managed code calls C. */
struct real_frames {
    volatile uintptr_t entry_fp, exit_fp;
};

struct real_totals {
    uint64_t samples, frames;
};

/* How many frames the profiler finds outside the two that are published. */
extern const unsigned real_outside_frames;

/* Samples the calling thread. With a rate of 0 it sends next to no signals of its own. */
void real_start(struct real_frames *frames, unsigned rate_hz);
void real_drain(void);
/* The totals are read back from what the profiler recorded. */
struct real_totals real_stop(void);

#endif
