#include "run/driver.h"

#include "run/handover.h"
#include "run/reports.h"
#include "run/sharing.h"

#include <pthread.h>

struct driven_isolate {
    bool accepted;             /* by the adapter */
    unsigned log_switches;     /* that are under way */
    uint64_t log_switch_began; /* the latest moment */
    pthread_mutex_t control;   /* a simulated one, which keeps starts and stops apart */
};

/* The VM's hooks have no context to be handed. */
static struct driver {
    struct run *run;
    const struct profsim_adapter *adapter;
    const struct run_request *request;
    struct run_result *result;
    struct recordings *recordings;
    struct driven_isolate *isolates;
    bool set_up, sampling_began;
} driver;

/* Calls one of the adapter's callbacks, if it has it. */
#define TELL(callback, ...)                        \
    do {                                           \
        if (driver.adapter->callback) {            \
            sim_guest_enter();                     \
            driver.adapter->callback(__VA_ARGS__); \
            sim_guest_leave();                     \
        }                                          \
    } while (0)

/* The same for one that can fail; says whether it succeeded. */
#define ASK(callback, ...)        \
    (!driver.adapter->callback || \
     (sim_guest_enter(), answered(#callback, driver.adapter->callback(__VA_ARGS__))))

static bool answered(const char *callback, int error)
{
    sim_guest_leave();
    if (error && !driver.run->resource_refused)
        check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
                   "the adapter's %s failed with %d, though nothing was refused to it", callback,
                   error);
    return !error;
}

static struct run_isolate *isolate_of(const struct sim_vm_thread *vm)
{
    return vm->isolate->data;
}

static struct driven_isolate *driven(const struct sim_vm_thread *vm)
{
    return &driver.isolates[isolate_of(vm)->index];
}

/* Returns the thread as the adapter sees it, with its registers brought up to date. */
static struct profsim_thread *shown(const struct sim_vm_thread *vm)
{
    struct run_thread *thread = vm->data;

    thread->shown.registers = (struct sim_registers){vm->cpu->pc, vm->cpu->sp, vm->cpu->fp};
    return &thread->shown;
}

static void isolate_begins(struct sim_vm_thread *first)
{
    first->isolate->data =
        &driver.run->isolates[first->isolate->script - driver.run->scenario->isolates];
    driven(first)->accepted = driver.set_up && ASK(isolate_created, &isolate_of(first)->shown);
}

static void destroy(struct run_isolate *isolate)
{
    if (driver.isolates[isolate->index].accepted) {
        driver.isolates[isolate->index].accepted = false;
        TELL(isolate_destroyed, &isolate->shown);
    }
}

static void isolate_ends(struct sim_vm_thread *first)
{
    destroy(isolate_of(first));
}

static void thread_begins(struct sim_vm_thread *vm)
{
    struct run_thread *thread = &isolate_of(vm)->threads[vm->script - vm->isolate->script->threads];

    vm->data = thread;
    thread->vm = vm;
    thread->shown.published = &vm->published;
    thread->attached = driven(vm)->accepted && ASK(thread_started, shown(vm));
    if (thread->attached)
        EMIT(EVENT_ATTACHED, .thread = thread);
}

static void thread_ends(struct sim_vm_thread *vm)
{
    struct run_thread *thread = vm->data;

    if (thread->attached) {
        EMIT(EVENT_DETACHING, .thread = thread);
        thread->detaching = true;
        /* In a child it goes on to destroy the isolate. */
        if (!vm->script->ends_abruptly || !(driver.adapter->claims & PROFSIM_DOES_NO_HARM) ||
            driver.run->in_child)
            TELL(thread_ending, shown(vm));
    }
    thread->attached = false;
    thread->ended = true;
}

/* These two go around a callback. A profile that stops meanwhile stays open until the second. */
static struct occasion begin_occasion(const struct sim_vm_thread *vm, const char *name)
{
    isolate_of(vm)->occasions_waiting++;
    return (struct occasion){events_next_moment(), .name = name};
}

static void end_occasion(const struct sim_vm_thread *vm, const struct occasion *occasion)
{
    EMIT(EVENT_OCCASION, .thread = vm->data, .occasion = occasion);
    isolate_of(vm)->occasions_waiting--;
}

enum side {
    BEFORE,
    AFTER
};

/* The checks go by the order in which things happen, so weak memory must keep it where they do. A
 * start or a stop sees what the isolate's threads have done, and they see what it or a code event
 * has done once that has returned. A real VM's own locks give as much. */
static void order_with_isolate(const struct sim_vm_thread *vm, enum side side)
{
    for (uint32_t i = 0; i < vm->isolate->script->thread_count; i++) {
        const struct sim_vm_thread *other = isolate_of(vm)->threads[i].vm;

        if (other && other != vm)
            sim_thread_share_view(side == BEFORE ? other->os : vm->os,
                                  side == BEFORE ? vm->os : other->os);
    }
}

/* These two go around a start, a stop or a switch of the log. */
static void begin_change(const struct sim_vm_thread *vm)
{
    order_with_isolate(vm, BEFORE);
    EMIT(EVENT_SAMPLING_MAY_CHANGE, .thread = vm->data);
}

static void end_change(const struct sim_vm_thread *vm)
{
    order_with_isolate(vm, AFTER);
    EMIT(EVENT_SAMPLING_SETTLED, .thread = vm->data);
}

static void deoptimize(struct sim_vm_thread *vm, const struct sim_code_event *event)
{
    struct occasion occasion = begin_occasion(vm, event->reason);

    occasion.code = event->code;
    for (occasion.point = event->code->deopt_points; occasion.point->id != event->deopt_id;)
        occasion.point++;
    occasion.accepted = ASK(code_event, shown(vm), event);
    end_occasion(vm, &occasion);
}

static void code(struct sim_vm_thread *vm, const struct sim_code_event *event)
{
    EMIT(EVENT_CODE, .thread = vm->data, .code = event);
    if (!driven(vm)->accepted)
        return;
    if (event->change == SIM_CODE_DEOPTIMIZED)
        deoptimize(vm, event);
    else
        (void)ASK(code_event, shown(vm), event);
    order_with_isolate(vm, AFTER);
}

static void c_code(const struct sim_code *code)
{
    EMIT(EVENT_C_CODE, .code = &(struct sim_code_event){.change = SIM_CODE_CREATED, .code = code});
}

static void truth_changed(struct sim_vm_thread *vm)
{
    EMIT(EVENT_TRUTH, .thread = vm->data);
}

static void spent(struct sim_vm_thread *vm, uint64_t ns, bool on_cpu)
{
    if (on_cpu || !driver.run->settings.cpu_time)
        EMIT(EVENT_TIME_SPENT, .thread = vm->data, .ns = ns);
}

static void switch_log(struct sim_vm_thread *vm, const struct sim_notice *notice)
{
    struct run_isolate *isolate = isolate_of(vm);
    bool alone = driven(vm)->log_switches++ == 0;
    uint64_t began = driven(vm)->log_switch_began = events_next_moment();

    isolate->log_changed = NOT_YET;
    begin_change(vm);
    if (ASK(notice, shown(vm), notice)) {
        isolate->logging = notice->on;
        driver.sampling_began |= notice->on;
    }
    /* Of two switches that overlap, either may have come last. */
    if (alone && driven(vm)->log_switch_began == began)
        isolate->log_changed = events_next_moment();
    driven(vm)->log_switches--;
    end_change(vm);
}

static void note_drain(struct run_isolate *isolate, bool resumes)
{
    driver.run->drain_was_paused |= !resumes;
    if (!resumes)
        isolate->drain_resumed_ns = NOT_YET;
    else if (isolate->drain_resumed_ns == NOT_YET)
        isolate->drain_resumed_ns = sim_now();
}

static void notice(struct sim_vm_thread *vm, const struct sim_notice *notice)
{
    if (!driven(vm)->accepted)
        return;
    if (notice->kind == SIM_NOTICE_DRAIN)
        note_drain(isolate_of(vm), notice->on);
    if (notice->kind == SIM_NOTICE_LOG && (driver.adapter->claims & PROFSIM_TICK_LOG)) {
        switch_log(vm, notice);
    } else if (notice->kind == SIM_NOTICE_SAMPLE || notice->kind == SIM_NOTICE_ALLOCATION) {
        struct occasion occasion =
            begin_occasion(vm, notice->kind == SIM_NOTICE_SAMPLE ? NULL : notice->name);

        occasion.bytes = notice->bytes;
        occasion.accepted = ASK(notice, shown(vm), notice);
        end_occasion(vm, &occasion);
    } else if (sharing_before_notice(vm->data, notice)) {
        (void)ASK(notice, shown(vm), notice);
        sharing_after_notice(vm->data, notice);
    }
}

/* Threads of one isolate take turns to start and stop, under a lock that is the embedder's. */
static void take_control(const struct sim_vm_thread *vm, int (*operation)(pthread_mutex_t *))
{
    if (vm->isolate->script->thread_count > 1) {
        sim_guest_enter();
        operation(&driven(vm)->control);
        sim_guest_leave();
    }
}

static void start(struct sim_vm_thread *vm, const struct sim_action *action)
{
    struct run_isolate *isolate = isolate_of(vm);
    struct profsim_start start = {.title = action->text,
                                  .interval_ns = action->start.interval_ns,
                                  .max_samples = action->start.max_samples};

    if (!driven(vm)->accepted)
        return;
    EMIT(EVENT_START_ASKED, .thread = vm->data, .title = start.title);
    take_control(vm, pthread_mutex_lock);
    begin_change(vm);

    struct recording *recording = recordings_start(driver.recordings, isolate, &start);

    /* The harness makes the list of a profiler that hands none over. */
    if (start.max_samples == UINT64_MAX && !(driver.adapter->claims & PROFSIM_PROFILES))
        start.max_samples = 0;

    bool wanted = recording || (driver.adapter->claims & PROFSIM_REFUSES_MISUSE);
    bool started = wanted && ASK(start, shown(vm), &start);

    if (recording) {
        recordings_started(driver.recordings, isolate, recording, started);
        driver.sampling_began |= started;
    }
    end_change(vm);
    take_control(vm, pthread_mutex_unlock);
}

static void stop(struct sim_vm_thread *vm, const char *title)
{
    struct run_isolate *isolate = isolate_of(vm);

    if (!driven(vm)->accepted)
        return;
    EMIT(EVENT_STOP_ASKED, .thread = vm->data, .title = title);
    take_control(vm, pthread_mutex_lock);
    begin_change(vm);

    bool running = recordings_stop(driver.recordings, isolate, title, run_place_of(vm->os));

    if (running || (driver.adapter->claims & PROFSIM_REFUSES_MISUSE))
        (void)ASK(stop, &isolate->shown, title);
    if (running) {
        handover_end(isolate);
        recordings_stopped(driver.recordings, isolate);
    }
    end_change(vm);
    take_control(vm, pthread_mutex_unlock);
}

static void take(struct sim_vm_thread *vm, const char *title)
{
    struct run_isolate *isolate = isolate_of(vm);

    if (!driven(vm)->accepted)
        return;
    take_control(vm, pthread_mutex_lock);
    order_with_isolate(vm, BEFORE);
    isolate->stopping = recordings_running(driver.recordings, isolate, title);

    struct part part = handover_begin_part(isolate, run_place_of(vm->os));

    if (isolate->stopping || (driver.adapter->claims & PROFSIM_REFUSES_MISUSE))
        part.taken = ASK(take, &isolate->shown, title);
    if (isolate->stopping)
        handover_end_part(isolate, &part);
    isolate->stopping = NULL;
    order_with_isolate(vm, AFTER);
    take_control(vm, pthread_mutex_unlock);
}

static void scripts_end(struct sim_vm_thread *last)
{
    const char *title;

    for (size_t next = 0;
         (title = recordings_next_running(driver.recordings, isolate_of(last), &next));)
        if (driver.run->settings.abrupt_teardown)
            recordings_abandon(driver.recordings, isolate_of(last), title);
        else
            stop(last, title);
}

/* Grows whenever the profiler sets about a sample. */
static uint64_t samples_begun(void)
{
    return driver.run->tick_count + driver.run->counters->items[OS_RAISED].count;
}

static void request_sample(struct sim_vm_thread *vm)
{
    struct run_thread *thread = vm->data;

    take_control(vm, pthread_mutex_lock);
    if (thread->attached && (thread->isolate->running_count > 0 || thread->isolate->logging)) {
        uint64_t before = samples_begun();

        EMIT(EVENT_SCRIPTED_SIGNAL, .thread = thread);
        TELL(request_sample, shown(vm));
        if (samples_begun() == before && !driver.run->resource_refused)
            check_fire(checker_of(CHECK_LOST_TICK), vm->os,
                       "request_sample returned for '%s', and the profiler had neither raised its "
                       "signal nor reported a tick",
                       thread->shown.name);
    }
    take_control(vm, pthread_mutex_unlock);
}

/* Before any profiler has begun to sample, the signal could only kill the process. A profiler that
 * has to be asked cannot be asked about a thread that runs no script. */
static void send_signal(struct sim_vm_thread *vm, struct sim_thread *target)
{
    if (driver.adapter->request_sample) {
        if (target == vm->os)
            request_sample(vm);
    } else if (driver.sampling_began) {
        sharing_send_tick(vm, target);
    }
}

static void safepoint(struct sim_vm_thread *vm)
{
    struct run_thread *thread = vm->data;

    if (!thread->attached)
        return;
    thread->last_safepoint = events_next_moment();
    TELL(safepoint, shown(vm));
}

static void sweep_step(struct sim_vm_thread *vm)
{
    struct run_thread *thread = vm->data;
    uint64_t only = driver.request->sweep_step;

    if (isolate_of(vm)->running_count == 0 && !isolate_of(vm)->logging)
        return;

    uint64_t step = ++driver.result->sweep_steps;

    if (only ? only != step : !sweep_takes(driver.request->sweep_dense, step))
        return;
    thread->sweep_step = step;
    send_signal(vm, vm->os);
    thread->sweep_step = 0;
    TELL(drain, shown(vm));
}

static void tear_down(void)
{
    if (driver.set_up)
        TELL(teardown, );
    reports_finish();
}

/* ---- The child of a fork ---- */

void driver_enter_child(struct sim_vm_thread *vm, struct recordings *recordings)
{
    bool survives = driver.adapter->claims & PROFSIM_SURVIVES_FORK;

    driver.recordings = recordings;
    driver.sampling_began = false;
    for (uint32_t i = 0; i < driver.run->scenario->isolate_count; i++)
        driver.isolates[i] =
            (struct driven_isolate){.accepted = driver.isolates[i].accepted && survives};
    for (size_t i = 0; i < driver.run->thread_count; i++) {
        struct run_thread *thread = &driver.run->threads[i];

        thread->ended = thread != vm->data;
        thread->attached &= survives && !thread->ended;
        if (thread->attached)
            EMIT(EVENT_ATTACHED, .thread = thread);
    }
}

/* The new program knows nothing of the profiler, and runs long enough for its timers to expire. */
static void execute(struct sim_vm_thread *vm)
{
    const struct sim_scenario *scenario = driver.run->scenario;

    ((struct run_thread *)vm->data)->attached = false;
    notice(vm, &(struct sim_notice){.kind = SIM_NOTICE_EXEC, .on = true});
    sim_exec();
    if (driver.adapter->claims & PROFSIM_SURVIVES_FORK &&
        sim_signal_is_masked_or_ignored(driver.run->signal))
        check_fire(checker_of(CHECK_HANDLER_LEFT), vm->os,
                   "the program that it executes finds %s blocked or ignored",
                   sim_signal_name(driver.run->signal));
    sim_spend(2 * scenario->sampler.interval_ns + scenario->sampler.jitter_ns +
              scenario->sampler.granularity_ns + scenario->sampler.latency_ns);
}

static void child_ends(struct sim_vm_thread *vm, bool execs)
{
    bool tidies = !execs && driver.adapter->claims & PROFSIM_SURVIVES_FORK;

    if (execs)
        execute(vm);
    if (tidies) {
        scripts_end(vm);
        thread_ends(vm);
        for (uint32_t i = 0; i < driver.run->scenario->isolate_count; i++)
            destroy(&driver.run->isolates[i]);
        tear_down();
    }
    sim_exit(tidies);
}

/* ---- The whole run ---- */

struct sim_vm_hooks driver_begin(struct run *run, const struct run_request *request,
                                 struct run_result *result, struct recordings *recordings,
                                 struct sim_arena *arena)
{
    driver = (struct driver){
        run,
        run->adapter,
        request,
        result,
        recordings,
        .isolates = sim_arena_alloc(arena, run->scenario->isolate_count * sizeof *driver.isolates)};
    return (struct sim_vm_hooks){
        .isolate_begins = isolate_begins,
        .thread_begins = thread_begins,
        .scripts_end = scripts_end,
        .thread_ends = thread_ends,
        .isolate_ends = isolate_ends,
        .code = code,
        .c_code = c_code,
        .notice = notice,
        .start = start,
        .stop = stop,
        .take = run->adapter->take && run->adapter->claims & PROFSIM_PROFILES ? take : NULL,
        .signal = send_signal,
        .program_signal = sharing_program_signal,
        .displace = sharing_displace,
        .spent = spent,
        .child_ends = child_ends,
        .step = request->sweep ? sweep_step : NULL,
        .safepoint = run->adapter->safepoint ? safepoint : NULL,
        .truth_changed = events_listeners[EVENT_TRUTH] ? truth_changed : NULL,
    };
}

void driver_main(void *vm)
{
    driver.set_up = ASK(setup, &driver.run->settings);
    sharing_begin(driver.run);
    sim_vm_run(vm);
    tear_down();
}
