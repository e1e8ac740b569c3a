/* Puts the parts of a run together. */
#include "run/run.h"

#include "run/children.h"
#include "run/driver.h"
#include "run/handover.h"
#include "run/profiles.h"
#include "run/reports.h"

#include <signal.h>

/* What the VM's hook for a fork needs, which has no context to be handed. */
static struct whole {
    struct run *run;
    struct run_request request;
    struct run_result *result;
    struct sim_arena *arena;
    struct sim_vm *vm;
    struct children children;
} whole;

static struct profsim_settings settings_of(const struct sim_scenario *scenario, unsigned claims)
{
    static const enum profsim_walker walkers[] = {[SIM_WALKER_AUTO] = PROFSIM_WALKER_AUTO,
                                                  [SIM_WALKER_NATIVE] = PROFSIM_WALKER_NATIVE,
                                                  [SIM_WALKER_PC_ONLY] = PROFSIM_WALKER_PC_ONLY};
    bool claims_clock = claims & (PROFSIM_CPU_TIME | PROFSIM_WALL_TIME);
    bool no_entry_frames = scenario->vm.no_entry_frames && claims & PROFSIM_NO_ENTRY_FRAMES;

    return (struct profsim_settings){
        .interval_ns = scenario->sampler.interval_ns,
        .cpu_time = claims_clock ? claims & PROFSIM_CPU_TIME : scenario->sampler.cpu_clock,
        .max_depth = scenario->profiler.max_depth,
        .ring_ticks = scenario->profiler.ring,
        .by_timer = scenario->profiler.by_timer,
        .stack_bytes = scenario->profiler.stack_bytes != UINT64_MAX
                           ? (uint32_t)scenario->profiler.stack_bytes
                           : run_stack_bytes_for(scenario, scenario->profiler.max_depth),
        .walker = walkers[scenario->profiler.walker],
        .caller_lines = scenario->profiler.caller_lines,
        .interpreter = scenario->vm.interpreter,
        .no_frame_pointer = scenario->vm.no_frame_pointer,
        .abrupt_teardown = scenario->vm.abrupt_teardown && claims & PROFSIM_DISCARDS_PROFILES,
        .no_entry_frames = no_entry_frames,
        .find_native =
            no_entry_frames || run_hides_natives(scenario, claims) ? reports_find_native : NULL};
}

static void add_threads(struct run *run, struct sim_arena *arena)
{
    const struct sim_scenario *scenario = run->scenario;
    size_t index = 0;

    for (uint32_t i = 0; i < scenario->isolate_count; i++)
        run->thread_count += scenario->isolates[i].thread_count;
    run->isolates = sim_arena_alloc(arena, scenario->isolate_count * sizeof *run->isolates);
    run->threads = sim_arena_alloc(arena, run->thread_count * sizeof *run->threads);
    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        const struct sim_isolate_script *script = &scenario->isolates[i];
        struct run_isolate *isolate = &run->isolates[i];

        *isolate = (struct run_isolate){.shown = {.name = script->name, .settings = &run->settings},
                                        .index = i,
                                        .threads = &run->threads[index]};
        for (uint32_t t = 0; t < script->thread_count; t++, index++)
            run->threads[index] = (struct run_thread){
                .shown = {.name = script->threads[t].name, .isolate = &isolate->shown},
                .index = index,
                .script = &script->threads[t],
                .isolate = isolate};
    }
}

static void on_refusal(void *run, const struct run_event *event)
{
    (void)event;
    ((struct run *)run)->resource_refused = true;
}

static void on_os_event(void *data, const struct sim_os_event *event)
{
    (void)data;
    EMIT(event->kind, .os = event->thread, .os_event = event);
}

static void simulate(const struct run *run, const struct run_request *request, struct sim_vm *vm,
                     struct run_result *result)
{
    const struct sim_scenario *scenario = request->scenario;
    struct sim_os_config config = {.seed = request->seed,
                                   .jitter_ns = scenario->sampler.jitter_ns,
                                   .granularity_ns = scenario->sampler.granularity_ns,
                                   .latency_ns = scenario->sampler.latency_ns,
                                   .signal_first = scenario->sampler.signal_first,
                                   .handled_signal = scenario->vm.handler ? run->signal : 0,
                                   .handler_wants_info =
                                       scenario->vm.handler == SIM_SIGINFO_HANDLER,
                                   .reset_signal = request->resets_signal ? run->signal : 0,
                                   .on_event = on_os_event,
                                   .choose = request->choose,
                                   .chooser = request->chooser,
                                   .tally = request->tally,
                                   .block_points = request->block_points,
                                   .weak_memory = request->weak_memory,
                                   .access_points = request->access_points,
                                   .sites = request->sites,
                                   .learned = request->learned,
                                   .finds_races = scenario->profiler.check_races,
                                   .refuse_resource = request->refuse_resource};
    struct sim_os_result os;

