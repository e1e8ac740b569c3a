/* Numbers each delivery of the signal, keeps its truth, and matches the adapter's report to it. */
#include "run/checks/checks.h"

#include <inttypes.h>
#include <string.h>

static struct session_thread *thread_of(struct sim_thread *os)
{
    struct sim_vm_thread *vm = sim_vm_thread_of(os);

    return vm ? vm->data : NULL;
}

static struct delivery *delivery_on(struct session *session, const struct sim_thread *os)
{
    uint32_t id = sim_thread_id(os);

    while (session->deliveries.count <= id)
        *SIM_PUSH(session->deliveries) = (struct delivery){0};
    return &session->deliveries.items[id];
}

static void take_truth(struct tick *tick, const struct sim_vm_thread *vm)
{
    const struct sim_cpu *cpu = vm->cpu;
    bool on_stack = cpu->sp >= cpu->stack_low && cpu->sp < cpu->stack_high;
    uintptr_t words = on_stack ? (cpu->stack_high - cpu->sp) / sizeof(uintptr_t) : 0;

    tick->time_ns = sim_now();
    tick->truth = vm->truth;
    tick->step = vm->step;
    tick->place = vm->action ? vm->action->place : (struct sim_place){0};
    tick->state = (uint8_t)vm->published.state;
    tick->tag = (uint8_t)vm->published.tag;
    tick->corrupted = vm->corrupted;
    tick->registers = (struct sim_registers){cpu->pc, cpu->sp, cpu->fp};
    tick->word_count = words < EVIDENCE_WORDS ? (uint32_t)words : EVIDENCE_WORDS;
    if (words >= EVIDENCE_WORDS) /* A constant size is copied in line. */
        memcpy(tick->words, (const void *)cpu->sp, sizeof tick->words);
    else if (words)
        memcpy(tick->words, (const void *)cpu->sp, tick->word_count * sizeof(uintptr_t));
}

static void handler_entered(struct session *session, struct sim_thread *os)
{
    struct session_thread *thread = thread_of(os);
    uint64_t number = ++session->result->counters.items[OS_DELIVERED].count;

    *delivery_on(session, os) = (struct delivery){.active = true};
    if (!thread)
        return;

    struct tick *tick = SIM_PUSH(thread->ticks);
    tick->number = number;
    tick->sweep_step = session->current_sweep_step;
    tick->entered = ++session->moment;
    tick->left = NOT_YET;
    tick->reported = false;
    take_truth(tick, thread->vm);
    thread->isolate->ticks_waiting++;
    OBSERVE(session, tick, thread->vm, sim_vm_stacks(session->vm), tick);
}

/* Takes the delivery that has just ended off its thread, to wait for the totals. */
static void leave_to_totals(struct session *session, struct session_thread *thread)
{
    struct untallied *untallied = SIM_PUSH(session->untallied);

    *untallied = (struct untallied){.thread = thread, .optional = true};
    if (!thread)
        return;
    untallied->tick = thread->ticks.items[--thread->ticks.count];
    untallied->optional = thread->isolate->running_count == 0 || thread->isolate->stopping;
}

static void handler_left(struct session *session, struct sim_thread *os)
{
    struct session_thread *thread = thread_of(os);

    if (thread && thread->ticks.count > 0 && SIM_LAST(thread->ticks)->left == NOT_YET)
        SIM_LAST(thread->ticks)->left = ++session->moment;
    if (session->adapter->after_signal) {
        sim_guest_enter();
        session->adapter->after_signal(thread ? &thread->shown : NULL);
        sim_guest_leave();
    }

    struct delivery *delivery = delivery_on(session, os);
    delivery->active = false;
    if (delivery->reported)
        return;
    if (session->adapter->claims & PROFSIM_TOTALS)
        leave_to_totals(session, thread);
    else if (!thread)
        violation(session, CHECK_LOST_TICK, os,
                  "a signal reached '%s', which runs no script, and was not reported as lost",
                  sim_thread_name(os));
}

void ticks_on_os_event(struct session *session, const struct sim_os_event *event)
{
    if (event->signal != session->signal) {
        if (event->kind == SIM_HANDLER_ENTERED)
            session->other_signal = event->signal;
        return;
    }
    OBSERVE(session, signal, event);
    if (event->kind == SIM_HANDLER_ENTERED)
        handler_entered(session, event->thread);
    else if (event->kind == SIM_HANDLER_LEFT)
        handler_left(session, event->thread);
}

/* Says so, and returns true, if a report of a tick that never came is due to the wrong `signal`. */
static bool blame_other_signal(struct session *session)
{
    if (!session->other_signal || session->result->counters.items[OS_DELIVERED].count > 0)
        return false;

    const char *other = sigabbrev_np(session->other_signal);
    violation(session, CHECK_PROFILER_ERROR, sim_thread_self(),
              "the profiler reported a tick, but only signal %d (SIG%s) has been handled; if it "
              "samples with that, set the adapter's .signal to it",
              session->other_signal, other ? other : "RT");
    return true;
}

/* Returns the tick that a report about this thread means, or NULL if none waits. */
static struct tick *tick_meant(struct session *session, struct session_thread *thread)
{
    struct sim_thread *self = sim_thread_self();
    struct tick *tick = NULL;

    if (thread->oldest < thread->ticks.count) {
        bool in_handler = thread->vm->os == self && delivery_on(session, self)->active;

        tick = in_handler ? SIM_LAST(thread->ticks) : &thread->ticks.items[thread->oldest];
    }
    if (tick && !tick->reported)
        return tick;
    if (!blame_other_signal(session))
        violation(session, CHECK_LOST_TICK, thread->vm->os,
                  "the profiler reported more ticks for '%s' than were delivered to it",
                  thread->shown.name);
    return NULL;
}

