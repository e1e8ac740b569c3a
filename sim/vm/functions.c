/* Which code each function has: compiling, optimising and freeing.
 *
 * Another thread of the isolate may run during any step or event here. So code is installed only
 * after it has been announced, and whoever works on some code holds it meanwhile. */
#include "machine.h"

struct vm_function *vm_function_of(struct vm_thread *thread, const struct sim_routine *routine)
{
    uint64_t *function = sim_map_at(&thread->isolate->functions, (uint64_t)routine->index + 1);

    if (!*function)
        *function = (uintptr_t)sim_arena_alloc(&thread->vm->arena, sizeof(struct vm_function));
    return (struct vm_function *)*function;
}

void vm_install(struct vm_thread *thread, struct vm_code **place, struct vm_code *code)
{
    struct vm_code *old = *place;

    *place = code ? vm_code_hold(code) : NULL;
    if (old)
        vm_code_release(thread, old);
}

void vm_discard(struct vm_thread *thread, struct vm_code **place)
{
    vm_install(thread, place, NULL);
}

static struct vm_code *compile(struct vm_thread *thread, const struct vm_layout *layout)
{
    uintptr_t *state = &thread->shown.published.state;
    uintptr_t before = *state;

    if (layout->info.function.kind == SIM_CODE_NATIVE) /* It only has to be given an address. */
        return thread->vm->config.unannounced_natives ? vm_code_load(thread, layout)
                                                      : vm_code_create(thread, layout);

    vm_store(thread, state, SIM_STATE_COMPILER, SIM_STEP_COMPILE);
    struct vm_code *code = vm_code_create(thread, layout);
    vm_store(thread, state, before, SIM_STEP_STATE);
    return code;
}

/* `place` is for the function's bytecode or its baseline code. */
static struct vm_code *code_in(struct vm_thread *thread, struct vm_function *function,
                               struct vm_code **place, const struct sim_routine *routine)
{
    struct sim_compiler *compiler = thread->vm->config.compiler;

    if (*place)
        return vm_code_hold(*place);

    struct vm_code *code =
        compile(thread, place == &function->bytecode ? vm_compile_bytecode(compiler, routine)
                                                     : vm_compile(compiler, routine));
    if (!*place) {
        vm_install(thread, place, code);
        return code;
    }

    /* Another thread was quicker. An exit frame names a native by its address, so it has only one.
     */
    struct vm_code *theirs = vm_code_hold(*place);
    vm_code_release(thread, code);
    return theirs;
}

struct vm_code *vm_lowest_code(struct vm_thread *thread, const struct sim_routine *routine)
{
    struct vm_function *function = vm_function_of(thread, routine);
    bool interprets =
        thread->vm->config.scenario->vm.interpreter && routine->kind == SIM_ROUTINE_FUNCTION;

    return code_in(thread, function, interprets ? &function->bytecode : &function->baseline,
                   routine);
}

struct vm_code *vm_current_code(struct vm_thread *thread, const struct sim_routine *routine)
{
    struct vm_function *function = vm_function_of(thread, routine);
    const struct sim_action *optimize = function->optimize;

    if (!optimize)
        return function->baseline ? vm_code_hold(function->baseline)
                                  : vm_lowest_code(thread, routine);
    if (function->optimized)
        return vm_code_hold(function->optimized);

    struct vm_code *code =
        compile(thread, vm_compile_optimized(thread->vm->config.compiler, optimize));
    if (function->optimize == optimize)
        vm_install(thread, &function->optimized, code);
    return code;
}

void vm_do_compile(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_function *function = vm_function_of(thread, action->routine);

    vm_code_release(thread, function->optimize
                                ? vm_current_code(thread, action->routine)
                                : code_in(thread, function, &function->baseline, action->routine));
}

void vm_do_optimize(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_function *function = vm_function_of(thread, action->routine);

    if (function->bailed_out || action->routine->bailout)
        return;
    if (function->optimize != action) {
        function->optimize = action;
        vm_discard(thread, &function->optimized);
    }

    struct vm_code *code = vm_current_code(thread, action->routine);
    const struct vm_layout *running = vm_top(thread)->code->layout;
    if (action->optimize.osr && running->routine == action->routine && !running->info.optimized)
        vm_replace_on_stack(thread, code);
    vm_code_release(thread, code);
}

void vm_do_bailout(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_function *function = vm_function_of(thread, action->routine);
    struct vm_code *code = vm_lowest_code(thread, action->routine);

    function->bailed_out = true;
    function->optimize = NULL;
    vm_discard(thread, &function->optimized);
    vm_code_announce(
        thread, code,
        (struct sim_code_event){.change = SIM_CODE_BAILED_OUT, .reason = action->text});
    vm_code_release(thread, code);
}

void vm_do_free(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_function *function = vm_function_of(thread, action->routine);
    struct vm_code **places[] = {&function->bytecode, &function->baseline, &function->optimized};

    for (size_t i = 0; i < SIM_COUNT(places); i++) {
        if (*places[i])
            (*places[i])->free_unannounced = !action->free_announced;
        vm_discard(thread, places[i]);
    }
}
