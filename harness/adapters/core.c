/* libprofcore under test. This is all that an embedder has to write, plus the reports. */
#include "adapters/adapters.h"
#include "adapters/core_frames.h"
#include "adapters/core_profile.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The VM describes code in the same terms as the core, so its tables are passed on as they are. */
#define SAME(sim, prof, field)                                                      \
    _Static_assert(sizeof(struct sim) == sizeof(struct prof) &&                     \
                       offsetof(struct sim, field) == offsetof(struct prof, field), \
                   #sim " must match " #prof)
SAME(sim_function, prof_function, bailout);
SAME(sim_frame_row, prof_frame_row, interprets);
SAME(sim_line_row, prof_line_row, inline_id);
SAME(sim_inlined, prof_inlined, call_line);
SAME(sim_deopt_point, prof_deopt_point, frames);
_Static_assert((int)SIM_CODE_SYNTHETIC == PROF_SYNTHETIC &&
                   (int)SIM_FRAME_SIZED == PROF_FRAME_SIZED,
               "the VM's constants must match the core's");

_Static_assert(sizeof(struct prof_coroutine) <= sizeof((struct sim_coroutine *)0)->data,
               "a coroutine must have room for the core's record");

#define NAME_OF(constant, name) name,
static const char *const counters[] = {PROF_COUNTERS(NAME_OF) NULL};

struct isolate {
    struct prof_isolate *core;
    const struct profsim_settings *settings;
    bool reported_tick;            /* the log has, of a wait; guarded as the frames are */
    struct profsim_frame frames[]; /* guarded by the core's lock on the isolate */
};

static uint64_t strays_before;

static struct prof_isolate *core_of(const struct profsim_isolate *isolate)
{
    return ((struct isolate *)isolate->data)->core;
}

static struct prof_registers registers_of(const struct profsim_thread *thread)
{
    return (struct prof_registers){
        .pc = thread->registers.pc, .sp = thread->registers.sp, .fp = thread->registers.fp};
}

static struct prof_function function_of(const struct sim_function *function)
{
    return (struct prof_function){.name = function->name,
                                  .script = function->script,
                                  .kind = (enum prof_kind)function->kind,
                                  .script_id = function->script_id,
                                  .line = function->line,
                                  .column = function->column,
                                  .bailout = function->bailout};
}

static void report(struct isolate *isolate, const struct prof_sample *sample)
{
    struct profsim_sample stack = {.frames = isolate->frames,
                                   .depth = sample->depth,
                                   .incomplete = sample->truncated || sample->depth == 0,
                                   .time_ns = sample->time_ns,
                                   .deferred = sample->deferred};

    for (size_t i = 0; i < sample->depth; i++) {
        isolate->frames[i].name = sample->frames[i].function->name;
        isolate->frames[i].line = sample->frames[i].line;
    }
    if (sample->cause != PROF_BY_TICK)
        profsim_report_stack(sample->thread_data, &stack);
    else if (sample->depth > 0)
        profsim_report_sample(sample->thread_data, &stack);
    else
        profsim_report_loss(sample->thread_data, counters[sample->lost_to]);
}

static void on_sample(void *data, const struct prof_sample *sample)
{
    struct isolate *isolate = data;

    if (sample->waited && !isolate->reported_tick)
        profsim_report_tick(sample->thread_data);
    isolate->reported_tick &= !sample->waited;
    if (sample->cause != PROF_BY_DUMP)
        report(isolate, sample);
}

static bool name_native(void *isolate, uintptr_t address, struct prof_native *native)
{
    const struct sim_code *code = ((struct isolate *)isolate)->settings->find_native(address);

    if (!code)
        return false;
    native->function = function_of(&code->function);
    for (size_t i = 0; i < code->frame_row_count; i++) {
        const struct sim_frame_row *row = &code->frame_rows[i];

        if (row->offset > address - code->start)
            break;
        native->rule = (enum prof_frame_rule)row->rule;
        native->return_offset = row->return_offset;
        native->fp_offset = row->fp_offset;
    }
    if (code->outermost)
        native->rule = PROF_FRAME_OUTERMOST;
    return true;
}

static void after_signal(struct profsim_thread *thread)
{
    enum prof_counter fate = prof_last_signal();

    if (fate != PROF_QUEUED)
        profsim_report_loss(thread, counters[fate]);
}

static void note_strays(void)
{
    strays_before = prof_counter(NULL, PROF_LOST_STRAY);
}

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    note_strays();
    return pthread_atfork(NULL, NULL, note_strays);
}