static void drop_reported(struct session_thread *thread)
{
    while (thread->oldest < thread->ticks.count && thread->ticks.items[thread->oldest].reported)
        thread->oldest++;
    /* Losses behind a tick that still waits need no keeping. */
    while (thread->ticks.count > thread->oldest && SIM_LAST(thread->ticks)->reported)
        thread->ticks.count--;

    size_t waiting = thread->ticks.count - thread->oldest;
    if (waiting <= thread->oldest) {
        if (waiting > 0)
            memmove(thread->ticks.items, thread->ticks.items + thread->oldest,
                    waiting * sizeof *thread->ticks.items);
        thread->ticks.count = waiting;
        thread->oldest = 0;
    }
}

struct profsim_sample ticks_name(struct session *session, const struct profsim_sample *sample,
                                 uint64_t moment)
{
    unsigned claims = session->adapter->claims;

    if (!sample->addresses)
        return *sample;
    if (claims & PROFSIM_ADDRESSES)
        return code_history_name(&session->code_history, sample, moment, claims);
    violation(session, CHECK_PROFILER_ERROR, sim_thread_self(),
              "the adapter reported addresses, but does not claim PROFSIM_ADDRESSES");
    return (struct profsim_sample){.incomplete = true}; /* Nothing can be said of its frames. */
}

void ticks_record(struct session *session, struct session_thread *thread, const struct tick *tick,
                  enum verdict verdict, const struct profsim_sample *sample, const char *reason)
{
    struct run_result *result = session->result;

    if (session->request->baseline && !tick->sweep_step)
        return;
    if (sample && verdict == VERDICT_WRONG)
        check_wrong_sample(session, thread, tick, sample);
    if (sample && verdict != VERDICT_DECLINED)
        recordings_add_sample(session, thread->isolate, tick, sample);
    result->verdicts[verdict]++;
    result->verdicts_by_step[tick->step][verdict]++;
    if (verdict != VERDICT_EXACT && verdict != VERDICT_WRONG)
        result->limited += judge_is_limited(session, tick, reason);
    EVENT(session, thread->vm->os, "verdict", "tick %" PRIu64 " is %s%s%s", tick->number,
          verdict_names[verdict], reason ? ": " : "", reason ? reason : "");
    OBSERVE(session, verdict, thread->vm, tick, verdict, sample, reason);
}

static void settle(struct session *session, struct session_thread *thread, struct tick *tick,
                   enum verdict verdict, const struct profsim_sample *sample, const char *reason)
{
    struct sim_thread *self = sim_thread_self();

    ticks_record(session, thread, tick, verdict, sample, reason);
    tick->reported = true;
    if (thread->vm->os == self)
        delivery_on(session, self)->reported = true;
    drop_reported(thread);
    if (--thread->isolate->ticks_waiting == 0 &&
        thread->isolate->recordings.count > thread->isolate->running_count)
        recordings_retire(session, thread->isolate, false);
}

void profsim_report_sample(struct profsim_thread *thread, const struct profsim_sample *sample)
{
    bool was_guest = sim_host_enter();
    struct session *session = current_session;
    struct session_thread *sampled = (struct session_thread *)thread;
    struct tick *tick = tick_meant(session, sampled);

    if (tick) {
        struct profsim_sample named = ticks_name(session, sample, tick->entered);

        settle(session, sampled, tick, judge(session, &tick->truth, &named), &named, NULL);
    }
    sim_host_leave(was_guest);
}

/* A loss on a thread that runs no script has no truth, and so no step. */
static void lose_stray(struct session *session)
{
    struct delivery *delivery = delivery_on(session, sim_thread_self());

    if (!delivery->active || delivery->reported) {
        if (!blame_other_signal(session))
            violation(session, CHECK_LOST_TICK, sim_thread_self(),
                      "the profiler reported the loss of a tick that was not delivered");
        return;
    }
    delivery->reported = true;
    if (!session->request->baseline)
        session->result->verdicts[VERDICT_DECLINED]++;
}

void profsim_report_loss(struct profsim_thread *thread, const char *reason)
{
    bool was_guest = sim_host_enter();
    struct session *session = current_session;
    struct session_thread *sampled =
        thread ? (struct session_thread *)thread : thread_of(sim_thread_self());
    size_t counter = session_counter(session, reason);

    if (counter != SIM_NO_NAME)
        session->losses.items[counter]++;
    if (session->adapter->claims & PROFSIM_TOTALS &&
        !delivery_on(session, sim_thread_self())->active) {
        session->result->totals.losses++;
    } else if (sampled) {
        struct tick *tick = tick_meant(session, sampled);

        if (tick)
            settle(session, sampled, tick, VERDICT_DECLINED, NULL, reason);
    } else {
        lose_stray(session);
    }
    sim_host_leave(was_guest);
}

void profsim_report_stack(struct profsim_thread *thread, const struct profsim_sample *sample)
{
    bool was_guest = sim_host_enter();
    struct session_thread *sampled = (struct session_thread *)thread;
    struct profsim_sample named = ticks_name(current_session, sample, current_session->moment);

    if (judge(current_session, &sampled->vm->truth, &named) == VERDICT_WRONG) {
        struct tick tick = {0};

        take_truth(&tick, sampled->vm);
        check_wrong_sample(current_session, sampled, &tick, &named);
    }
    sim_host_leave(was_guest);
}
