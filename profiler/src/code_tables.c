#include "code_tables.h"

#include "valid.h"

#include <stdlib.h>
#include <string.h>

/* Both kinds of row begin with their offset. */
static uint32_t offset_at(const void *rows, size_t row_bytes, size_t index)
{
    return *(const uint32_t *)((const char *)rows + index * row_bytes);
}

/* ---- Checking ---- */

static bool are_sorted(const void *rows, size_t row_bytes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (offset_at(rows, row_bytes, i) < offset_at(rows, row_bytes, i - 1))
            return false;
    return true;
}

#define SORTED(rows, count)                                                           \
    ((count) == 0 || (GIVEN(rows) && REQUIRE(are_sorted(rows, sizeof *(rows), count), \
                                             #rows " are not sorted by offset")))

static bool rows_are_valid(const struct prof_code *code)
{
    if (!SORTED(code->frame_rows, code->frame_row_count) ||
        !SORTED(code->line_rows, code->line_row_count))
        return false;
    for (size_t i = 0; i < code->frame_row_count; i++)
        if (!AT_MOST(code->frame_rows[i].rule, PROF_FRAME_OUTERMOST))
            return false;
    for (size_t i = 0; i < code->line_row_count; i++)
        if (!AT_MOST(code->line_rows[i].inline_id, code->inlined_count))
            return false;
    return true;
}

bool prof_code_is_valid(const struct prof_code *code)
{
    if (!REQUIRE(code->size > 0, "code->size is 0") ||
        !AT_MOST(code->size, UINTPTR_MAX - code->start))
        return false;
    for (size_t i = 0; i < code->inlined_count; i++)
        if (!GIVEN(code->inlined) || !GIVEN(code->inlined[i].function.name) ||
            !AT_MOST(code->inlined[i].function.kind, PROF_SYNTHETIC) ||
            !AT_MOST(code->inlined[i].caller_id, i))
            return false;
    for (size_t i = 0; i < code->deopt_point_count; i++)
        if (!GIVEN(code->deopt_points) ||
            (code->deopt_points[i].depth && !GIVEN(code->deopt_points[i].frames)))
            return false;
    return GIVEN(code->function.name) && AT_MOST(code->function.kind, PROF_SYNTHETIC) &&
           rows_are_valid(code);
}

/* ---- Copying, into one block ---- */

static size_t bytes_for(const struct prof_code *code)
{
    size_t bytes = sizeof(struct prof_code_tables) +
                   (code->inlined_count + 1) * sizeof(struct prof_inlinee) +
                   code->deopt_point_count * sizeof *code->deopt_points +
                   code->frame_row_count * sizeof *code->frame_rows +
                   code->line_row_count * sizeof *code->line_rows;

    for (size_t i = 0; i < code->deopt_point_count; i++)
        bytes += code->deopt_points[i].depth * sizeof(struct prof_position);
    return bytes;
}

static void *append(char **end, const void *items, size_t count, size_t item_bytes)
{
    char *start = *end;

    if (count > 0)
        memcpy(start, items, count * item_bytes);
    *end += count * item_bytes;
    return start;
}

/* The deopt points go first, since they alone need a pointer's alignment. */
static void copy_rows(struct prof_code_tables *tables, const struct prof_code *code)
{
    char *end = (char *)&tables->inlinees[code->inlined_count + 1];
    struct prof_deopt_point *points =
        append(&end, code->deopt_points, code->deopt_point_count, sizeof *points);

    for (size_t i = 0; i < code->deopt_point_count; i++)
        points[i].frames = append(&end, points[i].frames, points[i].depth, sizeof *points->frames);
    tables->deopt_points = points;
    tables->deopt_point_count = code->deopt_point_count;
    tables->frame_rows =
        append(&end, code->frame_rows, code->frame_row_count, sizeof *code->frame_rows);
    tables->frame_row_count = code->frame_row_count;
    tables->line_rows =
        append(&end, code->line_rows, code->line_row_count, sizeof *code->line_rows);
    tables->line_row_count = code->line_row_count;
}

static bool add_inlinee(struct prof_functions *functions, struct prof_code_tables *tables,
                        const struct prof_inlined *inlined)
{
    struct prof_symbol *symbol = prof_functions_intern(functions, &inlined->function);

    tables->inlinees[tables->inlinee_count++] =
        (struct prof_inlinee){symbol, inlined->caller_id, inlined->call_line};
    return symbol != NULL;
}

struct prof_code_tables *prof_code_tables_create(struct prof_functions *functions,
                                                 const struct prof_code *code)
{
    struct prof_code_tables *tables = malloc(bytes_for(code));

    if (!tables)
        return NULL;
    *tables = (struct prof_code_tables){.references = 1, .interpreted = code->interpreted};
    copy_rows(tables, code);

    bool whole = add_inlinee(functions, tables, &(struct prof_inlined){.function = code->function});
    for (size_t i = 0; whole && i < code->inlined_count; i++)
        whole = add_inlinee(functions, tables, &code->inlined[i]);
    if (whole)
        return tables;
    prof_code_tables_release(functions, tables);
    return NULL;
}

void prof_code_tables_release(struct prof_functions *functions, struct prof_code_tables *tables)
{
    if (--tables->references > 0)
        return;
    for (size_t i = 0; i < tables->inlinee_count; i++)
        prof_functions_release(functions, tables->inlinees[i].symbol);
    free(tables);
}

/* ---- Looking up ---- */

/* The last row that starts at or before the offset, or NULL. */
static const void *row_for(const void *rows, size_t row_bytes, size_t count, size_t offset)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (offset_at(rows, row_bytes, middle) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (const char *)rows + (low - 1) * row_bytes : NULL;
}

struct prof_site prof_code_tables_site(const struct prof_code_tables *tables, size_t offset)
{
    static const struct prof_frame_row built = {.rule = PROF_FRAME_BUILT};
    const struct prof_frame_row *frame =
        row_for(tables->frame_rows, sizeof *frame, tables->frame_row_count, offset);
    const struct prof_line_row *line =
        row_for(tables->line_rows, sizeof *line, tables->line_row_count, offset);
    const struct prof_function *function = &tables->inlinees[0].symbol->function;
    struct prof_site site = {.tables = tables,
                             .line = line ? line->line : 0,
                             .inline_id = line ? line->inline_id : 0,
                             .frame = frame ? frame : &built};

    if (site.inline_id == 0 && site.frame->rule == PROF_FRAME_BUILT &&
        function->kind != PROF_HIDDEN)
        site.plain = function;
    return site;
}

const struct prof_deopt_point *prof_code_tables_deopt_point(const struct prof_code_tables *tables,
                                                            uint32_t id)
{
    for (size_t i = 0; i < tables->deopt_point_count; i++)
        if (tables->deopt_points[i].id == id)
            return &tables->deopt_points[i];
    return NULL;
}
