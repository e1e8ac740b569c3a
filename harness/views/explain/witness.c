#include "views/explain/witness.h"

#include "run/observer.h"
#include "run/session.h"

static void on_signal(void *data, const struct sim_os_event *event)
{
    struct witness *witness = data;
    struct raising raised = pending_apply(&witness->pending, event);

    if (event->kind != SIM_HANDLER_ENTERED || ++witness->tick_count != witness->number)
        return;
    witness->raised = raised;
    witness->delivered_ns = sim_now();
    witness->thread = sim_copy_string(sim_thread_name(event->thread));
}

static void on_code(void *data, const struct sim_vm_thread *thread,
                    const struct sim_code_event *event)
{
    live_code_apply(&((struct witness *)data)->live, thread, event);
}

static void on_tick(void *data, const struct sim_vm_thread *thread, const struct sim_stacks *stacks,
                    const struct tick *tick)
{
    struct witness *witness = data;
    uint32_t stack = tick->truth.stack;

    if (tick->number != witness->number)
        return;
    witness->detail = tick_detail_capture(&witness->live, thread, stacks, tick);
    for (size_t i = truth_state_name(&tick->truth) != NULL; i < witness->detail->truth.count; i++) {
        witness->unclaimed[i] = judge_skip_unclaimed(current_session, stack) != stack;
        stack = stacks->items[stack].caller;
    }
}

static void on_verdict(void *data, const struct sim_vm_thread *thread, const struct tick *tick,
                       enum verdict verdict, const struct profsim_sample *sample,
                       const char *reason)
{
    struct witness *witness = data;

    (void)thread;
    if (tick->number != witness->number || !witness->detail)
        return;
    witness->reported_ns = sim_now();
    tick_detail_settle(witness->detail, verdict, sample, reason);
}

void witness_begin(struct witness *witness, uint64_t number, struct run_request *request)
{
    static const struct run_observer observer = {
        .code = on_code, .signal = on_signal, .tick = on_tick, .verdict = on_verdict};

    witness->number = number;
    request->observer = &observer;
    request->observer_data = witness;
}

void witness_free(struct witness *witness)
{
    tick_detail_free(witness->detail);
    live_code_free(&witness->live);
    free(witness->pending.items);
    free(witness->thread);
}
