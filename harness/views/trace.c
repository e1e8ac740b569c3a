#include "views/trace.h"

#include <string.h>

static struct trace_thread *thread_of(const struct trace *trace,
                                      const struct sim_thread_script *script)
{
    return &trace->threads.items[*sim_map_find(&trace->by_script, (uintptr_t)script)];
}

/* ---- The truth ---- */

static const char *state_of(const struct sim_truth *truth)
{
    if (truth->collecting)
        return "(garbage collector)";
    return truth->stack == SIM_EMPTY_STACK && truth->idleness == SIM_IDLING ? "(idle)" : NULL;
}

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

static void on_truth(void *data, const struct sim_vm_thread *vm, const struct sim_stacks *all)
{
    struct trace *trace = data;
    struct trace_thread *thread = thread_of(trace, vm->script);
    const struct sim_stack *stacks = all->items;
    uint32_t innermost = vm->truth.stack, kept = innermost;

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
    thread->state = state_of(&vm->truth);
    if (thread->state)
        trace_event(&trace->events, thread->track, sim_now(), TRACE_BEGIN, "state", thread->state);
}

static void on_code(void *data, const struct sim_vm_thread *vm, const struct sim_code_event *event)
{
    static const char *const names[] = {[SIM_CODE_CREATED] = "code created",
                                        [SIM_CODE_MOVED] = "code moved",
                                        [SIM_CODE_FREED] = "code freed",
                                        [SIM_CODE_DEOPTIMIZED] = "deopt",
                                        [SIM_CODE_BAILED_OUT] = "bailout"};
    struct trace *trace = data;
    struct trace_events *events = &trace->events;

    trace_event(events, thread_of(trace, vm->script)->track, sim_now(), TRACE_INSTANT, "code",
                names[event->change]);
    trace_text(events, "function", event->code->function.name);
    trace_number(events, "optimized", event->code->optimized);
    trace_number(events, "size", event->code->size);
    trace_text(events, "reason", event->reason);
}

/* ---- The profiler ---- */

static void on_profile(void *data, const struct sim_vm_isolate *isolate, const char *title,
                       bool running)
{
    struct trace *trace = data;

    if (trace->title && strcmp(title, trace->title) != 0)
        return;
    if (running)
        sim_map_at(&trace->recording, (uintptr_t)isolate);
    else
        sim_map_remove(&trace->recording, (uintptr_t)isolate);
    trace_event(&trace->events, thread_of(trace, isolate->script->threads)->track, sim_now(),
                TRACE_INSTANT, "profile", running ? "start" : "stop");
    trace_text(&trace->events, "title", title);
}

/* A tick is written once its verdict is known. Readers sort events by time. */
static void on_tick(void *data, const struct sim_vm_thread *vm, const struct sim_stacks *stacks,
                    const struct tick *tick)
{
    struct trace *trace = data;

    if (trace->title && !sim_map_find(&trace->recording, (uintptr_t)vm->isolate))
        return;
    trace->stacks = stacks;
    *sim_map_at(&trace->waiting_times, tick->number) = tick->time_ns;
    *sim_map_at(&trace->waiting_threads, tick->number) = (uintptr_t)vm->script;
}

static void on_verdict(void *data, const struct sim_vm_thread *vm, const struct tick *tick,
                       enum verdict verdict, const struct profsim_sample *sample,
                       const char *reason)
{
    struct trace *trace = data;
    struct trace_events *events = &trace->events;

    if (tick->number == 0 || !sim_map_remove(&trace->waiting_times, tick->number))
        return;
    sim_map_remove(&trace->waiting_threads, tick->number);

    const struct sim_routine *routine = trace->stacks->items[tick->truth.stack].routine;
    const char *state = state_of(&tick->truth);
    trace_event(events, thread_of(trace, vm->script)->track, tick->time_ns, TRACE_INSTANT, "tick",
                verdict_names[verdict]);
    trace_number(events, "tick", tick->number);
    trace_text(events, "true", state ? state : routine ? routine->name : "(program)");
    if (sample && sample->frames && sample->depth > 0)
        trace_text(events, "sampled", sample->frames[0].name);
    trace_text(events, "reason", reason);
    trace_number(events, "scenario_line", tick->place.line);
}

const struct run_observer trace_observer = {.code = on_code,
                                            .truth = on_truth,
                                            .profile = on_profile,
                                            .tick = on_tick,
                                            .verdict = on_verdict};

/* ---- The file ---- */

static void name_track(struct trace *trace, struct trace_track track, const char *what,
                       const char *name)
{
    trace_event(&trace->events, track, 0, TRACE_METADATA, "__metadata", what);
    trace_text(&trace->events, "name", name);
}

void trace_begin(struct trace *trace, FILE *out, const struct sim_scenario *scenario,
                 const char *title)
{
    *trace = (struct trace){.title = title};
    trace_events_begin(&trace->events, out);
    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        const struct sim_isolate_script *isolate = &scenario->isolates[i];
        /* Viewers take the thread whose id is the process's for the main one. */
        uint32_t pid = (uint32_t)trace->threads.count + 1;

        name_track(trace, (struct trace_track){pid, pid}, "process_name", isolate->name);
        for (uint32_t t = 0; t < isolate->thread_count; t++) {
            struct trace_track track = {pid, pid + t};

            *sim_map_at(&trace->by_script, (uintptr_t)&isolate->threads[t]) = trace->threads.count;
            *SIM_PUSH(trace->threads) = (struct trace_thread){.track = track};
            name_track(trace, track, "thread_name", isolate->threads[t].name);
        }
    }
}

void trace_end(struct trace *trace, uint64_t end_ns)
{
    SIM_EACH (thread, trace->threads)
        leave_to_depth(trace, thread, 0, end_ns);
    for (size_t i = 0; i < trace->waiting_times.capacity; i++) {
        struct sim_map_slot tick = trace->waiting_times.slots[i];

        if (!tick.key)
            continue;
        uint64_t script = *sim_map_find(&trace->waiting_threads, tick.key);
        trace_event(&trace->events,
                    trace->threads.items[*sim_map_find(&trace->by_script, script)].track,
                    tick.value, TRACE_INSTANT, "tick", "unjudged");
        trace_number(&trace->events, "tick", tick.key);
    }
    trace_events_end(&trace->events);
}

void trace_free(struct trace *trace)
{
    SIM_EACH (thread, trace->threads)
        free(thread->calls.items);
    free(trace->threads.items);
    sim_map_free(&trace->by_script);
    sim_map_free(&trace->recording);
    sim_map_free(&trace->waiting_times);
    sim_map_free(&trace->waiting_threads);
}
