#include "v8log/write/code.h"

#include "run/code_map.h"
#include "v8log/write/field.h"

#include <inttypes.h>

enum {
    STAND_IN_BYTES = 16,
    FIRST_IDENTITY = 0x2000,
    LINES_MAX = 1000000, /* of a script, each of which costs two bytes of the log */
};

/* ---- Scripts ----
 *
 * V8 gives positions as offsets into a script's text. A scenario has only lines, so each script is
 * as many empty lines as it needs, and line N is at offset N - 1. */

struct script {
    const char *name;
    int32_t line_count;
};

static int32_t offset_of(int32_t line)
{
    return line > LINES_MAX ? LINES_MAX - 1 : line > 0 ? line - 1 : 0;
}

static void measure_script(struct script *script, const struct sim_routine *routine)
{
    script->name = routine->script;
    script->line_count = SIM_MAX(script->line_count, routine->line);
    for (uint32_t i = 0; i < routine->action_count; i++)
        script->line_count = SIM_MAX(script->line_count, routine->actions[i].line);
}

static uint32_t script_id_of(const struct v8code *log, int32_t id)
{
    return id ? (uint32_t)id : log->unnamed_script;
}

static void write_scripts(struct v8code *log, const struct sim_scenario *scenario)
{
    log->unnamed_script = 1;
    for (uint32_t i = 0; i < scenario->routine_count; i++)
        if (log->unnamed_script <= (uint32_t)scenario->routines[i]->script_id)
            log->unnamed_script = (uint32_t)scenario->routines[i]->script_id + 1;

    SIM_AUTO struct script *scripts = sim_alloc(log->unnamed_script + 1, sizeof *scripts);
    for (uint32_t i = 0; i < scenario->routine_count; i++)
        measure_script(&scripts[script_id_of(log, scenario->routines[i]->script_id)],
                       scenario->routines[i]);
    for (uint32_t id = 1; id <= log->unnamed_script; id++) {
        if (scripts[id].line_count == 0)
            continue;
        fprintf(log->out, "script-source,%" PRIu32 ",", id);
        v8field_text(log->out, scripts[id].name);
        fputc(',', log->out);
        for (int32_t line = 0; line <= offset_of(scripts[id].line_count); line++)
            fputs("\\n", log->out);
        fputc('\n', log->out);
    }
}

/* ---- Creation ---- */

/* A function's identity is the address of its SharedFunctionInfo, and a native's that of its code.
 * After it comes room for a stand-in for its bytecode. Says in `is_new` if the log lacked it. */
static uintptr_t identity_of(struct v8code *log, const char *name, bool *is_new)
{
    uint64_t *identity = sim_map_at(&log->identities, (uintptr_t)name);

    *is_new = *identity == 0;
    if (*is_new)
        *identity = FIRST_IDENTITY + log->identities.count * 2 * STAND_IN_BYTES;
    return *identity;
}

static void begin_creation(FILE *out, const char *tag_and_kind, uintptr_t start, size_t size,
                           const char *name)
{
    fprintf(out, "code-creation,%s", tag_and_kind);
    v8field_now(out);
    v8field_address(out, start);
    fprintf(out, ",%zu,", size);
    v8field_text(out, name);
}

static void write_place(FILE *out, const char *script, int32_t line, int32_t column)
{
    v8field_text(out, script);
    fprintf(out, ":%" PRId32 ":%" PRId32, line, column);
}

static void write_creation(struct v8code *log, const struct sim_code *code)
{
    const struct sim_function *function = &code->function;
    bool is_new;

    if (function->kind == SIM_CODE_FUNCTION || code->optimized) {
        begin_creation(log->out, code->optimized ? "JS,13" : "JS,10", code->start, code->size,
                       function->name);
        fputc(' ', log->out);
        write_place(log->out, function->script, function->line, function->column);
        v8field_address(log->out, identity_of(log, function->name, &is_new));
        fputs(code->optimized ? ",*" : ",~", log->out);
    } else {
        begin_creation(log->out, function->kind == SIM_CODE_REGEXP ? "RegExp,3" : "Builtin,2",
                       code->start, code->size, function->name);
    }
    fputc('\n', log->out);
}

/* Writes the inline id that ends a position, if it is in inlined code. V8's count from 0. */
static void write_inline_id(FILE *out, uint32_t id)
{
    if (id > 0)
        fprintf(out, "I%" PRIu32, id - 1);
}

static void write_source_info(struct v8code *log, const struct sim_code *code)
{
    int32_t first = offset_of(code->function.line), last = first;
    FILE *out = log->out;
    bool is_new;

    for (size_t i = 0; i < code->line_row_count; i++)
        if (code->line_rows[i].inline_id == 0 && last < offset_of(code->line_rows[i].line))
            last = offset_of(code->line_rows[i].line);
    fputs("code-source-info", out);
    v8field_address(out, code->start);
    fprintf(out, ",%" PRIu32 ",%" PRId32 ",%" PRId32 ",",
            script_id_of(log, code->function.script_id), first, last + 1);
    for (size_t i = 0; i < code->line_row_count; i++) {
        fprintf(out, "C%" PRIu32 "O%" PRId32, code->line_rows[i].offset,
                offset_of(code->line_rows[i].line));
        write_inline_id(out, code->line_rows[i].inline_id);
    }
    fputc(',', out);
    for (size_t i = 0; i < code->inlined_count; i++) {
        fprintf(out, "F%zuO%" PRId32, i, offset_of(code->inlined[i].call_line));
        write_inline_id(out, code->inlined[i].caller_id);
    }
    fputc(',', out);
    for (size_t i = 0; i < code->inlined_count; i++)
        fprintf(out, "S0x%" PRIxPTR, identity_of(log, code->inlined[i].function.name, &is_new));
    fputc('\n', out);
}

