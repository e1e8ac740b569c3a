/* A profiler that never samples breaks no check, so it gets a warning. */
#ifndef HARNESS_SILENCE_H
#define HARNESS_SILENCE_H

#include "run/event.h"

/* Of one run, or of any among several. */
struct silence {
    bool tick_due;    /* a thread was profiled for several intervals in a row */
    bool tick_raised; /* by the profiler, and not by the script */
};

void silence_listen(const struct run *run, struct silence *silence, struct sim_arena *arena);

/* Adds nothing unless a tick was due and none was raised. */
void silence_add_warning(struct sim_text *out, struct silence silence);

#endif
