/* A run as the log of V8's --prof, from the VM's own frames and code events. It has every tick
 * that reached a thread of the VM, or with a title those that fell while it ran on the thread's
 * isolate.
 *
 * - Baseline and optimised code is JS code marked ~ and *, with code-source-info for lines and
 *   inlining. A builtin or a stub is Builtin, and a regexp is RegExp.
 * - A native is a Callback, at one address for the whole run. Internals are the same under the
 *   native walker, and otherwise left out.
 * - A move is code-move. If a tick finds a frame still in the old copy, that copy is created
 *   again first. A free is code-delete, unless it is silent, and a deopt is code-deopt.
 * - A script is script-source with empty lines only. A line past 1,000,000 becomes that one.
 * - Managed code, a collection, compiling, a native and idleness are the states 0, 1, 4, 6 and
 *   8. Anything else is 5.
 * - A collection, or no function on the stack, is a tick with no frames in the bytecode handler
 *   (runtime), which readers hide.
 * - A stack deeper than max_depth is the innermost physical frames that fit, and then
 *   (truncated). V8's limit of 255 does not apply. */
#include "run/recordings.h"
#include "v8log/v8_tick.h"
#include "v8log/write/code.h"
#include "v8log/write/field.h"
#include "views/formats.h"

#include <inttypes.h>

struct v8log {
    FILE *out;
    const struct sim_scenario *scenario;
    struct v8code code;

    /* The tick that is being written */
    SIM_ARRAY(uintptr_t) addresses; /* innermost first */
    uint32_t depth;                 /* of those, with the functions inlined in them */
    bool external;                  /* the first is a C function */
};

static enum v8_state state_of(const struct tick *tick)
{
    static const enum v8_state states[] = {
        [SIM_STATE_EMBEDDER] = V8_OTHER,    [SIM_STATE_MANAGED] = V8_JS,
        [SIM_STATE_NATIVE] = V8_EXTERNAL,   [SIM_STATE_GC] = V8_GC,
        [SIM_STATE_COMPILER] = V8_COMPILER, [SIM_STATE_DEOPT] = V8_OTHER,
        [SIM_STATE_UNWINDING] = V8_OTHER};

    return sim_pseudo_frame_of(&tick->truth) == SIM_PSEUDO_IDLE ? V8_IDLE : states[tick->state];
}

/* Readers take an address that is not the first for a return address, which follows its call. */
static void add_native(struct v8log *log, const char *name)
{
    uintptr_t address = v8code_native(&log->code, name);

    log->external |= log->addresses.count == 0;
    address += log->addresses.count > 0;
    *SIM_PUSH(log->addresses) = address;
}

static void add_managed(struct v8log *log, const struct sim_vm_frame *frame)
{
    uintptr_t address = frame->return_address;

    if (log->addresses.count == 0)
        address = frame->instruction;
    else if (address - frame->code.start >= frame->code.size)
        address = frame->instruction + 1; /* V8's code never ends with a call, and this may. */
    v8code_require(&log->code, &frame->code);
    *SIM_PUSH(log->addresses) = address;
}

/* Returns false if the stack has reached the scenario's limit, and has been marked as cut. */
static bool make_room(struct v8log *log, uint32_t depth)
{
    if (log->depth > 0 && log->depth + depth > log->scenario->profiler.max_depth) {
        *SIM_PUSH(log->addresses) = V8CODE_TRUNCATED + 1;
        return false;
    }
    log->depth += depth;
    return true;
}

static bool is_shown(const struct v8log *log, const struct sim_vm_frame *frame)
{
    return !frame->hidden && (frame->routine->kind != SIM_ROUTINE_INTERNAL ||
                              log->scenario->profiler.walker == SIM_WALKER_NATIVE);
}

