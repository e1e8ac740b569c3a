/* Routines to instructions. A call is followed at once by whatever comes next, with no padding, so
 * its return address may belong to another line, another inlined function or no code at all. */
#include "layout.h"

enum {
    BASELINE_FRAME_BYTES = 16,
    OPTIMIZED_FRAME_BYTES = 48,
};

struct sim_compiler {
    const struct sim_scenario *scenario;
    struct sim_arena arena;
    struct vm_layout **baseline, **bytecode; /* by routine */
    struct sim_map optimized;                /* by the address of the action */
    struct vm_layout *stubs[VM_STUB_COUNT];
};

struct builder {
    struct sim_arena *arena;
    struct vm_layout layout;
    const struct sim_action *optimize; /* NULL for baseline code and bytecode */
    enum sim_interpreter interpreter;  /* of bytecode */
    uint32_t instance;
    int32_t line;
};

static uint32_t next_index(const struct builder *builder)
{
    return (uint32_t)builder->layout.instructions.count;
}

/* The result holds until the next instruction is emitted. */
static struct vm_instruction *emit(struct builder *builder, enum vm_op op, enum sim_step_kind step)
{
    struct vm_instruction *instruction = SIM_PUSH(builder->layout.instructions);

    *instruction = (struct vm_instruction){
        .op = op, .step = step, .line = builder->line, .instance = builder->instance};
    return instruction;
}

static bool is_managed(const struct sim_routine *routine)
{
    return routine->kind <= SIM_ROUTINE_STUB;
}

static enum sim_step_kind step_in_body(const struct sim_routine *routine)
{
    if (routine->kind == SIM_ROUTINE_STUB)
        return SIM_STEP_STUB;
    return is_managed(routine) ? SIM_STEP_BODY : SIM_STEP_NATIVE;
}

/* Only managed code's frames count as prologues and epilogues. */
static enum sim_step_kind step_in_frame(const struct builder *builder, enum sim_step_kind step)
{
    return is_managed(builder->layout.routine) ? step : SIM_STEP_NATIVE;
}

static void emit_prologue(struct builder *builder)
{
    const struct sim_routine *routine = builder->layout.routine;
    enum sim_step_kind step = step_in_frame(builder, SIM_STEP_PROLOGUE);

    emit(builder, OP_PUSH_FP, step);
    emit(builder, builder->layout.no_frame_pointer ? OP_USE_FP : OP_SET_FP, step);
    emit(builder, OP_PUSH_CONTEXT, step);
    if (builder->interpreter == SIM_MACHINE_STACK) {
        emit(builder, OP_PUSH_BYTECODE, step);
        emit(builder, OP_PUSH_OFFSET, step);
    }
    emit(builder, OP_RESERVE, step);
    if (builder->interpreter == SIM_OWN_STACK) {
        emit(builder, OP_PUSH_RECORD, step);
        emit(builder, OP_NOP, step);
    }
    SIM_LAST(builder->layout.instructions)->safepoint = is_managed(routine);
    if (routine->junk_fp)
        emit(builder, OP_CLOBBER_FP, step);
}

/* `tail_call` is what follows, or NULL for a return. */
static void emit_teardown(struct builder *builder, const struct sim_action *tail_call)
{
    if (builder->interpreter == SIM_OWN_STACK)
        emit(builder, OP_POP_RECORD, SIM_STEP_EPILOGUE)->action = tail_call;
    emit(builder, OP_RELEASE, step_in_frame(builder, SIM_STEP_EPILOGUE));
    emit(builder, OP_POP_FP, step_in_frame(builder, SIM_STEP_EPILOGUE));
}

static bool inlines(const struct builder *builder, const struct sim_action *call)
{
    const struct sim_action *optimize = builder->optimize;

    /* A tail call takes a frame off the stack, so both its ends need one. */
    if (!optimize || !sim_may_inline(optimize, call) || call->call.tail ||
        call->routine->has_tail_call)
        return false;
    return builder->layout.instances.items[builder->instance].depth < SIM_MAX_INLINED_DEPTH &&
           next_index(builder) < SIM_MAX_INLINED_SIZE;
}

