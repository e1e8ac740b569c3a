#include "views/event_text.h"

#include <inttypes.h>

static const char *describe_os(const struct sim_os_event *event, struct sim_text *detail)
{
    static const char *const kinds[] = {SIM_OS_EVENTS(SIM_NAME_OF)};

    if (event->text) {
        sim_text_add(detail, event->text);
    } else if (event->signal) {
        sim_text_add(detail, sim_signal_name(event->signal));
        if (event->count > 1)
            sim_text_printf(detail, ", %" PRIu64 " times", event->count);
    }
    return kinds[event->kind];
}

static const char *describe_code(const struct sim_code_event *event, struct sim_text *detail)
{
    static const char *const kinds[] = {[SIM_CODE_CREATED] = "code-created",
                                        [SIM_CODE_MOVED] = "code-moved",
                                        [SIM_CODE_FREED] = "code-freed",
                                        [SIM_CODE_DEOPTIMIZED] = "deopt",
                                        [SIM_CODE_BAILED_OUT] = "bailout"};

    sim_text_printf(detail, "%s%s%s%s", event->code->function.name,
                    event->code->optimized ? " (optimised)" : "", event->reason ? ": " : "",
                    event->reason ? event->reason : "");
    return kinds[event->change];
}

static const char *describe_truth(const struct sim_stacks *stacks, const struct sim_truth *truth,
                                  struct sim_text *detail)
{
    const struct sim_stack *stack = &stacks->items[truth->stack];

    sim_text_add(detail, sim_truth_name(stacks, truth));
    if (!sim_pseudo_frame_of(truth))
        sim_text_printf(detail, ", at depth %" PRIu32 "%s", stack->depth,
                        stack->inlined ? ", inlined" : "");
    return "now-in";
}

static const char *describe_verdict(const struct judgement *judgement, struct sim_text *detail)
{
    sim_text_printf(detail, "tick %" PRIu64 " is %s%s%s", judgement->tick->number,
                    verdict_names[judgement->verdict], judgement->reason ? ": " : "",
                    judgement->reason ? judgement->reason : "");
    return "verdict";
}

const char *event_describe(const struct run_event *event, struct sim_text *detail)
{
    sim_text_clear(detail);
    switch (event->kind) {
    case EVENT_CODE:
        return describe_code(event->code, detail);
    case EVENT_TRUTH:
        return describe_truth(event->run->rules.stacks, &event->thread->vm->truth, detail);
    case EVENT_START_ASKED:
    case EVENT_STOP_ASKED:
        sim_text_add(detail, event->title);
        return event->kind == EVENT_START_ASKED ? "start" : "stop";
    case EVENT_FLAGGED:
        sim_text_printf(detail, "tick %" PRIu64, event->run->tick_count);
        return "flagged";
    case EVENT_WALKED:
        sim_text_printf(detail, "tick %" PRIu64 ", after %s", event->tick->number,
                        sim_duration(event->tick->delay_ns).text);
        return "walked";
    case EVENT_VERDICT:
        return describe_verdict(event->judgement, detail);
    case EVENT_VIOLATION:
        sim_text_printf(detail, "%s: %s", event->violation->check, event->violation->message);
        return "violation";
    default:
        return describe_os(event->os_event, detail);
    }
}