static void teardown(void)
{
    profsim_report_counter(counters[PROF_LOST_STRAY],
                           prof_counter(NULL, PROF_LOST_STRAY) - strays_before);
}

/* Where a setting is the default that profcore.h gives, it is left to the core. */
#define UNLESS_DEFAULT(setting, documented) ((setting) == (documented) ? 0 : (setting))

static int create_isolate(struct profsim_isolate *shown, int signal)
{
    static const enum prof_walker walkers[] = {[PROFSIM_WALKER_AUTO] = PROF_WALKER_AUTO,
                                               [PROFSIM_WALKER_NATIVE] = PROF_WALKER_NATIVE,
                                               [PROFSIM_WALKER_PC_ONLY] = PROF_WALKER_PC_ONLY};
    const struct profsim_settings *settings = shown->settings;
    struct isolate *isolate =
        malloc(sizeof *isolate + settings->max_depth * sizeof *isolate->frames);

    if (!isolate)
        return PROF_NO_MEMORY;

    /* The return address is where the core looks for it by default. */
    struct prof_options options = {
        .layout = {.caller_fp = SIM_SLOT_CALLER_FP,
                   .exit_callee = SIM_SLOT_EXIT_CALLEE,
                   .saved_exit_fp = SIM_SLOT_SAVED_EXIT_FP,
                   .saved_entry_fp = SIM_SLOT_SAVED_ENTRY_FP},
        .gc_states = 1u << SIM_STATE_GC,
        .unwalkable_states = 1u << SIM_STATE_DEOPT | 1u << SIM_STATE_UNWINDING,
        .interval_ns = UNLESS_DEFAULT(settings->interval_ns, 1000000),
        .cpu_time = settings->cpu_time,
        .walker = walkers[settings->walker],
        .max_depth = UNLESS_DEFAULT(settings->max_depth, 1024),
        .ring_ticks = UNLESS_DEFAULT(settings->ring_ticks, 64),
        .on_sample = on_sample,
        .data = isolate,
        .name_native = settings->find_native ? name_native : NULL,
        .stack_bytes = settings->stack_bytes,
        .no_entry_frames = settings->no_entry_frames,
        .signal = (uint8_t)signal,
        .by_timer = settings->by_timer,
    };
    if (settings->interpreter == SIM_MACHINE_STACK) {
        options.layout.bytecode = SIM_SLOT_BYTECODE;
        options.layout.bytecode_offset = SIM_SLOT_BYTECODE_OFFSET;
    }
    isolate->settings = settings;
    isolate->reported_tick = false;

    enum prof_error error = prof_isolate_create(&options, &isolate->core);
    if (error)
        free(isolate);
    else
        shown->data = isolate;
    return (int)error;
}

static int isolate_created(struct profsim_isolate *isolate)
{
    return create_isolate(isolate, 0);
}

static void isolate_destroyed(struct profsim_isolate *isolate)
{
    if (!isolate->settings->abrupt_teardown)
        prof_log_stop(core_of(isolate));
    for (enum prof_counter counter = 0; prof_counter_name(counter); counter++) {
        uint64_t count = counter == PROF_LOST_STRAY ? 0 : prof_counter(core_of(isolate), counter);

        if (count > 0)
            profsim_report_counter(prof_counter_name(counter), count);
    }
    prof_isolate_destroy(core_of(isolate));
    free(isolate->data);
}

static int attach(struct profsim_thread *thread, prof_supply_fn *supply_frames)
{
    const struct sim_published *published = thread->published;
    struct prof_thread_fields fields = {.entry_fp = &published->entry_fp,
                                        .exit_fp = &published->exit_fp,
                                        .anchor = published->anchor,
                                        .state = &published->state,
                                        .tag = &published->tag,
                                        .data = thread};
    struct prof_thread *attached = NULL;

    if (thread->isolate->settings->interpreter == SIM_OWN_STACK)
        fields.supply_frames = supply_frames;

    enum prof_error error = prof_thread_attach(core_of(thread->isolate), &fields, &attached);

    thread->data = error ? NULL : attached;
    return (int)error;
}

