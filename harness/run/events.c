/* Tells a request's on_event what happens, in words. */
#include "run/session.h"

#include <inttypes.h>
#include <string.h>

void event_emit(const struct session *session, struct sim_thread *thread, const char *kind,
                const char *format, ...)
{
    struct sim_text detail = {0};
    va_list values;

    va_start(values, format);
    sim_text_vprintf(&detail, format, values);
    va_end(values);
    session->request->on_event(session->request->data,
                               &(struct run_event){.time_ns = sim_now(),
                                                   .thread = thread ? sim_thread_name(thread) : "",
                                                   .kind = kind,
                                                   .detail = sim_text_string(&detail),
                                                   .place = session_place(thread)});
    sim_text_free(&detail);
}

void events_on_os_event(struct session *session, const struct sim_os_event *event)
{
#define NAME_OF(constant, name) name,
    static const char *const kinds[] = {SIM_OS_EVENTS(NAME_OF)};
    const char *kind = kinds[event->kind];

    if (event->text || !event->signal)
        event_emit(session, event->thread, kind, "%s", event->text ? event->text : "");
    else if (event->count > 1)
        event_emit(session, event->thread, kind, "SIG%s, %" PRIu64 " times",
                   sigabbrev_np(event->signal), event->count);
    else
        event_emit(session, event->thread, kind, "SIG%s", sigabbrev_np(event->signal));
}

void events_on_truth(struct sim_vm_thread *thread)
{
    const struct sim_truth *truth = &thread->truth;
    const struct sim_stack *stack = &sim_vm_stacks(current_session->vm)->items[truth->stack];

    if (truth->collecting)
        event_emit(current_session, thread->os, "now-in", "(garbage collector)");
    else if (stack->routine)
        event_emit(current_session, thread->os, "now-in", "%s, at depth %" PRIu32 "%s",
                   stack->routine->name, stack->depth, stack->inlined ? ", inlined" : "");
    else
        event_emit(current_session, thread->os, "now-in",
                   truth->idleness == SIM_IDLING ? "(idle)" : "(program)");
}

void events_on_code(const struct session *session, struct sim_vm_thread *thread,
                    const struct sim_code_event *event)
{
    static const char *const kinds[] = {[SIM_CODE_CREATED] = "code-created",
                                        [SIM_CODE_MOVED] = "code-moved",
                                        [SIM_CODE_FREED] = "code-freed",
                                        [SIM_CODE_DEOPTIMIZED] = "deopt",
                                        [SIM_CODE_BAILED_OUT] = "bailout"};

    event_emit(session, thread->os, kinds[event->change], "%s%s%s%s", event->code->function.name,
               event->code->optimized ? " (optimised)" : "", event->reason ? ": " : "",
               event->reason ? event->reason : "");
}
