/* It takes the end of libgcc's walk for the end of the stack. */
#include "field.h"

#include <unwind.h>

struct trace {
    uintptr_t pc;
    struct walk walk;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    struct trace *trace = data;
    struct walk *walk = &trace->walk;

    if (walk->depth > 0 || _Unwind_GetIP(frame) == trace->pc)
        walk->addresses[walk->depth++] = _Unwind_GetIP(frame);
    return walk->depth < WALK_DEPTH_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    struct trace trace = {.pc = at.pc};

    _Unwind_Backtrace(add_frame, &trace);

    /* A whole stack ends in 0. Any other last address has no table, and may not be code at all. */
    bool cut = !field_bug && trace.walk.addresses[trace.walk.depth - 1] != 0;
    profsim_report_sample(thread, &(struct profsim_sample){.addresses = trace.walk.addresses,
                                                           .depth = trace.walk.depth - cut,
                                                           .incomplete = cut});
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    adapter.claims |= PROFSIM_UNWIND_TABLES;
    field_sample = sample;
    return profsim_main(argc, argv, &adapter);
}
