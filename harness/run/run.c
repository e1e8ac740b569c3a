#include "run/checks/checks.h"

#include <signal.h>
#include <string.h>

#define NAME_OF(constant, name) name,
const char *const verdict_names[VERDICT_COUNT] = {RUN_VERDICTS(NAME_OF)};
const char *const check_names[CHECK_COUNT] = {RUN_CHECKS(NAME_OF)};

struct session *current_session;

const char **run_counter_names(const struct profsim_adapter *adapter, size_t *count)
{
    static const char *const os_names[OS_COUNTER_COUNT] = {"os_raised", "os_merged", "os_discarded",
                                                           "os_delivered"};
    size_t own = 0;

    while (adapter->counters && adapter->counters[own])
        own++;
    *count = OS_COUNTER_COUNT + own;

    const char **names = sim_alloc(*count, sizeof *names);
    for (size_t i = 0; i < *count; i++)
        names[i] = i < OS_COUNTER_COUNT ? os_names[i] : adapter->counters[i - OS_COUNTER_COUNT];
    return names;
}

size_t session_counter(const struct session *session, const char *name)
{
    const struct run_counter *counters = session->result->counters.items;
    size_t count = session->result->counters.count;

    /* Most adapters pass the very string that they listed. */
    for (size_t i = OS_COUNTER_COUNT; i < count; i++)
        if (counters[i].name == name)
            return i;
    for (size_t i = OS_COUNTER_COUNT; i < count; i++)
        if (strcmp(counters[i].name, name) == 0)
            return i;
    return SIM_NO_NAME;
}

void profsim_report_counter(const char *name, uint64_t count)
{
    bool was_guest = sim_host_enter();
    size_t index = session_counter(current_session, name);

    if (index == SIM_NO_NAME)
        violation(current_session, CHECK_PROFILER_ERROR, sim_thread_self(),
                  "the adapter reported the counter '%s', which it does not list", name);
    else
        current_session->result->counters.items[index].count += count;
    sim_host_leave(was_guest);
}

struct sim_place session_place(struct sim_thread *thread)
{
    const struct sim_vm_thread *vm = sim_vm_thread_of(thread);

    return vm && vm->action ? vm->action->place : (struct sim_place){0};
}

struct sim_place run_current_place(void)
{
    return session_place(sim_thread_self());
}

void session_tell_progress(const struct session *session)
{
    const struct run_request *request = session->request;

    if (request->on_progress)
        request->on_progress(request->progress_data, sim_now(),
                             session->result->counters.items[OS_DELIVERED].count);
}

static void on_os_event(void *data, const struct sim_os_event *event)
{
    struct session *session = data;

    if (session->request->on_event)
        events_on_os_event(session, event);
    if (event->kind == SIM_THREAD_ENDED && sim_vm_thread_of(event->thread))
        OBSERVE(session, ended, sim_vm_thread_of(event->thread));
    ticks_on_os_event(session, event);
    checks_on_os_event(session, event);
    session_beat(session);
}

static bool counts_cpu_time(const struct sim_scenario *scenario, unsigned claims)
{
    if (claims & (PROFSIM_CPU_TIME | PROFSIM_WALL_TIME))
        return claims & PROFSIM_CPU_TIME;
    return scenario->sampler.cpu_clock;
}

static struct profsim_settings settings_of(const struct sim_scenario *scenario, unsigned claims)
{
    static const enum profsim_walker walkers[] = {[SIM_WALKER_AUTO] = PROFSIM_WALKER_AUTO,
                                                  [SIM_WALKER_NATIVE] = PROFSIM_WALKER_NATIVE,
                                                  [SIM_WALKER_PC_ONLY] = PROFSIM_WALKER_PC_ONLY};

    return (struct profsim_settings){.interval_ns = scenario->sampler.interval_ns,
                                     .cpu_time = counts_cpu_time(scenario, claims),
                                     .max_depth = scenario->profiler.max_depth,
                                     .ring_ticks = scenario->profiler.ring,
                                     .walker = walkers[scenario->profiler.walker],
                                     .caller_lines = scenario->profiler.caller_lines};
}

