/* Seeded randomness (SplitMix64). Each purpose draws from a stream of its own, so that a change in
 * how often one is used leaves the others as they were. */
#ifndef SIM_RANDOM_H
#define SIM_RANDOM_H

#include <stdint.h>

enum sim_purpose {
    SIM_FOR_DURATIONS,
    SIM_FOR_JITTER,
    SIM_FOR_TARGETS,
    SIM_FOR_JUNK,
    SIM_FOR_SCHEDULES,
    SIM_FOR_SCENARIOS,
    SIM_FOR_ENTROPY
};

struct sim_random {
    uint64_t state;
};

static inline uint64_t sim_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/* `index` tells apart the streams of one purpose: one for each thread, say. */
static inline struct sim_random sim_random_stream(uint64_t seed, enum sim_purpose purpose,
                                                  uint64_t index)
{
    return (struct sim_random){sim_mix(sim_mix(sim_mix(seed + 1) + purpose + 1) + index)};
}

static inline uint64_t sim_random_next(struct sim_random *random)
{
    return sim_mix(random->state += 0x9e3779b97f4a7c15u);
}

/* Returns a number from 0 to bound - 1. */
static inline uint64_t sim_random_below(struct sim_random *random, uint64_t bound)
{
    return (uint64_t)(((unsigned __int128)sim_random_next(random) * bound) >> 64);
}

#endif
