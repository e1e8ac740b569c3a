/* A run as a page. Its timeline is gathered as the run goes, in bounded memory. */
#include "views/formats.h"
#include "views/page/kept_ticks.h"
#include "views/page/run_page.h"
#include "views/page/tick_json.h"
#include "views/page/timeline.h"
#include "views/pending.h"

#include <inttypes.h>

enum {
    MARK_START = SIM_CODE_BAILED_OUT + 1, /* the kinds before these are changes of code */
    MARK_STOP,
    MARK_SIGNAL, /* one that was not delivered at once */
    MARK_MERGED, /* several that became one */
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
                                                   [MARK_SIGNAL] = "signal",
                                                   [MARK_MERGED] = "merged"};

struct mark {
    uint64_t ordinal, time_ns;
    size_t lane;
    const char *name, *note; /* the note may be NULL */
    uint64_t length_ns;
    uint64_t count; /* of signals that merged */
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
    timeline_stack_list stacks;
    struct marks marks[MARK_KINDS];
    struct code_map codes;
    struct kept_ticks ticks;
    struct tally tally;
    pending_list pending;
};

/* Draws the lane up to the present. */
static struct lane *lane_now(struct page_watch *watch, size_t index)
{
    struct lane *lane = &watch->lanes.items[index];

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

static void add_mark(struct page_watch *watch, size_t lane, unsigned kind, const char *name,
                     const char *note)
{
    lane_now(watch, lane);
    keep_mark(&watch->marks[kind],
              (struct mark){.time_ns = sim_now(), .lane = lane, .name = name, .note = note});
}

/* A signal that belongs to no thread of the scenario goes in the first lane. */
static void mark_signal(struct page_watch *watch, struct raising raised, const char *fate,
                        bool is_odd)
{
    if (raised.count > 1)
        keep_mark(
            &watch->marks[MARK_MERGED],
            (struct mark){.time_ns = sim_now(), .lane = raised.thread, .count = raised.count});
    if (!is_odd && raised.first_ns == sim_now())
        return;
    keep_mark(&watch->marks[MARK_SIGNAL], (struct mark){.time_ns = raised.first_ns,
                                                        .lane = raised.thread,
                                                        .name = "raised",
                                                        .note = fate,
                                                        .length_ns = sim_now() - raised.first_ns});
}

static void on_signal(struct page_watch *watch, const struct run_event *event)
{
    struct raising raised = pending_apply(&watch->pending, event);

    if (raised.count == 0)
        return;
    if (event->thread)
        raised.thread = event->thread->index;

    bool discarded = event->kind == SIM_SIGNAL_DISCARDED;
    mark_signal(watch, raised, discarded ? "discarded" : "delivered", discarded);
}

static void on_code(struct page_watch *watch, const struct run_event *event)
{
    const struct sim_code *code = event->code->code;
    const char *tier = code->optimized ? "optimised" : NULL;

    code_map_apply(&watch->codes, event);
    if (code->function.kind != SIM_CODE_HIDDEN)
        add_mark(watch, event->thread->index, event->code->change, code->function.name,
                 event->code->reason ? event->code->reason : tier);
}

/* The timeline's stacks are the empty one, the pseudo frames, and then the truth's in order. */
static uint32_t timeline_stack_of(uint32_t true_stack)
{
    return true_stack == SIM_EMPTY_STACK ? 0 : true_stack + SIM_PSEUDO_FRAME_COUNT - 1;
}

static void on_truth(struct page_watch *watch, const struct run_event *event)
{
    const struct sim_stacks *stacks = event->run->rules.stacks;
    const struct sim_truth *truth = &event->thread->vm->truth;
    enum sim_pseudo_frame pseudo = sim_pseudo_frame_of(truth);

    while (watch->stacks.count < timeline_stack_of((uint32_t)stacks->count)) {
        const struct sim_stack *stack =
            &stacks->items[watch->stacks.count + 1 - SIM_PSEUDO_FRAME_COUNT];

        timeline_push(&watch->stacks, timeline_stack_of(stack->caller),
                      (struct detail_call){.name = stack->routine->name,
                                           .inlined = stack->inlined,
                                           .place = DETAIL_PLACE_OF(stack->routine)});
    }
    lane_now(watch, event->thread->index)->stack =
        pseudo ? pseudo : timeline_stack_of(truth->stack);
}

/* Takes the threads and the signals that are left up to the end of the run. */
static void on_end(struct page_watch *watch)
{
    for (size_t i = 0; i < watch->lanes.count; i++)
        lane_now(watch, i);
    SIM_EACH (raised, watch->pending)
        if (raised->count > 0)
            mark_signal(watch, *raised, "not handled when the run ended", true);
}

static void on_begin(struct page_watch *watch, const struct run *run)
{
    watch->scenario = run->scenario;
    watch->stacks = timeline_stacks_create();
    for (size_t pseudo = 1; pseudo < SIM_PSEUDO_FRAME_COUNT; pseudo++)
        timeline_push(&watch->stacks, 0,
                      (struct detail_call){.name = sim_pseudo_frame_names[pseudo]});
    for (const struct run_thread *thread = run->threads; watch->lanes.count < run->thread_count;
         thread++)
        *SIM_PUSH(watch->lanes) = (struct lane){
            .name = thread->shown.name,
            .spans.start_ns =
                run->scenario->isolates[thread->isolate->index].after_ns + thread->script->after_ns,
            .spans.most = THREAD_SPANS_MIN + TIMELINE_SPANS_MAX / run->thread_count,
            .stack = SIM_PSEUDO_PROGRAM};
}

static void on_event(void *showing, const struct run_event *event)
{
    struct page_watch *watch = ((struct showing *)showing)->state;

    tally_add(&watch->tally, event);
    if (EVENT_BIT(event->kind) & EVENTS_OF_SIGNALS) {
        on_signal(watch, event);
    } else if (event->kind == SIM_THREAD_ENDED && event->thread) {
        lane_now(watch, event->thread->index)->ended = true;
    } else if (event->kind == EVENT_CODE) {
        on_code(watch, event);
    } else if (event->kind == EVENT_TRUTH) {
        on_truth(watch, event);
    } else if (event->recording && event->kind != EVENT_RECORDED) {
        add_mark(watch, event->isolate->threads->index,
                 event->kind == EVENT_STARTING ? MARK_START : MARK_STOP, event->recording->title,
                 NULL);
    } else if (event->kind == EVENT_TICK) {
        lane_now(watch, event->thread->index);
        kept_ticks_capture(&watch->ticks, &watch->codes, event);
    } else if (event->kind == EVENT_WALKED) {
        kept_ticks_recapture(&watch->ticks, &watch->codes, event);
    } else if (event->kind == EVENT_VERDICT) {
        kept_ticks_settle(&watch->ticks, event);
    } else if (event->kind == EVENT_BEGIN) {
        on_begin(watch, event->run);
    } else if (event->kind == EVENT_END) {
        on_end(watch);
    }
}

static json_t *marks_json(const struct page_watch *watch, size_t lane)
{
    json_t *rows = json_array();

    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        SIM_EACH (mark, watch->marks[kind].kept)
            if (mark->lane == lane)
                json_array_append_new(
                    rows, json_pack("[IsooI]", page_number(mark->time_ns), mark_names[kind],
                                    mark->count
                                        ? json_sprintf("%" PRIu64 " signals into one", mark->count)
                                        : report_json_string(mark->name),
                                    report_json_string(mark->note ? mark->note : ""),
                                    page_number(mark->length_ns)));
    return rows;
}

static json_t *ticks_json(const struct page_watch *watch, struct page_parts *parts)
{
    SIM_AUTO tick_detail_list details = kept_ticks_list(&watch->ticks);
    json_t *rows = json_array();

    SIM_EACH (each, details) {
        const struct tick_detail *detail = *each;
        json_t *result = tick_json_result(parts, detail);

        json_array_append_new(rows, json_pack("[IIIoo]", page_number(detail->tick.number),
                                              page_number(detail->tick.time_ns),
                                              page_number(detail->thread), result,
                                              tick_json_machine(parts, detail, watch->scenario)));
    }
    return rows;
}

static json_t *timeline_of_run(const struct page_watch *watch)
{
    struct page_parts parts = {.values = json_array()};
    json_t *threads = json_array(), *ticks = ticks_json(watch, &parts);
    uint64_t mark_count = 0;

    for (size_t i = 0; i < watch->lanes.count; i++) {
        const struct lane *lane = &watch->lanes.items[i];

        json_array_append_new(threads, timeline_thread_json(&parts, lane->name, &lane->spans,
                                                            &watch->stacks, marks_json(watch, i)));
    }
    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        mark_count += watch->marks[kind].count;
    return timeline_json(&parts, threads, ticks, watch->ticks.level, mark_count);
}

static bool write_html(FILE *out, const struct showing *showing)
{
    const struct page_watch *watch = showing->subject ? showing->state : NULL;
    json_t *timeline = watch ? timeline_of_run(watch)
                             : timeline_of_samples(showing->result->profiles.items[0].sampled);

    return page_write(out, run_page_json(showing, timeline, watch ? &watch->tally : NULL));
}

static void release(void *state)
{
    struct page_watch *watch = state;

    SIM_EACH (lane, watch->lanes)
        free(lane->spans.items);
    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        free(watch->marks[kind].kept.items);
    free(watch->pending.items);
    free(watch->lanes.items);
    free(watch->stacks.items);
    tally_free(&watch->tally);
    code_map_free(&watch->codes);
    kept_ticks_free(&watch->ticks);
}

const struct view html_view = {"html",
                               {".html", ".htm"},
                               .lists_samples = true,
                               .write = write_html,
                               .kinds = EVENT_BIT(EVENT_BEGIN) | EVENTS_OF_SIGNALS |
                                        EVENT_BIT(SIM_THREAD_ENDED) | EVENT_BIT(EVENT_CODE) |
                                        EVENT_BIT(EVENT_TRUTH) | EVENT_BIT(EVENT_STARTING) |
                                        EVENT_BIT(EVENT_START_FAILED) | EVENT_BIT(EVENT_STOPPED) |
                                        EVENT_BIT(EVENT_WALKED) | TALLY_EVENTS,
                               .on_event = on_event,
                               .state_size = sizeof(struct page_watch),
                               .release = release};
