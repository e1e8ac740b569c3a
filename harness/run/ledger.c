#include "run/ledger.h"

#include <inttypes.h>

/* One thread's ticks that wait for their report, from `oldest` on. */
struct queue {
    struct tick *items;
    size_t count, capacity, oldest;
};

/* A handler that is running on some thread, of the VM or not. */
struct delivery {
    uint64_t number;
    bool active, reported;
};

struct ledger {
    struct run *run;
    struct run_counter *counters;
    struct verdict_counts *verdicts;
    struct delays *delays;
    bool swept_only;  /* other ticks are matched, but not counted */
    int other_signal; /* the latest that was handled though it is not the run's, or 0 */
    SIM_ARRAY(struct delivery) deliveries; /* by sim_thread_index */
    struct queue queues[];                 /* by thread */
};

static struct delivery *delivery_on(struct ledger *ledger, const struct sim_thread *os)
{
    uint32_t index = sim_thread_index(os);

    return SIM_AT(ledger->deliveries, index);
}

/* ---- Deliveries ---- */

void ledger_take_truth(struct tick *tick, const struct sim_vm_thread *vm)
{
    const struct sim_cpu *cpu = vm->cpu;
    bool on_stack = cpu->sp >= vm->stack_low && cpu->sp < vm->stack_high;
    uintptr_t words = on_stack ? (vm->stack_high - cpu->sp) / sizeof(uintptr_t) : 0;

    tick->time_ns = sim_now();
    tick->truth = sim_vm_truth(vm);
    tick->step = vm->step;
    tick->place = vm->action ? vm->action->place : (struct sim_place){0};
    tick->state = (uint8_t)vm->published.state;
    tick->tag = (uint8_t)vm->published.tag;
    tick->corrupted = vm->corrupted > 0;
    tick->registers = (struct sim_registers){cpu->pc, cpu->sp, cpu->fp};
    tick->word_count = words < EVIDENCE_WORDS ? (uint32_t)words : EVIDENCE_WORDS;
    if (words >= EVIDENCE_WORDS) /* A constant size is copied in line. */
        memcpy(tick->words, (const void *)cpu->sp, sizeof tick->words);
    else if (words)
        memcpy(tick->words, (const void *)cpu->sp, tick->word_count * sizeof(uintptr_t));
}

static struct tick *add_tick(struct ledger *ledger, const struct run_thread *thread)
{
    struct tick *tick = SIM_PUSH(ledger->queues[thread->index]);
    const struct sim_action *action = thread->vm->action;

    tick->number = ledger->run->tick_count;
    tick->sweep_step = thread->sweep_step;
    tick->delay_ns = 0;
    tick->entered = events_next_moment();
    tick->left = NOT_YET;
    tick->reported = false;
    tick->wanted = thread->isolate->running_count > 0 || thread->isolate->logging;
    tick->for_program =
        action && action->verb == SIM_SIGNAL && action->signal.time == SIM_SIGNAL_PROGRAM;
    ledger_take_truth(tick, thread->vm);
    thread->isolate->ticks_waiting++;
    EMIT(EVENT_TICK, .thread = thread, .tick = tick);
    return tick;
}

static void leave(struct tick *tick)
{
    tick->left = events_next_moment();
    tick->left_ns = sim_now();
}

static void on_handler_entered(void *data, const struct run_event *event)
{
    struct ledger *ledger = data;

    if (event->os_event->signal != ledger->run->signal) {
        ledger->other_signal = event->os_event->signal;
        return;
    }
    ledger->counters[OS_DELIVERED].count++;
    *delivery_on(ledger, event->os) = (struct delivery){++ledger->run->tick_count, .active = true};
    if (event->thread)
        add_tick(ledger, event->thread);
}

/* Returns the thread's newest tick, or NULL. It passes over any that another thread has flagged
 * since the latest delivery. */
static struct tick *delivered_tick(struct ledger *ledger, const struct run_thread *thread)
{
    const struct queue *queue = &ledger->queues[thread->index];
    uint64_t number = delivery_on(ledger, thread->vm->os)->number;
    size_t end = queue->count;

    while (end > queue->oldest && queue->items[end - 1].number > number)
        end--;
    return end > queue->oldest ? &queue->items[end - 1] : NULL;
}

