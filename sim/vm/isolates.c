/* The life of the VM, its isolates and their threads. */
#include "machine.h"

enum {
    RUNTIME_BYTES = 64,
};

static void prepare_stack(struct vm_thread *thread)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    size_t bytes = vm_stack_bytes(thread->shown.script->depth_max);

    vm_fill_with_junk(cpu->stack_high - bytes, bytes);
    thread->shown.stack_low = cpu->stack_low;
    thread->shown.stack_high = cpu->stack_high;
    cpu->pc = thread->vm->outermost;
    cpu->sp = cpu->stack_high - 8 * sizeof(uintptr_t);
    cpu->fp = 0;
}

static struct sim_thread *spawn(struct vm_thread *thread, void (*run)(void *))
{
    const struct sim_thread_script *script = thread->shown.script;

    thread->shown.os =
        sim_thread_spawn(script->name, vm_stack_bytes(script->depth_max), run, thread);
    thread->shown.cpu = sim_thread_cpu(thread->shown.os);
    *sim_thread_data(thread->shown.os) = &thread->shown;
    prepare_stack(thread);
    return thread->shown.os;
}

static void run_script(struct vm_thread *thread)
{
    const struct sim_vm_hooks *hooks = &thread->vm->config.hooks;

    vm_interpret(thread);
    if (--thread->isolate->scripts_running == 0)
        hooks->scripts_end(&thread->shown);
    hooks->thread_ends(&thread->shown);
}

static void wait_until_due(uint64_t after_ns)
{
    if (after_ns > 0)
        sim_sleep(after_ns);
}

static void run_further_thread(void *argument)
{
    struct vm_thread *thread = argument;

    wait_until_due(thread->shown.script->after_ns);
    if (thread->shown.script->handle)
        sim_thread_take_handle(thread->shown.script->handle);
    thread->vm->config.hooks.thread_begins(&thread->shown);
    run_script(thread);
}

void vm_start_default_profile(struct vm_thread *thread)
{
    struct sim_action start = {.verb = SIM_START,
                               .text = thread->shown.isolate->script->name,
                               .start.max_samples = UINT64_MAX};

    thread->vm->config.hooks.start(&thread->shown, &start);
}

static void run_first_thread(void *argument)
{
    struct vm_thread *thread = argument;
    struct vm_isolate *isolate = thread->isolate;
    const struct sim_isolate_script *script = isolate->shown.script;
    const struct sim_vm_config *config = &thread->vm->config;

    wait_until_due(script->after_ns);
    config->hooks.isolate_begins(&thread->shown);
    config->hooks.thread_begins(&thread->shown);
    for (enum vm_stub stub = 0; stub < VM_STUB_COUNT; stub++) {
        const struct vm_layout *layout = vm_compile_stub(config->compiler, stub);

        isolate->stubs[stub] = layout ? vm_code_create(thread, layout) : NULL;
    }
    if (!config->scenario->has_start)
        vm_start_default_profile(thread);

    for (uint32_t i = 1; i < script->thread_count; i++)
        spawn(&isolate->threads[i], run_further_thread);
    run_script(thread);
    for (uint32_t i = 1; i < script->thread_count; i++)
        sim_thread_join(isolate->threads[i].shown.os);
    config->hooks.isolate_ends(&thread->shown);
}

/* Stands for a concurrent marker. Nothing orders its writes with the isolate's threads, so a walker
 * that follows a frame's pointer into the heap races with it. */
static void run_helper(void *argument)
{
    struct vm_isolate *isolate = argument;
    struct sim_thread *first = spawn(&isolate->threads[0], run_first_thread);

    for (size_t i = 0; i < VM_HEAP_WORDS; i++)
        sim_memory_write_watched(&isolate->heap[i], (uintptr_t)isolate->heap);
    sim_thread_join(first);
}

static void launch(struct sim_vm *vm, struct vm_isolate *isolate)
{
    isolate->heap = sim_memory_map(VM_HEAP_WORDS * sizeof *isolate->heap);
    if (vm->config.scenario->vm.helper) {
        SIM_AUTO struct sim_text name = {0};

        sim_text_printf(&name, "%s/helper", isolate->shown.script->name);
        isolate->os = isolate->helper =
            sim_thread_spawn(sim_text_string(&name), vm_stack_bytes(0), run_helper, isolate);
        sim_thread_set_aside(isolate->helper);
    } else {
        isolate->os = spawn(&isolate->threads[0], run_first_thread);
    }
}

