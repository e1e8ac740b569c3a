/* Runs the JIT host one instruction at a time, by the CPU's trap flag, and keeps a shadow stack
 * from the calls and returns that it sees. It knows nothing of the profiler. */
#ifndef STEPPER_H
#define STEPPER_H

#include "../vm.h"

#define SHADOW_DEPTH_MAX 32

struct shadow_frame {
    enum {
        MANAGED,
        ENTRY_STUB,
        EXIT_STUB,
        C_CODE
    } kind;
    enum function_id function; /* of MANAGED */
    uintptr_t address; /* C_CODE: its pc or its call. EXIT_STUB: the native that it calls. */
};

struct shadow {
    struct shadow_frame frames[SHADOW_DEPTH_MAX]; /* outermost first */
    size_t depth;
};

/* Runs the function once, as the caller of the outermost frame. `on_step` runs in a signal handler
 * before each instruction. A SIGPROF that it raises lands on that same instruction. */
void step_through(struct vm_thread *thread, enum function_id function,
                  void on_step(const struct shadow *shadow));

#endif
