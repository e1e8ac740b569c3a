/* The record of one tick. */
#ifndef HARNESS_TICK_H
#define HARNESS_TICK_H

#include "sim/vm.h"

enum {
    EVIDENCE_WORDS = 12
};

/* Moments order what happens within one instant of virtual time. */
#define NOT_YET UINT64_MAX

/* One delivery of the signal to a thread of the VM, and what was true then. */
struct tick {
    uint64_t number; /* from 1, over all threads; 0 for a stack that a thread took of itself */
    uint64_t time_ns, sweep_step;
    uint64_t entered, left; /* moments */
    struct sim_truth truth;
    enum sim_step_kind step;
    struct sim_place place;
    uint8_t state, tag;
    bool corrupted, reported;

    /* What the profiler had to go on. */
    struct sim_registers registers;
    uintptr_t words[EVIDENCE_WORDS]; /* from sp upwards */
    uint32_t word_count;
};

#endif