static void announce_c_code(const struct sim_vm *vm, uintptr_t start, size_t size, bool outermost)
{
    const struct sim_function hidden = {.name = "", .script = "", .kind = SIM_CODE_HIDDEN};

    if (vm->config.hooks.c_code)
        vm->config.hooks.c_code(&(struct sim_code){start, size, hidden, .outermost = outermost});
}

void sim_vm_run(struct sim_vm *vm)
{
    uint32_t count = vm->config.scenario->isolate_count;

    vm->runtime = (uintptr_t)sim_memory_map(RUNTIME_BYTES);
    vm_fill_with_traps(vm->runtime, RUNTIME_BYTES);
    vm->outermost = sim_thread_cpu(sim_thread_self())->pc;
    announce_c_code(vm, vm->outermost, 1, true);
    announce_c_code(vm, vm->runtime, RUNTIME_BYTES, false);
    if (vm->config.unwind_tables)
        vm_add_runtime_tables(vm->runtime, RUNTIME_BYTES, vm->outermost);
    for (uint32_t i = 0; i < count; i++)
        launch(vm, &vm->isolates[i]);
    for (uint32_t i = 0; i < count; i++)
        sim_thread_join(vm->isolates[i].os);
}

static void init_isolate(struct sim_vm *vm, struct vm_isolate *isolate,
                         const struct sim_isolate_script *script)
{
    bool private = vm->config.no_entry_frames;

    isolate->shown.script = script;
    isolate->scripts_running = script->thread_count;
    isolate->threads = sim_arena_alloc(&vm->arena, script->thread_count * sizeof *isolate->threads);
    for (uint32_t i = 0; i < script->thread_count; i++) {
        struct vm_thread *thread = &isolate->threads[i];

        thread->shown.script = &script->threads[i];
        thread->shown.isolate = &isolate->shown;
        thread->shown.step = SIM_STEP_NATIVE;
        thread->vm = vm;
        thread->isolate = isolate;
        thread->entry_fp = private ? &thread->private_entry_fp : &thread->shown.published.entry_fp;
        thread->exit_fp = private ? &thread->private_exit_fp : &thread->shown.published.exit_fp;
        /* By name, so that adding a thread leaves the durations of the others as they were. */
        thread->durations = sim_random_stream(vm->config.seed, SIM_FOR_DURATIONS,
                                              sim_hash_string(script->threads[i].name));
    }
}

struct sim_vm *sim_vm_create(const struct sim_vm_config *config)
{
    const struct sim_scenario *scenario = config->scenario;
    struct sim_vm *vm = sim_alloc(1, sizeof *vm);

    vm->config = *config;
    vm->plain_steps = !config->hooks.step;
    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        vm->plain_steps &= scenario->vm.price_ns[kind] == 0;
    sim_stacks_init(&vm->stacks);
    vm->isolates = sim_arena_alloc(&vm->arena, scenario->isolate_count * sizeof *vm->isolates);
    for (uint32_t i = 0; i < scenario->isolate_count; i++)
        init_isolate(vm, &vm->isolates[i], &scenario->isolates[i]);
    return vm;
}

void sim_vm_free(struct sim_vm *vm)
{
    for (uint32_t i = 0; i < vm->config.scenario->isolate_count; i++) {
        struct vm_isolate *isolate = &vm->isolates[i];

        for (uint32_t t = 0; t < isolate->shown.script->thread_count; t++) {
            free(isolate->threads[t].frames.items);
            free(isolate->threads[t].blocks.items);
            free(isolate->threads[t].to_patch.items);
            vm_free_coroutines(&isolate->threads[t]);
        }
        sim_map_free(&isolate->functions);
    }
    sim_stacks_free(&vm->stacks);
    sim_arena_free(&vm->arena);
    free(vm);
}

const struct sim_stacks *sim_vm_stacks(const struct sim_vm *vm)
{
    return &vm->stacks;
}

uint64_t sim_vm_steps(const struct sim_vm *vm)
{
    return vm->steps;
}
