#include "views/page/watch.h"

#include "views/explain/pending.h"
#include "views/page/kept_ticks.h"
#include "views/page/tick_json.h"
#include "views/page/timeline.h"

enum {
    MARK_START = SIM_CODE_BAILED_OUT + 1, /* the kinds before these are changes of code */
    MARK_STOP,
    MARK_SIGNAL, /* one that was not delivered at once */
    MARK_KINDS,
    MARKS_MAX = 1000, /* of each kind */
    THREAD_SPANS_MIN = 64
};

static const char *const mark_names[MARK_KINDS] = {[SIM_CODE_CREATED] = "compile",
                                                   [SIM_CODE_MOVED] = "move",
                                                   [SIM_CODE_FREED] = "free",
                                                   [SIM_CODE_DEOPTIMIZED] = "deopt",
                                                   [SIM_CODE_BAILED_OUT] = "bailout",
                                                   [MARK_START] = "start",
                                                   [MARK_STOP] = "stop",
                                                   [MARK_SIGNAL] = "signal"};

struct mark {
    uint64_t ordinal, time_ns;
    size_t lane;
    const char *name, *note; /* the note may be NULL */
    uint64_t length_ns;
};

struct marks {
    SIM_ARRAY(struct mark) kept;
    uint64_t count;
    unsigned level;
};

struct lane {
    const char *name;
    struct spans spans;
    uint32_t stack; /* since the last span ended */
    bool ended;
};

struct page_watch {
    const struct sim_scenario *scenario;
    SIM_ARRAY(struct lane) lanes;
    struct sim_map lane_by_script;
    timeline_stack_list stacks;
    SIM_ARRAY(uint32_t) stack_of; /* by the truth's number for it */
    uint32_t outside, idling, collecting;
    struct marks marks[MARK_KINDS];
    struct live_code live;
    struct kept_ticks ticks;
    pending_list pending;
};

static size_t lane_index(const struct page_watch *watch, const struct sim_thread_script *script)
{
    return *sim_map_find(&watch->lane_by_script, (uintptr_t)script);
}

/* Draws the lane up to the present. */
static struct lane *lane_now(struct page_watch *watch, const struct sim_thread_script *script)
{
    struct lane *lane = &watch->lanes.items[lane_index(watch, script)];

    if (!lane->ended)
        spans_add(&lane->spans, lane->stack, sim_now());
    return lane;
}

static void keep_mark(struct marks *marks, struct mark mark)
{
    mark.ordinal = marks->count++;
    if (marks->kept.count >= MARKS_MAX) {
        size_t count = marks->kept.count;

        marks->level++;
        marks->kept.count = 0;
        for (size_t i = 0; i < count; i++)
            if (thinning_keeps(marks->kept.items[i].ordinal, marks->level))
                marks->kept.items[marks->kept.count++] = marks->kept.items[i];
    }
    if (thinning_keeps(mark.ordinal, marks->level))
        *SIM_PUSH(marks->kept) = mark;
}

static void add_mark(struct page_watch *watch, const struct sim_thread_script *script,
                     unsigned kind, const char *name, const char *note)
{
    lane_now(watch, script);
    keep_mark(&watch->marks[kind], (struct mark){.time_ns = sim_now(),
                                                 .lane = lane_index(watch, script),
                                                 .name = name,
                                                 .note = note});
}

/* A signal that belongs to no thread of the scenario goes in the first lane. */
static void mark_signal(struct page_watch *watch, struct raising raised, const char *fate,
                        uint64_t until_ns)
{
    keep_mark(&watch->marks[MARK_SIGNAL],
              (struct mark){.time_ns = raised.first_ns,
                            .lane = raised.target ? lane_index(watch, raised.target) : 0,
                            .name = "raised",
                            .note = fate,
                            .length_ns = until_ns - raised.first_ns});
}

static void on_signal(void *data, const struct sim_os_event *event)
{
    struct page_watch *watch = data;
    struct raising raised = pending_apply(&watch->pending, event);
    const struct sim_vm_thread *thread = sim_vm_thread_of(event->thread);

    if (raised.count == 0)
        return;
    if (thread)
        raised.target = thread->script;
    if (event->kind == SIM_SIGNAL_DISCARDED)
        mark_signal(watch, raised, "discarded", sim_now());
    else if (raised.first_ns < sim_now())
        mark_signal(watch, raised, "delivered", sim_now());
}

static void on_ended(void *data, const struct sim_vm_thread *thread)
{
    lane_now(data, thread->script)->ended = true;
}

static void on_code(void *data, const struct sim_vm_thread *thread,
                    const struct sim_code_event *event)
{
    struct page_watch *watch = data;
    const struct sim_code *code = event->code;
    const char *tier = code->optimized ? "optimised" : NULL;

    live_code_apply(&watch->live, thread, event);
    if (code->function.kind != SIM_CODE_HIDDEN)
        add_mark(watch, thread->script, event->change, code->function.name,
                 event->reason ? event->reason : tier);
}

static void on_profile(void *data, const struct sim_vm_isolate *isolate, const char *title,
                       bool running)
{
    add_mark(data, isolate->script->threads, running ? MARK_START : MARK_STOP, title, NULL);
}

