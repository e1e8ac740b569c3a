#include "compiler.h"

#include "vm.h"

#define THREAD(base, field) ((struct mem){base, (int32_t)offsetof(struct vm_thread, field)})

/* Each of these two holds from the next instruction on. */
static void mark_frame(struct compilation *out, enum prof_frame_rule rule)
{
    out->frame_rows[out->frame_row_count++] =
        (struct prof_frame_row){.offset = out->as.size, .rule = rule};
}

static void mark_line(struct compilation *out, int32_t line)
{
    out->line_rows[out->line_row_count++] =
        (struct prof_line_row){.offset = out->as.size, .line = line};
}

static void prologue(struct compilation *out)
{
    mark_frame(out, PROF_FRAME_ABSENT);
    asm_push(&out->as, RBP);
    mark_frame(out, PROF_FRAME_PUSHED);
    asm_move(&out->as, RBP, RSP);
    mark_frame(out, PROF_FRAME_BUILT);
}

static void epilogue(struct compilation *out)
{
    asm_leave(&out->as);
    mark_frame(out, PROF_FRAME_ABSENT);
    asm_return(&out->as);
}

/* Makes a frame's one local from RAX. The second word keeps the stack aligned for C. */
static void push_local(struct assembler *as)
{
    asm_push(as, RAX);
    asm_push(as, RAX);
}

static void compile_statement(struct assembler *as, const struct statement *statement)
{
    struct mem counter = {RBP, -8}, callee = THREAD(RBX, code);

    asm_store_constant(as, counter, statement->times);
    uint32_t top = as->size;
    switch (statement->verb) {
    case STEP:
        asm_increment(as, THREAD(RBX, steps));
        break;
    case CALL:
        callee.offset += (int32_t)(statement->callee * sizeof(uintptr_t));
        asm_call_mem(as, callee);
        break;
    case CALL_C:
        asm_move_constant(as, RAX, (uintptr_t)statement->native);
        asm_call_mem(as, THREAD(RBX, exit_stub));
        break;
    }
    asm_loop(as, counter, top);
}

void compile_function(struct compilation *out, const struct function *function)
{
    out->function = (struct prof_function){
        .name = function->name, .script = SCRIPT_NAME, .script_id = 1, .line = function->line};
    mark_line(out, function->line);
    prologue(out);
    push_local(&out->as);
    for (int32_t i = 0; i < STATEMENTS_MAX && function->body[i].times > 0; i++) {
        mark_line(out, function->line + 1 + i);
        compile_statement(&out->as, &function->body[i]);
    }
    epilogue(out);
}

/* C calls managed code: RDI is the thread and RSI the code. A tick may land after any store. */
void compile_invocation_stub(struct compilation *out)
{
    struct assembler *as = &out->as;

    out->function = (struct prof_function){.name = "invocation stub", .kind = PROF_HIDDEN};
    prologue(out);
    asm_push_mem(as, THREAD(RDI, entry_fp)); /* SAVED_ENTRY_FP */
    asm_push_mem(as, THREAD(RDI, exit_fp));  /* SAVED_EXIT_FP */
    asm_push_mem(as, THREAD(RDI, state));
    asm_push(as, RBX);
    asm_move(as, RBX, RDI);

    /* The frame is whole. Were exit_fp cleared first, the C frames would pass for managed ones. */
    asm_store(as, THREAD(RBX, entry_fp), RBP);
    asm_store_constant(as, THREAD(RBX, exit_fp), 0);
    asm_store_constant(as, THREAD(RBX, state), IN_MANAGED_CODE);
    asm_call(as, RSI);

    asm_move(as, RDI, RBX);
    asm_pop(as, RBX);
    asm_pop_mem(as, THREAD(RDI, state));
    /* A tick needs the saved exit_fp until entry_fp is withdrawn, so it stays on the stack. */
    asm_push_mem(as, (struct mem){RBP, SAVED_EXIT_FP});
    asm_pop_mem(as, THREAD(RDI, exit_fp));
    asm_push_mem(as, (struct mem){RBP, SAVED_ENTRY_FP});
    asm_pop_mem(as, THREAD(RDI, entry_fp));
    epilogue(out);
}

/* Managed code calls C: RAX is the function, and its argument is the thread. */
void compile_exit_stub(struct compilation *out)
{
    struct assembler *as = &out->as;

    out->function = (struct prof_function){.name = "exit stub", .kind = PROF_HIDDEN};
    prologue(out);
    push_local(as); /* EXIT_CALLEE */

    asm_store(as, THREAD(RBX, exit_fp), RBP);
    asm_store_constant(as, THREAD(RBX, state), IN_C);
    asm_move(as, RDI, RBX);
    asm_call(as, RAX);

    asm_store_constant(as, THREAD(RBX, state), IN_MANAGED_CODE);
    asm_store_constant(as, THREAD(RBX, exit_fp), 0);
    epilogue(out);
}
