/* Every limit on a scenario. docs/scenarios.md sends users here. */
#ifndef SIM_BOUNDS_H
#define SIM_BOUNDS_H

#include <stdint.h>

/* These are set so that reading a file as far as any of them takes under a second and 200 MB. */
enum {
    SIM_MAX_FILE_MIB = 16,
    SIM_MAX_TEXT_MIB = 16, /* in all scalars, with aliases expanded */
    SIM_MAX_GAP_MIB = 4,   /* read without finding the end of a value */
    SIM_MAX_SCALAR_BYTES = 65536,
    SIM_MAX_NODES = 1500000, /* with aliases expanded */
    SIM_MAX_NESTING = 200,
    SIM_MAX_BRACKETED = 12000000, /* libyaml visits every open bracket for each thing it reads */
    SIM_MAX_ANCHORS = 100000,
    SIM_MAX_ROUTINES = 200000,
    SIM_MAX_ACTIONS = 500000, /* a block's end is one */
    SIM_MAX_ERRORS = 20,
    SIM_MAX_BYTES_COMPARED = 6000000, /* for suggestions; later errors go without */
};

enum {
    SIM_MAX_LINE = 1000000000,
    SIM_MAX_TAGS = 255, /* besides "default" */
    SIM_MAX_SAMPLE_DEPTH = 100000,
    SIM_MAX_RING = 65536,
    SIM_MAX_STACK_COPY = 65536,
    SIM_MAX_RING_FRAMES = 1 << 24,
    SIM_MAX_RING_BYTES = 1 << 27,
};

enum {
    SIM_MAX_CALL_DEPTH = 1000000,
    SIM_MAX_COROUTINES = 64, /* of one thread, running at once */
    SIM_MAX_THREADS = 4000,
    SIM_MAX_FRAMES = 1 << 27, /* 16 GiB of stacks, at 128 bytes a frame */
    SIM_MAX_STACKS = 10000000,
    SIM_MAX_RUN_RING_FRAMES = 1 << 28,
    SIM_MAX_CODE_SIZE = 5000000,
    SIM_MAX_STARTS = 100000,     /* a profiler may make a thread for each, and threads are kept */
    SIM_STEPS_PER_FORK = 100000, /* which is a real one */
    SIM_DEFAULT_MAX_STEPS = 2000000000,
    SIM_DEFAULT_MAX_TICKS = 200000000,
};

#define SIM_CENTURY_NS UINT64_C(3155760000000000000)

#endif