void ledger_flag(struct ledger *ledger, const struct run_thread *thread)
{
    ledger->run->tick_count++;
    EMIT(EVENT_FLAGGED, .thread = thread);

    struct tick *tick = add_tick(ledger, thread);

    leave(tick);
    /* The clock may have jumped since the profiler read it, and the stack has not changed. */
    if (thread->waiting && sim_os_deviated())
        tick->delay_ns = sim_now() - thread->wait_began_ns;
}

void ledger_move_to_now(struct ledger *ledger, const struct run_thread *thread, struct tick *tick)
{
    struct delays *delays = ledger->delays;
    struct sim_truth then = tick->truth;

    tick->delay_ns = sim_now() - tick->time_ns;
    tick->entered = events_next_moment();
    ledger_take_truth(tick, thread->vm);
    leave(tick);
    delays->samples++;
    delays->total_ns += tick->delay_ns;
    delays->max_ns = SIM_MAX(delays->max_ns, tick->delay_ns);
    delays->displaced += then.stack != tick->truth.stack ||
                         sim_pseudo_frame_of(&then) != sim_pseudo_frame_of(&tick->truth);
    EMIT(EVENT_WALKED, .thread = thread, .tick = tick);
}

static void on_handler_left(void *data, const struct run_event *event)
{
    struct ledger *ledger = data;

    if (event->thread && event->os_event->signal == ledger->run->signal) {
        struct tick *tick = delivered_tick(ledger, event->thread);

        if (tick && tick->left == NOT_YET)
            leave(tick);
    }
}

static void on_signal(void *data, const struct run_event *event)
{
    static const enum os_counter counter_of[] = {[SIM_SIGNAL_RAISED] = OS_RAISED,
                                                 [SIM_SIGNAL_MERGED] = OS_MERGED,
                                                 [SIM_SIGNAL_DISCARDED] = OS_DISCARDED};
    struct ledger *ledger = data;

    if (event->os_event->signal == ledger->run->signal)
        ledger->counters[counter_of[event->kind]].count += event->os_event->count;
}

static void fire_unreported(const struct run_thread *thread, const struct tick *tick)
{
    struct violation *first = check_fire(
        checker_of(CHECK_LOST_TICK), NULL,
        "tick %" PRIu64 " reached '%s', and the profiler gave neither a sample nor a reason for it",
        tick->number, thread->shown.name);

    violation_set_tick(first, tick);
}

static void on_end(void *data, const struct run_event *event)
{
    struct ledger *ledger = data;

    for (size_t i = 0; i < ledger->run->thread_count; i++) {
        SIM_EACH (tick, ledger->queues[i])
            if (!tick->reported && event->os_result->finished)
                fire_unreported(&ledger->run->threads[i], tick);
        free(ledger->queues[i].items);
    }
    free(ledger->deliveries.items);
}

struct ledger *ledger_create(struct run *run, const struct run_request *request,
                             struct run_result *result, struct sim_arena *arena)
{
    struct ledger *ledger =
        sim_arena_alloc(arena, sizeof *ledger + run->thread_count * sizeof *ledger->queues);

    *ledger = (struct ledger){run, result->counters.items, &result->verdicts, &result->delays,
                              .swept_only = request->unswept_totals != NULL};
    events_listen((struct run_listener){EVENT_BIT(SIM_SIGNAL_RAISED) |
                                            EVENT_BIT(SIM_SIGNAL_MERGED) |
                                            EVENT_BIT(SIM_SIGNAL_DISCARDED),
                                        on_signal, ledger});
    events_listen(
        (struct run_listener){EVENT_BIT(SIM_HANDLER_ENTERED), on_handler_entered, ledger});
    events_listen((struct run_listener){EVENT_BIT(SIM_HANDLER_LEFT), on_handler_left, ledger});
    events_listen((struct run_listener){EVENT_BIT(EVENT_END), on_end, ledger});
    return ledger;
}

bool ledger_end_delivery(struct ledger *ledger, const struct sim_thread *os)
{
    struct delivery *delivery = delivery_on(ledger, os);

    delivery->active = false;
    return delivery->reported;
}

bool ledger_in_delivery(struct ledger *ledger)
{
    return delivery_on(ledger, sim_thread_self())->active;
}

/* ---- Reports ---- */