static void on_truth(void *data, const struct sim_vm_thread *thread,
                     const struct sim_stacks *stacks)
{
    struct page_watch *watch = data;
    const struct sim_truth *truth = &thread->truth;
    struct lane *lane = lane_now(watch, thread->script);

    while (watch->stack_of.count < stacks->count) {
        const struct sim_stack *stack = &stacks->items[watch->stack_of.count];
        uint32_t id = timeline_push(&watch->stacks, watch->stack_of.items[stack->caller],
                                    stack->routine->name, stack->inlined);

        *SIM_PUSH(watch->stack_of) = id;
    }
    if (truth->collecting)
        lane->stack = watch->collecting;
    else if (truth->stack != SIM_EMPTY_STACK)
        lane->stack = watch->stack_of.items[truth->stack];
    else
        lane->stack = truth->idleness == SIM_IDLING ? watch->idling : watch->outside;
}

static void on_tick(void *data, const struct sim_vm_thread *thread, const struct sim_stacks *stacks,
                    const struct tick *tick)
{
    struct page_watch *watch = data;

    lane_now(watch, thread->script);
    kept_ticks_capture(&watch->ticks, &watch->live, thread, stacks, tick);
}

static void on_verdict(void *data, const struct sim_vm_thread *thread, const struct tick *tick,
                       enum verdict verdict, const struct profsim_sample *sample,
                       const char *reason)
{
    struct page_watch *watch = data;

    kept_ticks_settle(&watch->ticks, thread, tick, verdict, sample, reason);
}

const struct run_observer page_observer = {.code = on_code,
                                           .truth = on_truth,
                                           .ended = on_ended,
                                           .profile = on_profile,
                                           .signal = on_signal,
                                           .tick = on_tick,
                                           .verdict = on_verdict};

static uint32_t push_state(struct page_watch *watch, struct sim_truth truth)
{
    return timeline_push(&watch->stacks, 0, truth_state_name(&truth), false);
}

struct page_watch *page_watch_create(const struct sim_scenario *scenario)
{
    struct page_watch *watch = sim_alloc(1, sizeof *watch);

    watch->scenario = scenario;
    watch->stacks = timeline_stacks_create();
    watch->outside = push_state(watch, (struct sim_truth){0});
    watch->idling = push_state(watch, (struct sim_truth){.idleness = SIM_IDLING});
    watch->collecting = push_state(watch, (struct sim_truth){.collecting = true});
    *SIM_PUSH(watch->stack_of) = 0;
    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        const struct sim_isolate_script *isolate = &scenario->isolates[i];

        for (uint32_t t = 0; t < isolate->thread_count; t++) {
            const struct sim_thread_script *thread = &isolate->threads[t];

            *sim_map_at(&watch->lane_by_script, (uintptr_t)thread) = watch->lanes.count;
            *SIM_PUSH(watch->lanes) =
                (struct lane){.name = thread->name,
                              .spans.start_ns = isolate->after_ns + thread->after_ns,
                              .stack = watch->outside};
        }
    }
    SIM_EACH (lane, watch->lanes)
        lane->spans.most = THREAD_SPANS_MIN + TIMELINE_SPANS_MAX / watch->lanes.count;
    return watch;
}

static json_t *marks_json(const struct page_watch *watch, size_t lane)
{
    json_t *rows = json_array();

    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        SIM_EACH (mark, watch->marks[kind].kept)
            if (mark->lane == lane)
                page_append(&rows, json_pack("[IsooI]", page_number(mark->time_ns),
                                             mark_names[kind], report_json_string(mark->name),
                                             report_json_string(mark->note ? mark->note : ""),
                                             page_number(mark->length_ns)));
    return rows;
}

static json_t *ticks_json(const struct page_watch *watch, struct page_parts *parts)
{
    tick_detail_list details = kept_ticks_list(&watch->ticks);
    json_t *rows = json_array();

    SIM_EACH (each, details) {
        const struct tick_detail *detail = *each;
        json_t *result = tick_json_result(parts, detail);

        page_append(&rows, json_pack("[IIIoo]", page_number(detail->tick.number),
                                     page_number(detail->tick.time_ns),
                                     page_number(lane_index(watch, detail->thread)), result,
                                     tick_json_machine(parts, detail, watch->scenario)));
    }
    free(details.items);
    return rows;
}

void page_watch_end(struct page_watch *watch, uint64_t end_ns)
{
    SIM_EACH (lane, watch->lanes)
        if (!lane->ended)
            spans_add(&lane->spans, lane->stack, end_ns);
    SIM_EACH (raised, watch->pending)
        if (raised->count > 0)
            mark_signal(watch, *raised, "not handled when the run ended", end_ns);
    watch->pending.count = 0;
}

json_t *page_watch_timeline(const struct page_watch *watch)
{
    struct page_parts parts = {.values = json_array()};
    json_t *threads = json_array(), *ticks = ticks_json(watch, &parts);
    uint64_t mark_count = 0;

    for (size_t i = 0; i < watch->lanes.count; i++) {
        const struct lane *lane = &watch->lanes.items[i];

        page_append(&threads, timeline_thread_json(&parts, lane->name, &lane->spans, &watch->stacks,
                                                   marks_json(watch, i)));
    }
    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        mark_count += watch->marks[kind].count;
    return timeline_json(&parts, threads, ticks, watch->ticks.level, mark_count);
}

void page_watch_free(struct page_watch *watch)
{
    SIM_EACH (lane, watch->lanes)
        free(lane->spans.items);
    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        free(watch->marks[kind].kept.items);
    free(watch->pending.items);
    free(watch->lanes.items);
    free(watch->stacks.items);
    free(watch->stack_of.items);
    sim_map_free(&watch->lane_by_script);
    live_code_free(&watch->live);
    kept_ticks_free(&watch->ticks);
    free(watch);
}
