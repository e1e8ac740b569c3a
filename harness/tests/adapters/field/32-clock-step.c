/* It dates a sample by the real time that has passed since it was set up. */
#include "field.h"

static uint64_t began_ns, began_real_ns;

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    struct walk walk = {.low = at.sp, .high = (uintptr_t)thread->data};
    struct profsim_sample taken = {.incomplete = !walk_from(&walk, thread->published, at)};

    taken.addresses = walk.addresses;
    taken.depth = walk.depth;
    taken.time_ns = field_bug ? began_ns + read_clock(CLOCK_REALTIME) - began_real_ns
                              : read_clock(CLOCK_MONOTONIC);
    profsim_report_sample(thread, &taken);
}

static int setup(const struct profsim_settings *settings)
{
    began_ns = read_clock(CLOCK_MONOTONIC);
    began_real_ns = read_clock(CLOCK_REALTIME);
    return field_setup(settings);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    adapter.setup = setup;
    return profsim_main(argc, argv, &adapter);
}