static int thread_started(struct profsim_thread *thread)
{
    return attach(thread, core_frames_at_once);
}

static void thread_ending(struct profsim_thread *thread)
{
    prof_thread_detach(thread->data);
}

enum {
    LOAN_BYTES = 64
};

/* The VM's strings last for the whole run, and would hide that the core had not copied one. */
static const char *lend(char loan[LOAN_BYTES], const char *text)
{
    size_t bytes = strlen(text) + 1;

    return bytes <= LOAN_BYTES ? memcpy(loan, text, bytes) : text;
}

static enum prof_error code_created(struct prof_isolate *core, const struct sim_code *code)
{
    /* The core would take code with no rules to keep a frame pointer. */
    static const struct prof_frame_row unknown = {.rule = PROF_FRAME_UNTRUSTED};
    bool has_rules = code->frame_row_count > 0;
    struct prof_function function = function_of(&code->function);
    char name[LOAN_BYTES], script[LOAN_BYTES];

    function.name = lend(name, function.name);
    function.script = *function.script ? lend(script, function.script) : NULL;
    return prof_code_created(
        core,
        &(struct prof_code){
            .start = code->start,
            .size = code->size,
            .function = function,
            .frame_rows = has_rules ? (const struct prof_frame_row *)code->frame_rows : &unknown,
            .frame_row_count = has_rules ? code->frame_row_count : 1,
            .line_rows = (const struct prof_line_row *)code->line_rows,
            .line_row_count = code->line_row_count,
            .inlined = (const struct prof_inlined *)code->inlined,
            .inlined_count = code->inlined_count,
            .deopt_points = (const struct prof_deopt_point *)code->deopt_points,
            .deopt_point_count = code->deopt_point_count,
            .interpreted = code->interpreted,
        });
}

static int code_event(struct profsim_thread *thread, const struct sim_code_event *event)
{
    struct prof_isolate *core = core_of(thread->isolate);
    struct prof_registers registers = registers_of(thread);
    uintptr_t start = event->code->start;

    switch (event->change) {
    case SIM_CODE_CREATED:
        return (int)code_created(core, event->code);
    case SIM_CODE_MOVED:
        if (!event->world_stopped)
            return (int)prof_code_copied(core, event->from, start, event->code->size);
        prof_code_moved(core, event->from, start, event->code->size);
        return 0;
    case SIM_CODE_FREED:
        prof_code_freed(core, start);
        return 0;
    case SIM_CODE_DEOPTIMIZED:
        return thread->data ? (int)prof_code_deoptimized(thread->data, &registers, start,
                                                         event->deopt_id, event->reason)
                            : 0;
    case SIM_CODE_BAILED_OUT:
        return (int)prof_code_bailed_out(core, start, event->reason);
    }
    return 0;
}

struct dump {
    struct profsim_thread *thread;
    enum prof_walker walker;
    bool reenter, reentered;
};

static void print_dump(void *data, const struct prof_sample *sample)
{
    struct dump *dump = data;
    struct prof_registers registers = registers_of(dump->thread);

    report(dump->thread->isolate->data, sample);
    if (dump->reenter) {
        dump->reenter = false;
        dump->reentered = prof_dump_stack(dump->thread->data, &registers, dump->walker, print_dump,
                                          dump) != PROF_BUSY;
    }
}

static int dump_stack(struct profsim_thread *thread, const struct sim_notice *notice)
{
    struct prof_registers registers = registers_of(thread);
    struct dump dump = {thread, notice->on ? PROF_WALKER_NATIVE : PROF_WALKER_AUTO, notice->reenter,
                        false};
    enum prof_error error =
        prof_dump_stack(thread->data, &registers, dump.walker, print_dump, &dump);

    return error ? (int)error : dump.reentered;
}

/* A tick that comes with the wrong data has gone to another isolate's log. */
static void log_tick(void *isolate, const struct prof_raw_tick *tick)
{
    if (isolate != ((struct profsim_thread *)tick->thread_data)->isolate)
        return;
    if (tick->waited) {
        profsim_report_tick(tick->thread_data);
        ((struct isolate *)((struct profsim_isolate *)isolate)->data)->reported_tick = true;
    }
    profsim_report_raw(tick->thread_data,
                       &(struct profsim_raw_tick){.time_ns = tick->time_ns,
                                                  .addresses = tick->addresses,
                                                  .count = tick->count,
                                                  .incomplete = tick->truncated,
                                                  .idle = tick->idle,
                                                  .state = tick->state,
                                                  .tag = tick->tag,
                                                  .top = {tick->top[0], tick->top[1]}});
}

