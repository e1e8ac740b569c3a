/* Passes what the VM does on to the adapter, as guest code. */
#include "run/checks/checks.h"

/* Calls one of the adapter's callbacks, if it has it. */
#define TELL(callback, ...)                                  \
    do {                                                     \
        if (current_session->adapter->callback) {            \
            sim_guest_enter();                               \
            current_session->adapter->callback(__VA_ARGS__); \
            sim_guest_leave();                               \
        }                                                    \
    } while (0)

/* The same for one that can fail; says whether it succeeded. */
#define ASK(callback, ...)                  \
    (!current_session->adapter->callback || \
     (sim_guest_enter(), answered(#callback, current_session->adapter->callback(__VA_ARGS__))))

static bool answered(const char *callback, int error)
{
    sim_guest_leave();
    if (error && !current_session->resource_refused)
        violation(current_session, CHECK_PROFILER_ERROR, sim_thread_self(),
                  "the adapter's %s failed with %d, though nothing was refused to it", callback,
                  error);
    return !error;
}

static struct session_isolate *isolate_of(const struct sim_vm_thread *vm)
{
    return vm->isolate->data;
}

/* Returns the thread as the adapter sees it, with its registers brought up to date. */
static struct profsim_thread *shown(const struct sim_vm_thread *vm)
{
    struct session_thread *thread = vm->data;

    thread->shown.registers = (struct sim_registers){vm->cpu->pc, vm->cpu->sp, vm->cpu->fp};
    return &thread->shown;
}

static void isolate_begins(struct sim_vm_thread *first)
{
    struct session *session = current_session;
    struct session_isolate *isolate = sim_arena_alloc(&session->arena, sizeof *isolate);

    isolate->shown.name = first->isolate->script->name;
    isolate->shown.settings = &session->settings;
    isolate->vm = first->isolate;
    first->isolate->data = *SIM_PUSH(session->isolates) = isolate;
    isolate->accepted = session->set_up && ASK(isolate_created, &isolate->shown);
}

static void isolate_ends(struct sim_vm_thread *first)
{
    if (isolate_of(first)->accepted)
        TELL(isolate_destroyed, &isolate_of(first)->shown);
}

static void thread_begins(struct sim_vm_thread *vm)
{
    struct session *session = current_session;
    struct session_thread *thread = sim_arena_alloc(&session->arena, sizeof *thread);

    thread->vm = vm;
    thread->isolate = isolate_of(vm);
    thread->shown.name = vm->script->name;
    thread->shown.isolate = &thread->isolate->shown;
    thread->shown.published = &vm->published;
    vm->data = *SIM_PUSH(session->threads) = thread;
    thread->attached = thread->isolate->accepted && ASK(thread_started, shown(vm));
}

static void thread_ends(struct sim_vm_thread *vm)
{
    struct session_thread *thread = vm->data;

    if (thread->attached)
        TELL(thread_ending, shown(vm));
    thread->attached = false;
}

static void code(struct sim_vm_thread *vm, const struct sim_code_event *event)
{
    if (current_session->request->on_event)
        events_on_code(current_session, vm, event);
    OBSERVE(current_session, code, vm, event);
    if (current_session->adapter->claims & PROFSIM_ADDRESSES)
        code_history_add(&current_session->code_history, event, ++current_session->moment);
    if (isolate_of(vm)->accepted)
        (void)ASK(code_event, shown(vm), event);
}

static void c_code(uintptr_t start, size_t size)
{
    if (current_session->adapter->claims & PROFSIM_ADDRESSES)
        code_history_add_hidden(&current_session->code_history, start, size,
                                ++current_session->moment);
}

static void truth_changed(struct sim_vm_thread *vm)
{
    if (current_session->request->on_event)
        events_on_truth(vm);
    OBSERVE(current_session, truth, vm, sim_vm_stacks(current_session->vm));
}

static void notice(struct sim_vm_thread *vm, const struct sim_notice *notice)
{
    struct session_isolate *isolate = isolate_of(vm);

    if (isolate->accepted && ASK(notice, shown(vm), notice) && notice->kind == SIM_NOTICE_LOG &&
        (current_session->adapter->claims & PROFSIM_TICK_LOG)) {
        isolate->logging = notice->on;
        current_session->sampling_began |= notice->on;
    }
}

/* Threads of one isolate take turns to start and stop, under a lock that is the embedder's. */
static void take_control(struct session_isolate *isolate, int (*operation)(pthread_mutex_t *))
{
    if (isolate->vm->script->thread_count > 1) {
        sim_guest_enter();
        operation(&isolate->control);
        sim_guest_leave();
    }
}

static bool refuses_misuse(void)
{
    return current_session->adapter->claims & PROFSIM_REFUSES_MISUSE;
}

static void start_profile(struct sim_vm_thread *vm, const struct profsim_start *start)
{
    struct session *session = current_session;
    struct session_isolate *isolate = isolate_of(vm);

    if (recording_find(isolate, start->title) || isolate->running_count == PROFSIM_PROFILES_MAX) {
        if (refuses_misuse())
            (void)ASK(start, shown(vm), start);
        return;
    }

    struct recording *recording = recording_begin(session, isolate, start);
    OBSERVE(session, profile, isolate->vm, start->title, true);
    bool started = ASK(start, shown(vm), start);
    recording_started(session, isolate, recording, started);
    if (!started)
        OBSERVE(session, profile, isolate->vm, start->title, false);
    session->sampling_began |= started;
}

static void start(struct sim_vm_thread *vm, const struct sim_action *action)
{
    struct session_isolate *isolate = isolate_of(vm);
    bool listed = current_session->request->list_samples || action->start.max_samples != UINT64_MAX;

    if (!isolate->accepted)
        return;
    EVENT(current_session, vm->os, "start", "%s", action->text);
    take_control(isolate, pthread_mutex_lock);
    start_profile(vm,
                  &(struct profsim_start){.title = action->text,
                                          .interval_ns = action->start.interval_ns,
                                          .max_samples = listed ? action->start.max_samples : 0});
    take_control(isolate, pthread_mutex_unlock);
}

static void stop(struct sim_vm_thread *vm, const char *title)
{
    struct session *session = current_session;
    struct session_isolate *isolate = isolate_of(vm);

    if (!isolate->accepted)
        return;
    EVENT(session, vm->os, "stop", "%s", title);
    take_control(isolate, pthread_mutex_lock);

    struct recording *recording = isolate->stopping = recording_find(isolate, title);
    if (recording) {
        sim_vm_settle(isolate->vm);
        recording->stop_called = ++session->moment;
        recording->stop_place = session_place(vm->os);
    }
    if (recording || refuses_misuse())
        (void)ASK(stop, &isolate->shown, title);
    if (recording) {
        recording_stopped(session, isolate, recording);
        OBSERVE(session, profile, isolate->vm, title, false);
    }
    take_control(isolate, pthread_mutex_unlock);
}

static void scripts_end(struct sim_vm_thread *last)
{
    struct session_isolate *isolate = isolate_of(last);

    for (size_t i = 0; i < isolate->titles.count; i++)
        if (isolate->titles.items[i]->running)
            stop(last, isolate->title_names.items[i]);
}

/* Before any profiler has begun to sample, the signal could only kill the process. */
static void send_signal(struct sim_vm_thread *vm, struct sim_thread *target)
{
    (void)vm;
    if (!current_session->sampling_began)
        return;
    current_session->scripted_signals++;
    sim_signal_send(target, current_session->signal);
}

static void spent(struct sim_vm_thread *vm, uint64_t ns, bool on_cpu)
{
    if (!on_cpu && current_session->settings.cpu_time)
        return;
    silence_on_time(current_session, vm->data, ns);
    if (!current_session->request->checks_only)
        true_time_add(isolate_of(vm), &vm->truth, ns);
    session_beat(current_session);
}

static void sweep_step(struct sim_vm_thread *vm)
{
    struct session *session = current_session;
    uint64_t only = session->request->sweep_step;

    if (isolate_of(vm)->running_count == 0 && !isolate_of(vm)->logging)
        return;
    session->result->sweep_steps++;
    if (only && only != session->result->sweep_steps)
        return;
    session->current_sweep_step = session->result->sweep_steps;
    sim_signal_send(vm->os, session->signal);
    session->current_sweep_step = 0;
    TELL(drain, shown(vm));
}

struct sim_vm_hooks driver_hooks(const struct run_request *request)
{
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
        .signal = send_signal,
        .spent = spent,
        .step = request->sweep ? sweep_step : NULL,
        .truth_changed = request->on_event || (request->observer && request->observer->truth)
                             ? truth_changed
                             : NULL,
    };
}

void driver_main(void *data)
{
    struct session *session = data;

    session->set_up = ASK(setup, &session->settings);
    sim_vm_run(session->vm);
    if (session->set_up && session->adapter->teardown) {
        sim_guest_enter();
        session->adapter->teardown();
        sim_guest_leave();
    }
    if (session->adapter->claims & PROFSIM_TOTALS)
        totals_judge(session);
}
