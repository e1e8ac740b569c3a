/* CLOCK_MONOTONIC, in nanoseconds. */
#ifndef PROF_CLOCK_H
#define PROF_CLOCK_H

#include <stdint.h>
#include <time.h>

#define PROF_NS_PER_S 1000000000u
/* About 146 years, so that a time plus an interval never wraps. */
#define PROF_INTERVAL_MAX_NS (UINT64_C(1) << 62)

/* Signal-safe. */
static inline uint64_t prof_now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * PROF_NS_PER_S + (uint64_t)now.tv_nsec;
}

static inline struct timespec prof_timespec(uint64_t ns)
{
    return (struct timespec){.tv_sec = (time_t)(ns / PROF_NS_PER_S),
                             .tv_nsec = (long)(ns % PROF_NS_PER_S)};
}

#endif