static void add_instance(struct builder *builder, const struct sim_routine *routine,
                         const struct sim_action *call)
{
    struct vm_instance instance = {
        .routine = routine,
        .caller = builder->instance,
        .depth = call ? builder->layout.instances.items[builder->instance].depth + 1 : 0,
        .call = call,
        .sites = sim_arena_alloc(builder->arena, routine->action_count * sizeof(uint32_t)),
    };

    builder->instance = (uint32_t)builder->layout.instances.count;
    builder->line = routine->line;
    *SIM_PUSH(builder->layout.instances) = instance;
}

static void emit_body(struct builder *builder);

static void emit_inlined(struct builder *builder, const struct sim_action *call)
{
    uint32_t caller = builder->instance;

    add_instance(builder, call->routine, call);
    emit(builder, OP_NOP, SIM_STEP_INLINE);
    emit_body(builder);
    builder->instance = caller;
    builder->line = call->line;
}

static void emit_action(struct builder *builder, const struct vm_instance *body,
                        const struct sim_action *action)
{
    struct vm_instruction *instruction;

    if (action->verb == SIM_CALL && action->call.tail) {
        emit_teardown(builder, action);
        instruction = emit(builder, OP_TAIL_JUMP, SIM_STEP_CALL);
    } else if (vm_compiles_to_call(action->verb)) {
        instruction = emit(builder, OP_CALL, SIM_STEP_CALL);
    } else {
        instruction = emit(builder, OP_ACT, step_in_body(body->routine));
    }
    instruction->action = action;

    if (action->verb == SIM_END) { /* Link the two ends of the block. */
        uint32_t opener = body->sites[action->partner];

        instruction->target = opener;
        instruction->safepoint = body->routine->actions[action->partner].verb == SIM_REPEAT &&
                                 instruction->step == SIM_STEP_BODY;
        builder->layout.instructions.items[opener].target = next_index(builder) - 1;
    }
}

static void emit_body(struct builder *builder)
{
    struct vm_instance body = builder->layout.instances.items[builder->instance];

    for (uint32_t i = 0; i < body.routine->action_count; i++) {
        const struct sim_action *action = &body.routine->actions[i];

        builder->line = action->line;
        body.sites[i] = next_index(builder);
        if (inlines(builder, action))
            emit_inlined(builder, action);
        else
            emit_action(builder, &body, action);
    }
}

/* Each call gets an exit, to which a lazy deopt can point its return address. The nop keeps the
 * byte before that address in the same place in the source. */
static void emit_lazy_exits(struct builder *builder)
{
    for (uint32_t i = 0, count = next_index(builder); i < count; i++) {
        struct vm_instruction call = builder->layout.instructions.items[i];

        if (call.op != OP_CALL && call.op != OP_RECURSE)
            continue;
        builder->instance = call.instance;
        builder->line = call.line;
        emit(builder, OP_NOP, SIM_STEP_DEOPT);
        builder->layout.instructions.items[i].target = next_index(builder);
        emit(builder, OP_LAZY_DEOPT, SIM_STEP_DEOPT)->action = call.action;
    }
}

static void emit_framed(struct builder *builder)
{
    const struct sim_routine *routine = builder->layout.routine;

    emit_prologue(builder);
    if (routine->recurses) {
        builder->layout.recursion = next_index(builder);
        emit(builder, OP_RECURSE, SIM_STEP_CALL);
        emit(builder, OP_JUMP, SIM_STEP_BODY);
    }
    emit_body(builder);

    /* What never returns needs no epilogue, so its last call is its last instruction. */
    if (routine->throws || routine->has_tail_call)
        return;
    if (routine->recurses)
        builder->layout.instructions.items[builder->layout.recursion + 1].target =
            next_index(builder);
    emit_teardown(builder, NULL);
    emit(builder, OP_RETURN, step_in_frame(builder, SIM_STEP_EPILOGUE));
}

