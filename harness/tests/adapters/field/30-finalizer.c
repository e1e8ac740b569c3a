/* It expects a native behind every exit frame, and reads its first byte. The collector is none. */
#include "field.h"

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    const struct sim_published *vm = thread->published;

    if (field_bug && vm->state == SIM_STATE_MANAGED &&
        *(const uintptr_t *)(vm->entry_fp + (uintptr_t)SIM_SLOT_SAVED_ENTRY_FP)) {
        uintptr_t exit_fp = *(const uintptr_t *)(vm->entry_fp + (uintptr_t)SIM_SLOT_SAVED_EXIT_FP);

        (void)**(const volatile char *const *)(exit_fp + (uintptr_t)SIM_SLOT_EXIT_CALLEE);
    }
    field_walk(thread, at);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    return profsim_main(argc, argv, &adapter);
}
