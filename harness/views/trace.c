/* A run as trace-event JSON. These are its events, by `cat`, with their `args`:
 *
 * - call: a slice for each true call; inlined.
 * - state: a slice for (garbage collector) or (idle).
 * - tick: an instant named by its verdict, or "unjudged" if the profiler never reported on it by
 *   itself; tick, the true and the sampled leaf, reason, scenario_line.
 * - code: "code created", "code moved", "code freed", "deopt" or "bailout"; function, optimized,
 *   size, reason.
 * - profile: "start" or "stop", on the isolate's first track; title, lost.
 *
 * Arguments that are 0 or unknown are left out, and ticks are not in order of time. A title
 * selects ticks, starts and stops, and the rest covers the whole run. */
#include "run/recordings.h"
#include "views/formats.h"
#include "views/trace_json.h"

struct trace_call {
    uint32_t stack;
    const char *name;
};

/* The slices that are open on a track. */
struct trace_thread {
    struct trace_track track;
    SIM_ARRAY(struct trace_call) calls; /* outermost first */
    const char *state;                  /* inside the innermost call, or NULL */
};

struct trace {
    struct trace_events events;
    SIM_ARRAY(struct trace_thread) threads;
    struct sim_map waiting_times, waiting_threads; /* of ticks with no verdict yet, by number */
};

/* ---- The truth ---- */

static void leave_to_depth(struct trace *trace, struct trace_thread *thread, size_t depth,
                           uint64_t time_ns)
{
    if (thread->state)
        trace_event(&trace->events, thread->track, time_ns, TRACE_END, "state", thread->state);
    thread->state = NULL;
    while (thread->calls.count > depth)
        trace_event(&trace->events, thread->track, time_ns, TRACE_END, "call",
                    thread->calls.items[--thread->calls.count].name);
}

static bool is_open(const struct trace_thread *thread, const struct sim_stack *stacks, uint32_t id)
{
    uint32_t depth = stacks[id].depth;

    return depth == 0 ||
           (depth <= thread->calls.count && thread->calls.items[depth - 1].stack == id);
}

static void on_truth(struct trace *trace, struct trace_thread *thread,
                     const struct run_event *event, const struct sim_truth *truth)
{
    const struct sim_stack *stacks = event->run->rules.stacks->items;
    enum sim_pseudo_frame pseudo = sim_pseudo_frame_of(truth);
    uint32_t innermost = truth->stack, kept = innermost;

    while (!is_open(thread, stacks, kept))
        kept = stacks[kept].caller;
    leave_to_depth(trace, thread, stacks[kept].depth, sim_now());

    SIM_RESERVE(thread->calls, stacks[innermost].depth);
    for (uint32_t id = innermost; id != kept; id = stacks[id].caller)
        thread->calls.items[stacks[id].depth - 1] =
            (struct trace_call){id, stacks[id].routine->name};
    while (thread->calls.count < stacks[innermost].depth) {
        struct trace_call call = thread->calls.items[thread->calls.count++];

        trace_event(&trace->events, thread->track, sim_now(), TRACE_BEGIN, "call", call.name);
        trace_number(&trace->events, "inlined", stacks[call.stack].inlined);
    }
    thread->state = pseudo == SIM_PSEUDO_PROGRAM ? NULL : sim_pseudo_frame_names[pseudo];
    if (thread->state)
        trace_event(&trace->events, thread->track, sim_now(), TRACE_BEGIN, "state", thread->state);
}

static void on_code(struct trace_events *events, struct trace_track track,
                    const struct sim_code_event *event)
{
    static const char *const names[] = {[SIM_CODE_CREATED] = "code created",
                                        [SIM_CODE_MOVED] = "code moved",
                                        [SIM_CODE_FREED] = "code freed",
                                        [SIM_CODE_DEOPTIMIZED] = "deopt",
                                        [SIM_CODE_BAILED_OUT] = "bailout"};

    trace_event(events, track, sim_now(), TRACE_INSTANT, "code", names[event->change]);
    trace_text(events, "function", event->code->function.name);
    trace_number(events, "optimized", event->code->optimized);
    trace_number(events, "size", event->code->size);
    trace_text(events, "reason", event->reason);
}

/* ---- The profiler ---- */

