#include "bare_vm.h"

static struct sim_vm *vm;
static struct watchers watching;
static SIM_ARRAY(struct sim_code) live;

const struct sim_code *live_code_at(uintptr_t address)
{
    SIM_EACH (code, live)
        if (address - code->start < code->size)
            return code;
    return NULL;
}

const struct sim_stack *true_stack(uint32_t stack)
{
    return &sim_vm_stacks(vm)->items[stack];
}

static void on_code(struct sim_vm_thread *thread, const struct sim_code_event *event)
{
    const struct sim_code *known = live_code_at(event->code->start);
    bool is_new = event->change == SIM_CODE_CREATED || event->change == SIM_CODE_MOVED;

    (void)thread;
    CU_ASSERT_EQUAL(known == NULL, is_new);
    if (is_new)
        *SIM_PUSH(live) = *event->code;
    else if (known && event->change == SIM_CODE_FREED)
        live.items[known - live.items] = live.items[--live.count];
    if (watching.code)
        watching.code(event);
}

static void ignore(struct sim_vm_thread *thread)
{
    (void)thread;
}

static void ignore_start(struct sim_vm_thread *thread, const struct sim_action *start)
{
    (void)thread;
    (void)start;
}

static void ignore_time(struct sim_vm_thread *thread, uint64_t ns, bool on_cpu)
{
    (void)thread;
    (void)ns;
    (void)on_cpu;
}

static void run_vm(void *data)
{
    sim_vm_run(data);
}

void run_bare(const char *text, struct watchers watchers)
{
    struct sim_scenario *scenario = load(text, NULL);
    struct sim_vm_config config = {.scenario = scenario,
                                   .compiler = sim_compiler_create(scenario),
                                   .hooks = {.isolate_begins = ignore,
                                             .thread_begins = ignore,
                                             .scripts_end = ignore,
                                             .thread_ends = ignore,
                                             .isolate_ends = ignore,
                                             .code = on_code,
                                             .start = ignore_start,
                                             .spent = ignore_time,
                                             .step = watchers.step}};
    struct sim_os_result result;

    watching = watchers;
    live.count = 0;
    vm = sim_vm_create(&config);
    sim_os_run(&(struct sim_os_config){0}, run_vm, vm, &result);
    CU_ASSERT(result.finished);
    sim_vm_free(vm);
    sim_compiler_free(config.compiler);
    sim_scenario_free(scenario);
}