/* If no tick ever came, a report of one is likelier due to the wrong `signal` in the adapter. */
static void reject_report(const struct ledger *ledger, const struct run_thread *thread)
{
    int other = ledger->other_signal;

    if (other && ledger->run->tick_count == 0)
        check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
                   "the profiler reported a tick, but only signal %d (%s) has been handled; if "
                   "it samples with that, set the adapter's .signal to it",
                   other, sim_signal_name(other));
    else if (thread)
        check_fire(checker_of(CHECK_LOST_TICK), thread->vm->os,
                   "the profiler reported more ticks for '%s' than were delivered to it",
                   thread->shown.name);
    else
        check_fire(checker_of(CHECK_LOST_TICK), sim_thread_self(),
                   "the profiler reported the loss of a tick that was not delivered");
}

struct tick *ledger_match(struct ledger *ledger, const struct run_thread *thread)
{
    struct queue *queue = &ledger->queues[thread->index];

    if (queue->oldest < queue->count) {
        bool in_handler = thread->vm->os == sim_thread_self() && ledger_in_delivery(ledger);
        struct tick *tick =
            in_handler ? delivered_tick(ledger, thread) : &queue->items[queue->oldest];

        if (tick && !tick->reported)
            return tick;
    }
    reject_report(ledger, thread);
    return NULL;
}

static void drop_reported(struct queue *queue)
{
    while (queue->oldest < queue->count && queue->items[queue->oldest].reported)
        queue->oldest++;
    /* Losses behind a tick that still waits need no keeping. */
    while (queue->count > queue->oldest && SIM_LAST(*queue)->reported)
        queue->count--;

    size_t waiting = queue->count - queue->oldest;

    if (waiting <= queue->oldest) {
        if (waiting > 0)
            memmove(queue->items, queue->items + queue->oldest, waiting * sizeof *queue->items);
        queue->count = waiting;
        queue->oldest = 0;
    }
}

static bool is_forced_loss(const struct run *run, const char *reason)
{
    if (!run->drain_was_paused && !run->resource_refused &&
        run->settings.ring_ticks >= SIM_USUAL_RING)
        return false;
    for (const char *const *forced = run->adapter->forced_losses; reason && forced && *forced;
         forced++)
        if (strcmp(reason, *forced) == 0)
            return true;
    return false;
}

void ledger_record(struct ledger *ledger, const struct run_thread *thread,
                   const struct judgement *judgement)
{
    struct verdict_counts *counts = ledger->verdicts;
    const struct tick *tick = judgement->tick;
    enum verdict verdict = judgement->verdict;

    thread->isolate->ticks_waiting--;
    if (ledger->swept_only && !tick->sweep_step)
        return;
    counts->all[verdict]++;
    counts->by_step[tick->step][verdict]++;
    if (verdict == VERDICT_WRONG && tick->corrupted) {
        counts->excused++;
        counts->excused_by_step[tick->step]++;
    } else if (verdict != VERDICT_WRONG && verdict != VERDICT_EXACT &&
               (tick_is_limited(ledger->run, tick) ||
                (ledger->run->resource_refused && !thread->attached) ||
                is_forced_loss(ledger->run, judgement->reason))) {
        counts->limited++;
        counts->limited_by_step[tick->step]++;
    }
    if (verdict == VERDICT_WRONG)
        EMIT(EVENT_WRONG_SAMPLE, .thread = thread, .judgement = judgement);
    EMIT(EVENT_VERDICT, .thread = thread, .judgement = judgement);
}

void ledger_settle(struct ledger *ledger, const struct run_thread *thread, struct tick *tick,
                   const struct judgement *judgement)
{
    ledger_record(ledger, thread, judgement);
    tick->reported = true;
    if (thread->vm->os == sim_thread_self())
        delivery_on(ledger, thread->vm->os)->reported = true;
    drop_reported(&ledger->queues[thread->index]);
}

/* Such a loss has no truth, and so no step. */
void ledger_lose_stray(struct ledger *ledger)
{
    struct delivery *delivery = delivery_on(ledger, sim_thread_self());

    if (!delivery->active || delivery->reported) {
        reject_report(ledger, NULL);
        return;
    }
    delivery->reported = true;
    ledger->verdicts->all[VERDICT_DECLINED] += !ledger->swept_only;
}

struct tick ledger_take_newest(struct ledger *ledger, const struct run_thread *thread)
{
    struct queue *queue = &ledger->queues[thread->index];

    return queue->items[--queue->count];
}