/* A tick is written once its verdict is known. Readers sort events by time. */
static void on_verdict(struct trace *trace, struct trace_track track, const struct run_event *event)
{
    const struct judgement *judgement = event->judgement;
    const struct tick *tick = judgement->tick;
    struct trace_events *events = &trace->events;

    if (!sim_map_remove(&trace->waiting_times, tick->number))
        return;
    sim_map_remove(&trace->waiting_threads, tick->number);
    trace_event(events, track, tick->time_ns, TRACE_INSTANT, "tick",
                verdict_names[judgement->verdict]);
    trace_number(events, "tick", tick->number);
    trace_text(events, "true", sim_truth_name(event->run->rules.stacks, &tick->truth));
    if (judgement->sample && judgement->sample->depth > 0)
        trace_text(events, "sampled", judgement->sample->frames[0].name);
    trace_text(events, "reason", judgement->reason);
    trace_number(events, "scenario_line", tick->place.line);
}

static void on_thread_event(struct trace *trace, const char *title, const struct run_event *event)
{
    const struct run_thread *about = event->thread ? event->thread : event->isolate->threads;
    struct trace_thread *thread = &trace->threads.items[about->index];

    if (event->kind == EVENT_TRUTH) {
        on_truth(trace, thread, event, &about->vm->truth);
    } else if (event->kind == EVENT_CODE) {
        on_code(&trace->events, thread->track, event->code);
    } else if (event->kind == EVENT_VERDICT) {
        on_verdict(trace, thread->track, event);
    } else if (event->kind == EVENT_TICK && recordings_cover(event->isolate, title)) {
        *sim_map_at(&trace->waiting_times, event->tick->number) = event->tick->time_ns;
        *sim_map_at(&trace->waiting_threads, event->tick->number) = about->index;
    } else if (event->recording && (!title || strcmp(title, event->recording->title) == 0)) {
        trace_event(&trace->events, thread->track, sim_now(), TRACE_INSTANT, "profile",
                    event->kind == EVENT_STARTING ? "start" : "stop");
        trace_text(&trace->events, "title", event->recording->title);
        if (event->kind == EVENT_STOPPED && recording_lost(event->run, event->recording))
            trace_number(&trace->events, "lost", recording_lost(event->run, event->recording));
    }
}

/* ---- The file ---- */

static void name_track(struct trace *trace, struct trace_track track, const char *what,
                       const char *name)
{
    trace_event(&trace->events, track, 0, TRACE_METADATA, "__metadata", what);
    trace_text(&trace->events, "name", name);
}

static void begin(struct trace *trace, FILE *out, const struct run *run)
{
    trace_events_begin(&trace->events, out);
    for (size_t i = 0; i < run->thread_count; i++) {
        const struct run_isolate *isolate = run->threads[i].isolate;
        /* Viewers take the thread whose id is the process's for the main one. */
        struct trace_track track = {(uint32_t)isolate->threads->index + 1, (uint32_t)i + 1};

        if (track.pid == track.tid)
            name_track(trace, track, "process_name", isolate->shown.name);
        name_track(trace, track, "thread_name", run->threads[i].shown.name);
        *SIM_PUSH(trace->threads) = (struct trace_thread){.track = track};
    }
}

/* Completes the file, even if the run was cut short. */
static void end(struct trace *trace)
{
    SIM_EACH (thread, trace->threads) {
        leave_to_depth(trace, thread, 0, sim_now());
        free(thread->calls.items);
    }
    for (size_t i = 0; i < trace->waiting_times.capacity; i++) {
        struct sim_map_slot tick = trace->waiting_times.slots[i];

        if (!tick.key)
            continue;
        trace_event(&trace->events,
                    trace->threads.items[*sim_map_find(&trace->waiting_threads, tick.key)].track,
                    tick.value, TRACE_INSTANT, "tick", "unjudged");
        trace_number(&trace->events, "tick", tick.key);
    }
    trace_events_end(&trace->events);
    free(trace->threads.items);
    sim_map_free(&trace->waiting_times);
    sim_map_free(&trace->waiting_threads);
}

static void on_event(void *data, const struct run_event *event)
{
    struct showing *showing = data;

    if (event->kind == EVENT_BEGIN)
        begin(showing->state, showing->stream, event->run);
    else if (event->kind == EVENT_END)
        end(showing->state);
    else
        on_thread_event(showing->state, showing->title, event);
}

const struct view trace_view = {
    "trace",
    {".trace.json", ".trace"},
    .timing = VIEW_SPOOLED,
    .kinds = EVENT_BIT(EVENT_BEGIN) | EVENT_BIT(EVENT_END) | EVENT_BIT(EVENT_CODE) |
             EVENT_BIT(EVENT_TRUTH) | EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_START_FAILED) |
             EVENT_BIT(EVENT_STOPPED) | EVENT_BIT(EVENT_TICK) | EVENT_BIT(EVENT_VERDICT),
    .on_event = on_event,
    .state_size = sizeof(struct trace)};