/* A scenario may start what runs, or stop what does not. */
static int unless_refusal(enum prof_error error)
{
    bool refusal =
        error == PROF_ALREADY_STARTED || error == PROF_NOT_STARTED || error == PROF_TOO_MANY;

    return refusal ? 0 : (int)error;
}

static void enter_coroutine(const struct profsim_thread *thread, struct sim_coroutine *coroutine)
{
    struct prof_coroutine *record = (struct prof_coroutine *)coroutine->data;

    record->stack_low = coroutine->stack_low;
    record->stack_high = coroutine->stack_high;
    prof_coroutine_entering(thread->data, record, thread->registers.fp);
}

/* An exit frame does in their place, unless C frames are wanted too. */
static bool needs_registers(const struct profsim_thread *thread)
{
    return !thread->published->exit_fp || thread->isolate->settings->walker != PROFSIM_WALKER_AUTO;
}

static int notice(struct profsim_thread *thread, const struct sim_notice *notice)
{
    struct prof_isolate *core = core_of(thread->isolate);
    struct prof_registers registers = registers_of(thread);

    if (notice->kind == SIM_NOTICE_LOG)
        return unless_refusal(notice->on ? prof_log_start(core, log_tick, thread->isolate)
                                         : prof_log_stop(core));
    if (notice->kind == SIM_NOTICE_DRAIN)
        prof_isolate_defer(core, !notice->on);
    if (notice->kind == SIM_NOTICE_IDLE)
        prof_thread_set_idle(thread->data, notice->on);
    if (notice->kind == SIM_NOTICE_EXEC)
        (notice->on ? prof_exec_begin : prof_exec_end)();
    if (notice->kind == SIM_NOTICE_WAIT && notice->on)
        prof_wait_begin(thread->data, needs_registers(thread) ? &registers : NULL);
    if (notice->kind == SIM_NOTICE_WAIT && !notice->on)
        prof_wait_end(thread->data);
    if (notice->kind == SIM_NOTICE_RESUME)
        enter_coroutine(thread, notice->coroutine);
    if (notice->kind == SIM_NOTICE_YIELDED)
        prof_coroutine_left(thread->data);
    if (!thread->data)
        return 0;
    if (notice->kind == SIM_NOTICE_SAMPLE)
        return (int)prof_sample_now(thread->data, needs_registers(thread) ? &registers : NULL);
    if (notice->kind == SIM_NOTICE_ALLOCATION)
        return (int)prof_sample_allocation(thread->data, &registers, notice->name, notice->bytes);
    return notice->kind == SIM_NOTICE_DUMP ? dump_stack(thread, notice) : 0;
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    struct prof_registers registers = registers_of(thread);
    struct prof_profile_options options = {.interval_ns = start->interval_ns,
                                           .max_samples = start->max_samples,
                                           .caller_lines = thread->isolate->settings->caller_lines,
                                           .thread = thread->data,
                                           .registers = &registers};

    return unless_refusal(prof_profile_start(core_of(thread->isolate), start->title, &options));
}

static int hand_over(struct profsim_isolate *isolate, const char *title,
                     enum prof_error (*get)(struct prof_isolate *, const char *,
                                            struct prof_profile **))
{
    struct prof_profile *profile;
    enum prof_error error = get(core_of(isolate), title, &profile);

    if (!error) {
        error = core_hand_over(isolate, profile, title) ? PROF_OK : PROF_INVALID;
        prof_profile_free(profile);
    }
    return unless_refusal(error);
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    return hand_over(isolate, title, prof_profile_stop);
}

static int take(struct profsim_isolate *isolate, const char *title)
{
    return hand_over(isolate, title, prof_profile_take);
}

static void drain(struct profsim_thread *thread)
{
    prof_isolate_flush(core_of(thread->isolate));
}

