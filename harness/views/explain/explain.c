/* `run --explain N`. */
#include "views/explain/watched_tick.h"

static void on_arrival(struct watched_tick *watched, const struct run_event *event,
                       struct raising raised)
{
    if (++watched->tick_count != watched->number)
        return;
    watched->raised = raised;
    watched->delivered_ns = sim_now();
    watched->thread = sim_copy_string(sim_thread_name(event->os));
}

static void on_signal(struct watched_tick *watched, const struct run_event *event)
{
    struct raising raised = pending_apply(&watched->pending, event);

    if (event->kind == SIM_HANDLER_ENTERED && event->os_event->signal == event->run->signal)
        on_arrival(watched, event, raised);
}

static void on_tick(struct watched_tick *watched, const struct run_event *event)
{
    const struct judge_rules *rules = &event->run->rules;
    const struct sim_truth *truth = &event->tick->truth;
    uint32_t stack = truth->stack;

    tick_detail_free(watched->detail);
    watched->deferred = event->kind == EVENT_WALKED;
    watched->detail = tick_detail_capture(&watched->codes, event);
    for (size_t i = sim_pseudo_frame_of(truth) != 0; i < watched->detail->truth.count; i++) {
        watched->unclaimed[i] = judge_skip_unclaimed(rules, stack) != stack;
        stack = rules->stacks->items[stack].caller;
    }
}

static void on_event(void *data, const struct run_event *event)
{
    const struct showing *showing = data;
    struct watched_tick *watched = showing->state;

    watched->number = showing->tick;
    if (EVENT_BIT(event->kind) & EVENTS_OF_SIGNALS) {
        on_signal(watched, event);
    } else if (event->kind == EVENT_CODE) {
        code_map_apply(&watched->codes, event);
    } else if (event->kind == EVENT_FLAGGED) {
        on_arrival(watched, event, (struct raising){0});
    } else if ((event->kind == EVENT_TICK || event->kind == EVENT_WALKED) &&
               event->tick->number == watched->number) {
        on_tick(watched, event);
    } else if (event->kind == EVENT_VERDICT && event->judgement->tick->number == watched->number) {
        watched->reported_ns = sim_now();
        tick_detail_settle(watched->detail, event->judgement);
    }
}

static void release(void *state)
{
    struct watched_tick *watched = state;

    tick_detail_free(watched->detail);
    code_map_free(&watched->codes);
    free(watched->pending.items);
    free(watched->thread);
}

const struct view explain_view = {.write = tick_story_write,
                                  .kinds = EVENTS_OF_SIGNALS | EVENT_BIT(EVENT_CODE) |
                                           EVENT_BIT(EVENT_FLAGGED) | EVENT_BIT(EVENT_TICK) |
                                           EVENT_BIT(EVENT_WALKED) | EVENT_BIT(EVENT_VERDICT),
                                  .on_event = on_event,
                                  .state_size = sizeof(struct watched_tick),
                                  .release = release};
