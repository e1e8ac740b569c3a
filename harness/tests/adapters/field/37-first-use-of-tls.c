/* It counts each thread's ticks in a library that it has opened. The sound form uses the variable
 * once as a thread starts, so that the loader allocates it then. */
#include "field.h"

#include <dlfcn.h>

static void (*add_ticks)(unsigned count);

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    add_ticks(1);
    field_walk(thread, at);
}

static int setup(const struct profsim_settings *settings)
{
    void *library = dlopen(getenv("FIELD_LIBRARY"), RTLD_NOW);

    add_ticks = library ? (void (*)(unsigned))dlsym(library, "add_ticks") : NULL;
    return !add_ticks || field_setup(settings);
}

static int thread_started(struct profsim_thread *thread)
{
    if (!field_bug)
        add_ticks(0);
    return field_thread_started(thread);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    adapter.setup = setup;
    adapter.thread_started = thread_started;
    return profsim_main(argc, argv, &adapter);
}