const struct profsim_adapter core_adapter = {
    .name = "core",
    .claims = PROFSIM_INLINING | PROFSIM_LINES | PROFSIM_NATIVES | PROFSIM_STATES |
              PROFSIM_VM_FRAMES | PROFSIM_NO_STATIC_STATE | PROFSIM_REFUSES_MISUSE |
              PROFSIM_TICK_LOG | PROFSIM_CALLER_LINES | PROFSIM_RAW_TICKS | PROFSIM_STEADY_RATE |
              PROFSIM_PROFILES | PROFSIM_SAMPLE_LIST | PROFSIM_LABELS | PROFSIM_REQUESTS |
              PROFSIM_ALLOCATIONS | PROFSIM_DEOPTS | PROFSIM_FINDS_NATIVES |
              PROFSIM_DISCARDS_PROFILES | PROFSIM_NO_TWINS | PROFSIM_SURVIVES_FORK |
              PROFSIM_DOES_NO_HARM | PROFSIM_NO_ENTRY_FRAMES,
    .shapes = ~0u,
    .counters = counters,
    .forced_losses = (const char *const[]){"lost_ring_full", "lost_no_memory", NULL},
    .setup = setup,
    .teardown = teardown,
    .isolate_created = isolate_created,
    .isolate_destroyed = isolate_destroyed,
    .thread_started = thread_started,
    .thread_ending = thread_ending,
    .code_event = code_event,
    .notice = notice,
    .start = start,
    .stop = stop,
    .take = take,
    .signal_value = prof_signal_value,
    .after_signal = after_signal,
    .drain = drain,
};

/* ---- The core embedded the other way, where it offers a choice. Under SIM_OWN_STACK each tick
 * waits for a safepoint, as in Lua. The signal is a real-time one, stubs are reported only if they
 * must be, and a thread that ends with no warning is detached by the embedder's destructor. ---- */

static pthread_key_t own_key;

static void detach(void *thread)
{
    prof_thread_detach(thread);
}

static int setup_deferred(const struct profsim_settings *settings)
{
    int error = setup(settings);

    return error ? error : pthread_key_create(&own_key, detach);
}

static void teardown_deferred(void)
{
    pthread_key_delete(own_key);
    teardown();
}

static int isolate_created_deferred(struct profsim_isolate *isolate)
{
    return create_isolate(isolate, SIGRTMIN);
}

static int thread_started_deferred(struct profsim_thread *thread)
{
    int error = attach(thread, core_frames_later);

    pthread_setspecific(own_key, thread->data);
    return error;
}

static void thread_ending_deferred(struct profsim_thread *thread)
{
    pthread_setspecific(own_key, NULL);
    thread_ending(thread);
}

static int code_event_deferred(struct profsim_thread *thread, const struct sim_code_event *event)
{
    const struct profsim_settings *settings = thread->isolate->settings;

    /* A walk by frame rules or through C frames needs the stubs. */
    if (event->code->function.kind == SIM_CODE_HIDDEN && !settings->stack_bytes &&
        !settings->find_native && settings->walker != PROFSIM_WALKER_NATIVE)
        return 0;
    if (event->change == SIM_CODE_CREATED || event->change == SIM_CODE_MOVED)
        core_frames_note(event->code, function_of(&event->code->function));
    return code_event(thread, event);
}

/* The log would get no stacks. */
static int notice_deferred(struct profsim_thread *thread, const struct sim_notice *given)
{
    return given->kind == SIM_NOTICE_LOG ? 0 : notice(thread, given);
}

static void safepoint(struct profsim_thread *thread)
{
    struct prof_registers registers = registers_of(thread);

    prof_thread_safepoint(thread->data, &registers);
}

struct profsim_adapter deferred_core_adapter;

__attribute__((constructor)) static void derive_deferred_adapter(void)
{
    struct profsim_adapter *adapter = &deferred_core_adapter;

    *adapter = core_adapter;
    adapter->name = "core-deferred";
    adapter->claims &= ~(unsigned)(PROFSIM_TICK_LOG | PROFSIM_RAW_TICKS);
    adapter->signal = SIGRTMIN;
    adapter->setup = setup_deferred;
    adapter->teardown = teardown_deferred;
    adapter->isolate_created = isolate_created_deferred;
    adapter->thread_started = thread_started_deferred;
    adapter->thread_ending = thread_ending_deferred;
    adapter->code_event = code_event_deferred;
    adapter->notice = notice_deferred;
    adapter->safepoint = safepoint;
}