#define MOVE_TO_ARENA(arena, array)                                                               \
    do {                                                                                          \
        void *copy = sim_arena_copy(arena, (array).items, (array).count * sizeof *(array).items); \
        free((array).items);                                                                      \
        (array).items = copy;                                                                     \
    } while (0)

static struct vm_layout *finish(struct builder *builder)
{
    struct vm_layout *layout = &builder->layout;

    MOVE_TO_ARENA(builder->arena, layout->instructions);
    MOVE_TO_ARENA(builder->arena, layout->instances);
    vm_encode(layout, builder->arena);
    vm_describe(layout, builder->arena);
    return sim_arena_copy(builder->arena, layout, sizeof *layout);
}

static struct vm_layout *build(struct sim_compiler *compiler, const struct sim_routine *routine,
                               const struct sim_action *optimize, enum sim_interpreter interpreter)
{
    struct builder builder = {
        .arena = &compiler->arena, .optimize = optimize, .interpreter = interpreter};

    builder.layout.routine = routine;
    builder.layout.frame_bytes = optimize ? OPTIMIZED_FRAME_BYTES : BASELINE_FRAME_BYTES;
    if (interpreter)
        builder.layout.frame_bytes = vm_compile_stub(compiler, VM_DISPATCH_LOOP)->frame_bytes;
    builder.layout.no_frame_pointer = compiler->scenario->vm.no_frame_pointer;
    builder.layout.info.function = sim_function_of(routine);
    builder.layout.info.optimized = optimize != NULL;
    builder.layout.info.interpreted = interpreter != SIM_NO_INTERPRETER;
    add_instance(&builder, routine, NULL);

    if (routine->kind == SIM_ROUTINE_STUB) {
        emit_body(&builder);
        emit(&builder, OP_RETURN, SIM_STEP_STUB);
    } else {
        emit_framed(&builder);
    }
    if (optimize)
        emit_lazy_exits(&builder);
    return finish(&builder);
}

const struct vm_layout *vm_compile(struct sim_compiler *compiler, const struct sim_routine *routine)
{
    struct vm_layout **layout = &compiler->baseline[routine->index];

    return *layout ? *layout : (*layout = build(compiler, routine, NULL, SIM_NO_INTERPRETER));
}

const struct vm_layout *vm_compile_bytecode(struct sim_compiler *compiler,
                                            const struct sim_routine *routine)
{
    struct vm_layout **layout = &compiler->bytecode[routine->index];

    return *layout ? *layout
                   : (*layout = build(compiler, routine, NULL, compiler->scenario->vm.interpreter));
}

const struct vm_layout *vm_compile_optimized(struct sim_compiler *compiler,
                                             const struct sim_action *optimize)
{
    uint64_t *layout = sim_map_at(&compiler->optimized, (uintptr_t)optimize);

    if (!*layout)
        *layout = (uintptr_t)build(compiler, optimize->routine, optimize, SIM_NO_INTERPRETER);
    return (const struct vm_layout *)*layout;
}

const struct vm_layout *vm_compile_stub(struct sim_compiler *compiler, enum vm_stub stub)
{
    if (!compiler->stubs[stub]) {
        struct builder builder = {.arena = &compiler->arena};

        if (vm_lay_out_stub(&builder.layout, compiler->scenario, stub))
            compiler->stubs[stub] = finish(&builder);
    }
    return compiler->stubs[stub];
}

struct sim_compiler *sim_compiler_create(const struct sim_scenario *scenario)
{
    struct sim_compiler *compiler = sim_alloc(1, sizeof *compiler);

    compiler->scenario = scenario;
    compiler->baseline = sim_alloc(2 * (size_t)scenario->routine_count, sizeof *compiler->baseline);
    compiler->bytecode = compiler->baseline + scenario->routine_count;
    return compiler;
}

void sim_compiler_free(struct sim_compiler *compiler)
{
    if (!compiler)
        return;
    sim_arena_free(&compiler->arena);
    sim_map_free(&compiler->optimized);
    free(compiler->baseline);
    free(compiler);
}
