#include "event.h"

#include "kernel.h"
#include "thread.h"
#include "wait.h"

enum {
    MOST_WAITERS_NAMED = 8
};

static struct sim_text sentence;

void sim_emit(const struct sim_os_event *event)
{
    bool was_in_callback = sim_kernel.in_callback;

    if (!sim_kernel.config.on_event)
        return;
    sim_kernel.in_callback = true;
    sim_kernel.config.on_event(sim_kernel.config.data, event);
    sim_kernel.in_callback = was_in_callback;
}

void sim_emit_text(enum sim_os_event_kind kind, const char *text)
{
    sim_emit(&(struct sim_os_event){kind, sim_kernel.current, .count = 1, .text = text});
}

static _Noreturn void stop(enum sim_os_event_kind kind, struct sim_thread *thread, int signal)
{
    if (!sim_kernel.stopped) {
        sim_kernel.stopped = true;
        sim_emit(
            &(struct sim_os_event){kind, thread, signal, 1, .text = sim_text_string(&sentence)});
    }
    sim_text_clear(&sentence);
    sim_run_leave();
}

void sim_stop(enum sim_os_event_kind kind, int signal, const char *format, ...)
{
    SIM_TEXT_PRINT_ARGUMENTS(&sentence, format);
    stop(kind, sim_kernel.current, signal);
}

void sim_stop_call(enum sim_os_event_kind kind, const char *format, ...)
{
    struct sim_thread *self = sim_kernel.current;

    sim_text_printf(&sentence, "'%s' called %s ", self->name, self->call.name);
    SIM_TEXT_PRINT_ARGUMENTS(&sentence, format);
    if (kind == SIM_UNMODELLED)
        sim_text_add(&sentence, ", which the simulator does not model");
    stop(kind, self, 0);
}

static void describe_wait(const struct sim_thread *thread)
{
    const struct sim_wait *wait = thread->wait;
    const struct sim_thread *holder = wait->holder ? sim_thread_by_tid(*wait->holder) : NULL;

    sim_text_printf(&sentence, "'%s' waits in %s", thread->name, wait->call.name);
    if (holder == thread)
        sim_text_add(&sentence, " for itself");
    else if (holder)
        sim_text_printf(&sentence, " for '%s'%s", holder->name,
                        holder->state == SIM_ENDED ? ", which has ended" : "");
    if (thread->handler_depth)
        sim_text_add(&sentence, ", inside a signal handler");
}

void sim_stop_stuck(enum sim_os_event_kind kind, const char *reason)
{
    struct sim_thread *oldest = NULL;
    size_t waiters = 0;

    sim_text_add(&sentence, reason);
    for (struct sim_thread *thread = sim_living_after(NULL); thread;
         thread = sim_living_after(thread)) {
        if (!thread->wait || ++waiters > MOST_WAITERS_NAMED)
            continue;
        sim_text_add(&sentence, oldest ? "; " : ": ");
        describe_wait(thread);
        oldest = oldest ? oldest : thread;
    }
    if (waiters > MOST_WAITERS_NAMED)
        sim_text_printf(&sentence, "; and %zu more", waiters - MOST_WAITERS_NAMED);
    stop(kind, oldest ? oldest : sim_kernel.current, 0);
}

void sim_resources_withhold(bool withheld)
{
    sim_kernel.resources_withheld = withheld;
}

bool sim_resource_refused(void)
{
    if (sim_kernel.in_callback)
        return false;
    if (++sim_kernel.resources != sim_kernel.config.refuse_resource &&
        !sim_kernel.resources_withheld)
        return false;
    sim_emit_text(SIM_RESOURCE_REFUSED, sim_kernel.current->call.name);
    return true;
}