static void add_frames(struct v8log *log, const struct sim_vm_thread *thread,
                       const struct sim_stack *truth)
{
    size_t count = sim_vm_frame_count(thread);
    uint32_t framed_depth = 0;

    /* A native is published a few steps before its frame is built, and withdrawn a few after. */
    for (size_t i = 0; i < count; i++)
        framed_depth += sim_vm_frame(thread, i).depth;
    if (truth->depth > framed_depth && make_room(log, 1))
        add_native(log, truth->routine->name);

    for (size_t i = 0; i < count; i++) {
        struct sim_vm_frame frame = sim_vm_frame(thread, i);

        if (!is_shown(log, &frame))
            continue;
        if (!make_room(log, frame.depth))
            return;
        if (frame.code.function.kind == SIM_CODE_NATIVE)
            add_native(log, frame.routine->name);
        else
            add_managed(log, &frame);
    }
}

static void write_tick(const struct v8log *log, enum v8_state state)
{
    uintptr_t first = log->addresses.count > 0 ? log->addresses.items[0] : V8CODE_RUNTIME;

    fputs("tick", log->out);
    v8field_address(log->out, log->external ? V8CODE_RUNTIME : first);
    v8field_now(log->out);
    fputs(log->external ? ",1" : ",0", log->out);
    v8field_address(log->out, log->external ? first : 0);
    fprintf(log->out, ",%d", (int)state);
    for (size_t i = 1; i < log->addresses.count; i++)
        v8field_address(log->out, log->addresses.items[i]);
    fputc('\n', log->out);
}

static void on_tick(struct v8log *log, const struct run_event *event)
{
    const struct tick *tick = event->tick;

    log->addresses.count = 0;
    log->depth = 0;
    log->external = false;
    if (!tick->truth.collecting)
        add_frames(log, event->thread->vm, &event->run->rules.stacks->items[tick->truth.stack]);
    if (log->addresses.count == 1 + V8_CALLERS_MAX) /* It would pass for one that V8 cut. */
        *SIM_PUSH(log->addresses) = V8CODE_RUNTIME + 1;
    write_tick(log, state_of(tick));
}

static void on_begin(struct v8log *log, FILE *out, const struct sim_scenario *scenario)
{
    *log = (struct v8log){.out = out, .scenario = scenario};
    fputs("v8-version,11,3,244,8,-profsim,0\n", out); /* that of Node.js 20 */
    fprintf(out, "profiler,begin,%" PRIu64 "\n",
            SIM_MIN((scenario->sampler.interval_ns + 999) / 1000, (uint64_t)INT32_MAX));
    v8code_begin(&log->code, out, scenario);
}

/* The log has the true stacks of those that reached a handler. V8's tools pass this record over. */
static void write_losses(const struct v8log *log, const char *title, const struct run_event *event)
{
    uint64_t lost = recording_lost(event->run, event->recording);

    if (lost > 0 && (!title || strcmp(title, event->recording->title) == 0))
        fprintf(log->out, "profiler,lost,%" PRIu64 "\n", lost);
}

static void on_end(struct v8log *log)
{
    fputs("profiler,end\n", log->out);
    v8code_free(&log->code);
    free(log->addresses.items);
}

static void on_event(void *data, const struct run_event *event)
{
    const struct showing *showing = data;
    struct v8log *log = showing->state;

    if (event->kind == EVENT_BEGIN)
        on_begin(log, showing->stream, event->run->scenario);
    else if (event->kind == EVENT_CODE)
        v8code_event(&log->code, event->thread->vm, event->code);
    else if (event->kind == EVENT_END)
        on_end(log);
    else if (event->kind == EVENT_CLOSED)
        write_losses(log, showing->title, event);
    else if (recordings_cover(event->isolate, showing->title))
        on_tick(log, event);
}

const struct view v8log_view = {"v8log",
                                {".log"},
                                .timing = VIEW_SPOOLED,
                                .kinds = EVENT_BIT(EVENT_BEGIN) | EVENT_BIT(EVENT_END) |
                                         EVENT_BIT(EVENT_CODE) | EVENT_BIT(EVENT_TICK) |
                                         EVENT_BIT(EVENT_CLOSED),
                                .on_event = on_event,
                                .state_size = sizeof(struct v8log)};
