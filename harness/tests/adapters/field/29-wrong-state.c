/* It believes a state that says C code runs, and so looks for managed frames only behind exit_fp.
 */
#include "field.h"

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    const struct sim_published *vm = thread->published;

    if (field_bug && vm->state == SIM_STATE_NATIVE && !vm->exit_fp)
        profsim_report_sample(thread, &(struct profsim_sample){0});
    else
        field_walk(thread, at);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    return profsim_main(argc, argv, &adapter);
}
