/* It takes every record on the interpreter's own stack for a frame, filled or not. */
#include "field.h"

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    const struct sim_own_stack *stack = thread->published->own_stack;
    uintptr_t addresses[WALK_DEPTH_MAX];
    struct profsim_sample found = {.addresses = addresses};

    (void)at;
    for (size_t i = stack ? stack->count : 0; i-- > 0 && found.depth < WALK_DEPTH_MAX;)
        if (field_bug || stack->records[i].bytecode)
            addresses[found.depth++] = stack->records[i].bytecode + stack->records[i].offset;
    profsim_report_sample(thread, &found);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    return profsim_main(argc, argv, &adapter);
}