    EMIT(EVENT_BEGIN, .os = NULL);
    sim_os_run(&config, driver_main, vm, &os);
    result->finished = os.finished && os.threads_left == 0;
    result->end_ns = os.end_ns;
    result->ticks = run->tick_count;
    result->blind_to_races = os.blind_to_races;
    result->resources = os.resources;
    result->steps = sim_vm_steps(vm) - run->parent_steps;
    if (run->in_child) /* What the other threads were using can never be freed. */
        os.blocks_left = 0;

    events_listeners[EVENT_VIOLATION] = 0;
    EMIT(EVENT_END, .os_result = &os);
}

/* Each part takes what it needs from the arena, and lets go of the rest at EVENT_END. */
static struct recordings *begin_parts(void)
{
    struct run *run = whole.run;
    const struct run_request *request = &whole.request;
    struct run_result *result = whole.result;

    *result = (struct run_result){.cpu_time = run->settings.cpu_time,
                                  .counters = counters_create(run->adapter)};
    events_begin(run);
    events_listen(request->listener);
    events_listen(request->progress);
    events_listen((struct run_listener){EVENT_BIT(SIM_RESOURCE_REFUSED), on_refusal, run});
    struct ledger *ledger = ledger_create(run, request, result, whole.arena);
    reports_begin(run, request, result, ledger, whole.arena);
    struct recordings *recordings = recordings_create(run, whole.arena);
    if (!request->checks_only)
        profiles_listen(run, request->list_samples, &result->profiles, whole.arena);
    handover_begin(run, whole.arena);
    checks_listen(run, result->violations);
    return recordings;
}

/* The child begins all parts anew, so it owes nothing for its parent's ticks and profiles. */
static bool fork_run(struct sim_vm_thread *thread)
{
    struct run *run = whole.run;
    uint64_t sweep_steps = whole.result->sweep_steps;

    if (!children_fork(&whole.children, &whole.request, thread->isolate->script->name,
                       whole.result))
        return false;
    run->in_child = true;
    run->parent_ticks = run->tick_count;
    run->parent_steps = sim_vm_steps(whole.vm);
    for (uint32_t i = 0; i < run->scenario->isolate_count; i++) {
        struct run_isolate *isolate = &run->isolates[i];

        *isolate = (struct run_isolate){isolate->shown, i, isolate->threads,
                                        .drain_resumed_ns = isolate->drain_resumed_ns};
    }
    whole.request.unswept_totals = NULL;
    whole.request.progress = (struct run_listener){0};
    if (!whole.request.listens_to_children)
        whole.request.listener = (struct run_listener){0};
    driver_enter_child(thread, begin_parts());
    whole.result->sweep_steps = sweep_steps;
    return true;
}

void run_scenario(const struct run_request *request, struct run_result *result)
{
    const struct sim_scenario *scenario = request->scenario;
    const struct profsim_adapter *adapter = request->adapter;
    struct sim_compiler *own_compiler = request->compiler ? NULL : sim_compiler_create(scenario);
    struct sim_arena arena = {0};
    struct run run = {.scenario = scenario,
                      .adapter = adapter,
                      .settings = settings_of(scenario, adapter->claims),
                      .signal = adapter->signal ? adapter->signal : SIGPROF,
                      .counters = &result->counters};

    add_threads(&run, &arena);

    whole = (struct whole){&run, *request, result, .arena = &arena};

    struct sim_vm_hooks hooks = driver_begin(&run, request, result, begin_parts(), &arena);

    hooks.fork = fork_run;

    struct sim_vm *vm = sim_vm_create(&(struct sim_vm_config){
        .scenario = scenario,
        .compiler = own_compiler ? own_compiler : request->compiler,
        .seed = request->seed,
        .safepoints = scenario->sampler.safepoints && !request->sweep,
        .unannounced_natives = run_hides_natives(scenario, adapter->claims),
        .no_entry_frames = run.settings.no_entry_frames,
        .unwind_tables = scenario->vm.unwind_tables || adapter->claims & PROFSIM_UNWIND_TABLES,
        .hooks = hooks,
    });
    run.rules = (struct judge_rules){sim_vm_stacks(vm), adapter->claims, run.settings.walker,
                                     run.settings.caller_lines};
    whole.vm = vm;
    simulate(&run, request, vm, result);
    children_add(&whole.children, &whole.request, result);
    if (run.in_child)
        children_exit(&whole.children, request, result);

    sim_vm_free(vm);
    sim_compiler_free(own_compiler);
    sim_arena_free(&arena);
}