/* Readers learn a function's name and script from its bytecode, which V8 has for whatever it
 * inlines. This VM may inline a function that it never compiled. */
static void introduce(struct v8code *log, const struct sim_function *function)
{
    bool is_new;
    struct sim_code bytecode = {.start = identity_of(log, function->name, &is_new) + STAND_IN_BYTES,
                                .size = STAND_IN_BYTES,
                                .function = *function};

    bytecode.function.kind = SIM_CODE_FUNCTION;
    if (is_new) {
        write_creation(log, &bytecode);
        write_source_info(log, &bytecode);
    }
}

static void create(struct v8code *log, const struct sim_code *code)
{
    for (size_t i = 0; i < code->inlined_count; i++)
        introduce(log, &code->inlined[i].function);
    write_creation(log, code);
    if (code->function.line > 0)
        write_source_info(log, code);
    sim_map_at(&log->live, code->start);
}

void v8code_require(struct v8code *log, const struct sim_code *code)
{
    if (!sim_map_find(&log->live, code->start))
        create(log, code);
}

uintptr_t v8code_native(struct v8code *log, const char *name)
{
    bool is_new;
    uintptr_t address = identity_of(log, name, &is_new);

    if (is_new) {
        begin_creation(log->out, "Callback,-2", address, STAND_IN_BYTES, name);
        fputc('\n', log->out);
    }
    return address;
}

/* ---- What happens to code later ---- */

static void move(struct v8code *log, uintptr_t from, const struct sim_code *code)
{
    if (!sim_map_remove(&log->live, from)) { /* Another thread has moved it too. */
        create(log, code);
        return;
    }
    sim_map_at(&log->live, code->start);
    fprintf(log->out, "code-move,0x%" PRIxPTR ",0x%" PRIxPTR "\n", from, code->start);
}

static void write_deopt_places(FILE *out, const struct sim_code *code, struct sim_line_row row)
{
    for (const struct sim_function *function = NULL; function != &code->function;) {
        int32_t line = row.line;

        fputs(function ? " inlined at <" : "<", out);
        function = code_leave_function(code, &row);
        write_place(out, function->script, line, 1);
        fputc('>', out);
    }
}

static void deoptimize(struct v8code *log, const struct sim_vm_thread *thread,
                       const struct sim_code_event *event)
{
    const struct sim_code *code = event->code;
    struct sim_line_row row = code_row_at(code, sim_vm_frame(thread, 0).instruction);

    v8code_require(log, code);
    fputs("code-deopt", log->out);
    v8field_now(log->out);
    fprintf(log->out, ",%zu,0x%" PRIxPTR ",%" PRId64 ",%" PRId32 ",%s,", code->size, code->start,
            (int64_t)row.inline_id - 1, offset_of(row.line),
            thread->action->verb == SIM_DEOPT ? "deopt-eager" : "deopt-lazy");
    write_deopt_places(log->out, code, row);
    fputc(',', log->out);
    v8field_text(log->out, event->reason ? event->reason : "");
    fputc('\n', log->out);
}

void v8code_event(struct v8code *log, const struct sim_vm_thread *thread,
                  const struct sim_code_event *event)
{
    const struct sim_code *code = event->code;

    if (code->function.kind == SIM_CODE_HIDDEN)
        return;
    if (code->function.kind == SIM_CODE_NATIVE)
        v8code_native(log, code->function.name);
    else if (event->change == SIM_CODE_CREATED)
        create(log, code);
    else if (event->change == SIM_CODE_MOVED)
        move(log, event->from, code);
    else if (event->change == SIM_CODE_DEOPTIMIZED)
        deoptimize(log, thread, event);
    else if (event->change == SIM_CODE_FREED && sim_map_remove(&log->live, code->start))
        fprintf(log->out, "code-delete,0x%" PRIxPTR "\n", code->start);
}

void v8code_begin(struct v8code *log, FILE *out, const struct sim_scenario *scenario)
{
    *log = (struct v8code){.out = out};
    write_scripts(log, scenario);
    fprintf(out, "code-creation,BytecodeHandler,0,0,0x%x,%d,(runtime)\n", V8CODE_RUNTIME,
            STAND_IN_BYTES);
    fprintf(out, "code-creation,Builtin,2,0,0x%x,%d,(truncated)\n", V8CODE_TRUNCATED,
            STAND_IN_BYTES);
}

void v8code_free(struct v8code *log)
{
    sim_map_free(&log->live);
    sim_map_free(&log->identities);
}
