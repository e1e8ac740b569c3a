/* The signal is not ignored while a profile depends on it. */
#include "run/checks/checks.h"

/* Between the return of a start and the call of its stop. */
static bool is_profiled(const struct run_isolate *isolate)
{
    return isolate->running_count > (isolate->stopping ? 1 : 0);
}

static void on_discarded(const struct checker *checker, const struct run_event *event)
{
    const struct run *run = event->run;

    if (run->signal_meddlers > 0)
        return;
    for (size_t i = 0; event->os_event->signal == run->signal && i < run->thread_count; i++) {
        const struct run_thread *thread = &run->threads[i];

        /* A thread that ends takes its pending signals with it, but it is detached by then. */
        if (thread->attached && (!event->os || event->thread == thread) &&
            is_profiled(thread->isolate)) {
            check_fire(checker, thread->vm->os,
                       "a tick was discarded because its signal %s, though a profile runs on '%s'",
                       run->scenario->vm.handler ? "is ignored or goes to the program's own handler"
                                                 : "is ignored",
                       thread->shown.name);
            return;
        }
    }
}

const struct check_spec ignored_signal_check = {EVENT_BIT(SIM_SIGNAL_DISCARDED),
                                                .on_event = on_discarded};
