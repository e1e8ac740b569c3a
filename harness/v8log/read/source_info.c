/* The records that give code its lines and its inlined functions. */
#include "v8log/read/escapes.h"
#include "v8log/read/importer.h"

/* script-source,SCRIPT_ID,URL,TEXT */
bool read_script_source(struct importer *importer, struct span fields)
{
    int32_t id;

    if (!int32_field(&fields, &id))
        return false;
    scripts_number(&importer->scripts, unescape(&importer->text, next_field(&fields)));
    scripts_add_source(&importer->scripts, id, fields);
    return true;
}

/* S<address>... */
static bool read_functions(struct importer *importer, struct span text)
{
    for (importer->addresses.count = 0; text.at < text.end;)
        if (!take_char(&text, 'S') || !take_address(&text, SIM_PUSH(importer->addresses)))
            return false;
    return true;
}

/* O<script offset>[I<inline id>]. It gives the core's id, which is 0 for the code's own function
 * and otherwise one more than V8's. Only functions that have been read may be named. */
static bool take_position(const struct importer *importer, struct span *text, uint32_t *inline_id,
                          int32_t *line)
{
    int32_t offset, id = -1;

    if (!take_char(text, 'O') || !take_int32(text, &offset) ||
        (take_char(text, 'I') && !take_int32(text, &id)) || id < -1 ||
        id >= (int32_t)importer->inlined.count)
        return false;
    *inline_id = (uint32_t)(id + 1);
    *line =
        scripts_line(&importer->scripts, importer->inlined_script_ids.items[*inline_id], offset);
    return true;
}

/* [<index>], which V8 leaves out where code has inlined its own function. */
static bool take_function(const struct importer *importer, struct span *text,
                          const struct shared_function **shared)
{
    static const struct shared_function unknown = {
        .function = {.name = "(unresolved)", .kind = PROF_SYNTHETIC}, .log_script_id = -1};
    uintptr_t address = importer->code_shared_address;
    uint64_t index;

    if (text->at < text->end && *text->at != 'O') {
        if (!take_decimal(text, &index) || index >= importer->addresses.count)
            return false;
        address = importer->addresses.items[index];
    }
    *shared = shared_function_at(importer, address);
    if (!*shared)
        *shared = &unknown;
    return true;
}

/* F<function><position of the call>... */
static bool read_inlinings(struct importer *importer, struct span text, int32_t script_id)
{
    importer->inlined.count = importer->inlined_script_ids.count = 0;
    *SIM_PUSH(importer->inlined_script_ids) = script_id;
    while (text.at < text.end) {
        const struct shared_function *shared;
        struct prof_inlined inlined;

        if (!take_char(&text, 'F') || !take_function(importer, &text, &shared) ||
            !take_position(importer, &text, &inlined.caller_id, &inlined.call_line))
            return false;
        inlined.function = shared->function;
        *SIM_PUSH(importer->inlined) = inlined;
        *SIM_PUSH(importer->inlined_script_ids) = shared->log_script_id;
    }
    return true;
}

/* C<code offset><position>... */
static bool read_rows(struct importer *importer, struct span text)
{
    for (importer->rows.count = 0; text.at < text.end;) {
        struct prof_line_row *row = SIM_PUSH(importer->rows);
        int32_t offset;

        if (!take_char(&text, 'C') || !take_int32(&text, &offset) ||
            !take_position(importer, &text, &row->inline_id, &row->line))
            return false;
        /* Bytecode's entry check stands at -1. */
        row->offset = offset > 0 ? (uint32_t)offset : 0;
    }
    return true;
}

/* Gives each inlined instruction to the line of the code's own function that led to it. */
static void forget_inlining(struct importer *importer)
{
    struct prof_inlined *inlined = importer->inlined.items;

    SIM_EACH (callee, importer->inlined)
        if (callee->caller_id)
            callee->call_line = inlined[callee->caller_id - 1].call_line;
    SIM_EACH (row, importer->rows)
        if (row->inline_id)
            *row = (struct prof_line_row){.offset = row->offset,
                                          .line = inlined[row->inline_id - 1].call_line,
                                          .inline_id = 0};
    importer->inlined.count = 0;
}

/* code-source-info,ADDRESS,SCRIPT_ID,START,END,POSITIONS,INLININGS,FUNCTIONS
 *
 * Ticks may stand between a code-creation and this, so the code is reported at once and again now.
 */
bool read_code_source_info(struct importer *importer, struct span fields)
{
    struct prof_code code = importer->code;
    int32_t script_id, first, last;
    uintptr_t start;

    if (!address_field(&fields, &start) || !int32_field(&fields, &script_id) ||
        !int32_field(&fields, &first) || !int32_field(&fields, &last))
        return false;
    if (code.size == 0 || code.start != start)
        return true;

    struct shared_function *own = shared_function_at(importer, importer->code_shared_address);
    if (own)
        own->log_script_id = script_id;

    struct span positions = next_field(&fields), inlinings = next_field(&fields);
    if (!read_functions(importer, next_field(&fields)) ||
        !read_inlinings(importer, inlinings, script_id) || !read_rows(importer, positions))
        return false;
    if (importer->no_inline)
        forget_inlining(importer);
    code.line_rows = importer->rows.items;
    code.line_row_count = importer->rows.count;
    code.inlined = importer->inlined.items;
    code.inlined_count = importer->inlined.count;
    importer->code.size = 0;
    return core_accepts(prof_code_created(importer->isolate, &code));
}
