#include "run/reports.h"

#include "run/code_map.h"
#include "run/totals.h"

/* The adapter's reports have no context to be handed. */
static struct reports {
    const struct run *run;
    struct ledger *ledger;
    struct totals *totals;  /* under PROFSIM_TOTALS */
    struct code_map *codes; /* under PROFSIM_ADDRESSES, and for find_native */
} reports;

static void after_handler(void *data, const struct run_event *event)
{
    const struct profsim_adapter *adapter = reports.run->adapter;
    struct run_thread *thread = run_thread_of(event->os);

    (void)data;
    if (event->os_event->signal != reports.run->signal)
        return;
    if (adapter->after_signal) {
        sim_guest_enter();
        adapter->after_signal(thread ? &thread->shown : NULL);
        sim_guest_leave();
    }
    if (ledger_end_delivery(reports.ledger, event->os))
        return;
    if (reports.totals)
        totals_await(reports.totals, thread);
    else if (!thread)
        check_fire(checker_of(CHECK_LOST_TICK), event->os,
                   "a signal reached '%s', which runs no script, and was not reported as lost",
                   sim_thread_name(event->os));
}

static void on_code(void *codes, const struct run_event *event)
{
    if (event->kind == EVENT_END)
        code_map_free(codes);
    else
        code_map_apply(codes, event);
}

void reports_begin(const struct run *run, const struct run_request *request,
                   struct run_result *result, struct ledger *ledger, struct sim_arena *arena)
{
    reports = (struct reports){run, ledger, .codes = run->in_child ? reports.codes : NULL};
    events_listen((struct run_listener){EVENT_BIT(SIM_HANDLER_LEFT), after_handler, NULL});
    if (run->adapter->claims & PROFSIM_TOTALS)
        reports.totals = totals_create(run, request->unswept_totals, result, ledger, arena);
    if (run->adapter->claims & PROFSIM_ADDRESSES || run->settings.find_native) {
        if (!reports.codes)
            reports.codes = sim_arena_alloc(arena, sizeof *reports.codes);
        reports.codes->remembers = run->adapter->claims & PROFSIM_ADDRESSES;
        events_listen((struct run_listener){EVENT_BIT(EVENT_CODE) | EVENT_BIT(EVENT_C_CODE) |
                                                EVENT_BIT(EVENT_END),
                                            on_code, reports.codes});
    }
}

const struct sim_code *reports_find_native(uintptr_t address)
{
    bool was_guest = sim_host_enter();
    const struct sim_code *code = code_map_find(reports.codes, address, CODE_LATEST);

    sim_host_leave(was_guest);
    if (code && code->outermost)
        return reports.run->settings.no_entry_frames ? code : NULL;
    /* A native that is announced may stand where other code stood at the tick. */
    if (!run_hides_natives(reports.run->scenario, reports.run->adapter->claims))
        return NULL;
    return code && code->function.kind == SIM_CODE_NATIVE ? code : NULL;
}

void reports_finish(void)
{
    if (reports.totals)
        totals_judge(reports.totals);
}

/* Returns the sample with its addresses named as of a moment. It holds until the next call. */
static struct profsim_sample named(const struct profsim_sample *sample, uint64_t moment)
{
    if (!sample->addresses)
        return *sample;
    if (reports.run->adapter->claims & PROFSIM_ADDRESSES)
        return code_map_name(reports.codes, sample, moment, reports.run->adapter->claims);
    check_fire_unclaimed("addresses", "PROFSIM_ADDRESSES");
    return (struct profsim_sample){.incomplete = true}; /* Nothing can be said of its frames. */
}

static struct judgement judged(const struct tick *tick, const struct profsim_sample *sample)
{
    /* A stack that a thread took of itself has no handler, and may be from earlier in the callback.
     */
    bool mistimed =
        sample->time_ns && ((tick->number && sample->time_ns < tick->time_ns - tick->delay_ns) ||
                            sample->time_ns > tick_latest_ns(tick));

    return (struct judgement){
        tick, mistimed ? VERDICT_WRONG : judge(&reports.run->rules, &tick->truth, sample),
        .sample = sample, .mistimed = mistimed};
}

