/* Its handler asks the loader what is mapped, as an unwinder does, and knows that this locks. */
#include "field.h"

#include <link.h>

static int look_at(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)object, (void)size, (void)data;
    return 0;
}

static void sample(struct profsim_thread *thread, struct sim_registers at)
{
    if (field_bug)
        dl_iterate_phdr(look_at, NULL);
    field_walk(thread, at);
}

int main(int argc, char **argv)
{
    static const struct profsim_allowance allowances[] = {
        {"handler-lock", "the loader's lock is recursive"}, {0}};
    struct profsim_adapter adapter = field_adapter();

    field_sample = sample;
    adapter.allowances = allowances;
    return profsim_main(argc, argv, &adapter);
}
