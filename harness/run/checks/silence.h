/* A profiler that never samples breaks no check, so it gets a warning. */
#ifndef HARNESS_SILENCE_H
#define HARNESS_SILENCE_H

#include "sim/text.h"

#include <stdbool.h>

/* Of one run, or of any among several. */
struct silence {
    bool tick_due;    /* a thread was profiled for several intervals on end */
    bool tick_raised; /* by the profiler, and not by the script */
};

/* Adds nothing unless a tick was due and none was raised. */
void silence_add_warning(struct sim_text *out, struct silence silence);

#endif