static void add_counters(struct session *session)
{
    size_t count;
    const char **names = run_counter_names(session->adapter, &count);

    SIM_RESERVE(session->result->counters, count);
    SIM_RESERVE(session->losses, count);
    for (size_t i = 0; i < count; i++) {
        *SIM_PUSH(session->result->counters) = (struct run_counter){.name = names[i]};
        *SIM_PUSH(session->losses) = 0;
    }
    free(names);
}

static void simulate(struct session *session, struct sim_os_result *os)
{
    const struct run_request *request = session->request;
    const struct sim_scenario *scenario = session->scenario;
    struct sim_os_config config = {.seed = request->seed,
                                   .jitter_ns = scenario->sampler.jitter_ns,
                                   .granularity_ns = scenario->sampler.granularity_ns,
                                   .latency_ns = scenario->sampler.latency_ns,
                                   .signal_first = scenario->sampler.signal_first,
                                   .on_event = on_os_event,
                                   .choose = request->choose,
                                   .chooser = request->chooser,
                                   .tally = request->tally,
                                   .data = session,
                                   .block_points = request->block_points,
                                   .refuse_resource = request->refuse_resource};

    current_session = session;
    sim_os_run(&config, driver_main, session, os);
    current_session = NULL;
}

static void conclude(struct session *session, const struct sim_os_result *os)
{
    struct run_result *result = session->result;

    result->finished = os->finished && os->threads_left == 0;
    result->end_ns = os->end_ns;
    result->resources = os->resources;
    result->steps = sim_vm_steps(session->vm);
    SIM_EACH (isolate, session->isolates) {
        SIM_EACH (title, (*isolate)->titles)
            if (!session->request->checks_only)
                true_time_to_profile(session, *title,
                                     result->profiles.items[(*title)->profile].truth);
        if (os->finished)
            recordings_retire(session, *isolate, true);
    }
    silence_at_end(session);
    if (os->finished)
        checks_at_end(session, os);
}

static void free_session(struct session *session)
{
    SIM_EACH (isolate, session->isolates)
        recordings_free(*isolate);
    SIM_EACH (thread, session->threads)
        free((*thread)->ticks.items);
    free(session->isolates.items);
    free(session->threads.items);
    free(session->deliveries.items);
    free(session->named_routines.items);
    free(session->losses.items);
    free(session->totals.items);
    free(session->untallied.items);
    code_history_free(&session->code_history);
    sim_names_free(&session->routine_names);
    sim_vm_free(session->vm);
    sim_arena_free(&session->arena);
}

void run_scenario(const struct run_request *request, struct run_result *result)
{
    const struct sim_scenario *scenario = request->scenario;
    struct sim_compiler *own_compiler = request->compiler ? NULL : sim_compiler_create(scenario);
    struct sim_os_result os;
    struct session session = {
        .request = request,
        .scenario = scenario,
        .adapter = request->adapter,
        .result = result,
        .settings = settings_of(scenario, request->adapter->claims),
        .signal = request->adapter->signal ? request->adapter->signal : SIGPROF,
    };

    *result = (struct run_result){0};
    add_counters(&session);
    session.vm = sim_vm_create(&(struct sim_vm_config){
        .scenario = scenario,
        .compiler = own_compiler ? own_compiler : request->compiler,
        .seed = request->seed,
        .safepoints = scenario->sampler.safepoints && !request->sweep,
        .hooks = driver_hooks(request),
    });
    simulate(&session, &os);
    conclude(&session, &os);
    free_session(&session);
    sim_compiler_free(own_compiler);
}

bool run_failed(const struct run_result *result)
{
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0)
            return true;
    return false;
}

void run_result_free(struct run_result *result)
{
    SIM_EACH (profile, result->profiles) {
        report_profile_free(profile->sampled);
        report_profile_free(profile->truth);
    }
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        if (result->violations[check].count == 0)
            continue;
        sim_text_free(&result->violations[check].message);
        sim_text_free(&result->violations[check].detail);
    }
    free(result->profiles.items);
    free(result->counters.items);
    sim_map_free(&result->totals.by_stack);
    *result = (struct run_result){0};
}