void profsim_report_tick(struct profsim_thread *thread)
{
    bool was_guest = sim_host_enter();
    const struct run_thread *sampled = (struct run_thread *)thread;

    if (reports.totals)
        check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
                   "the adapter reported a tick, though it claims PROFSIM_TOTALS");
    else if (!sampled->ended)
        ledger_flag(reports.ledger, sampled);
    sim_host_leave(was_guest);
}

void profsim_report_sample(struct profsim_thread *thread, const struct profsim_sample *sample)
{
    bool was_guest = sim_host_enter();
    const struct run_thread *sampled = (struct run_thread *)thread;
    struct tick *tick = ledger_match(reports.ledger, sampled);

    if (tick && sample->deferred && sampled->ended) {
        check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
                   "the profiler reported a deferred sample of '%s', which has ended",
                   thread->name);
    } else if (tick) {
        if (sample->deferred)
            ledger_move_to_now(reports.ledger, sampled, tick);

        struct profsim_sample frames = named(sample, tick->entered);
        struct judgement judgement = judged(tick, &frames);

        ledger_settle(reports.ledger, sampled, tick, &judgement);
    }
    sim_host_leave(was_guest);
}

void profsim_report_loss(struct profsim_thread *thread, const char *reason)
{
    bool was_guest = sim_host_enter();
    const struct run_thread *sampled =
        thread ? (struct run_thread *)thread : run_thread_of(sim_thread_self());
    struct run_counter *counter = counters_find(reports.run->counters, reason);
    struct tick *tick;

    if (counter)
        counter->losses++;
    if (reports.totals && !ledger_in_delivery(reports.ledger))
        totals_add_loss(reports.totals);
    else if (!sampled)
        ledger_lose_stray(reports.ledger);
    else if ((tick = ledger_match(reports.ledger, sampled)))
        ledger_settle(reports.ledger, sampled, tick,
                      &(struct judgement){tick, VERDICT_DECLINED, .reason = reason});
    sim_host_leave(was_guest);
}

void profsim_report_stack(struct profsim_thread *thread, const struct profsim_sample *sample)
{
    bool was_guest = sim_host_enter();
    const struct run_thread *sampled = (struct run_thread *)thread;
    struct profsim_sample frames = named(sample, events_next_moment());
    struct tick tick = {.left = NOT_YET};

    ledger_take_truth(&tick, sampled->vm);

    struct judgement judgement = judged(&tick, &frames);
    if (judgement.verdict == VERDICT_WRONG)
        EMIT(EVENT_WRONG_SAMPLE, .thread = sampled, .judgement = &judgement);
    EMIT(EVENT_OWN_STACK, .thread = sampled, .judgement = &judgement);
    sim_host_leave(was_guest);
}

void profsim_report_raw(struct profsim_thread *thread, const struct profsim_raw_tick *tick)
{
    bool was_guest = sim_host_enter();
    const struct run_thread *sampled = (struct run_thread *)thread;
    struct logged logged = {tick, NULL};

    if (!(reports.run->adapter->claims & PROFSIM_RAW_TICKS))
        check_fire_unclaimed("a raw tick", "PROFSIM_RAW_TICKS");
    else if (sampled && (logged.tick = ledger_match(reports.ledger, sampled)))
        EMIT(EVENT_LOGGED, .thread = sampled, .logged = &logged);
    sim_host_leave(was_guest);
}

void profsim_report_total(const struct profsim_sample *sample, uint64_t count)
{
    bool was_guest = sim_host_enter();

    if (!reports.totals)
        check_fire_unclaimed("a total", "PROFSIM_TOTALS");
    else if (count > 0)
        totals_add(reports.totals, named(sample, CODE_LATEST), count);
    sim_host_leave(was_guest);
}

void profsim_report_counter(const char *name, uint64_t count)
{
    bool was_guest = sim_host_enter();
    struct run_counter *counter = counters_find(reports.run->counters, name);

    if (counter)
        counter->count += count;
    else
        check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
                   "the adapter reported the counter '%s', which it does not list", name);
    sim_host_leave(was_guest);
}
