/* It copies the stack from sp to the end of the thread's, though sp may be on a coroutine's. */
#include "field.h"

enum {
    COPY_BYTES = 1 << 14 /* more than the thread's stack ever holds */
};

static const struct sim_coroutine *_Atomic running;
static volatile char copy[COPY_BYTES];

static int notice(struct profsim_thread *thread, const struct sim_notice *notice)
{
    (void)thread;
    if (notice->kind == SIM_NOTICE_RESUME || notice->kind == SIM_NOTICE_YIELDED)
        running = notice->kind == SIM_NOTICE_RESUME ? notice->coroutine : NULL;
    return 0;
}

/* The bug is to end in a plain crash, with a sanitizer too. */
__attribute__((no_sanitize("address", "undefined"))) static void
sample(struct profsim_thread *thread, struct sim_registers at)
{
    const struct sim_coroutine *coroutine = running;
    uintptr_t end = coroutine && !field_bug ? coroutine->stack_high : (uintptr_t)thread->data;

    for (size_t i = end - at.sp; i-- > 0;)
        copy[i] = ((const char *)at.sp)[i];
    if (coroutine)
        profsim_report_sample(
            thread, &(struct profsim_sample){.addresses = &at.pc, .depth = 1, .incomplete = true});
    else
        field_walk(thread, at);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    adapter.notice = notice;
    field_sample = sample;
    return profsim_main(argc, argv, &adapter);
}
