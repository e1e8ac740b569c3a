/* code-deopt,TIME,SIZE,ADDRESS,INLINE_ID,SCRIPT_OFFSET,TYPE,WHERE,REASON */
#include "v8log/read/escapes.h"
#include "v8log/read/importer.h"
#include "v8log/read/names.h"

/* url:line:column. Anything else, such as `unknown`, is line 0 of no script. */
static void add_position(struct importer *importer, struct span place)
{
    struct prof_position position = {0};
    int32_t column;

    if (names_cut_place(&place, &position.position, &column))
        position.script_id = scripts_number(&importer->scripts, unescape(&importer->text, place));
    *SIM_PUSH(importer->positions) = position;
}

/* <place>[ inlined at <place>]... */
static bool read_positions(struct importer *importer, struct span where)
{
    static const char joint[] = "> inlined at <";

    if (!take_char(&where, '<') || where.at == where.end || *--where.end != '>')
        return false;
    importer->positions.count = 0;
    for (const char *end; (end = memmem(where.at, span_length(where), joint, strlen(joint)));) {
        add_position(importer, (struct span){where.at, end});
        where.at = end + strlen(joint);
    }
    add_position(importer, where);
    return true;
}

bool read_code_deopt(struct importer *importer, struct span fields)
{
    uint64_t time_us, size;
    uintptr_t start;
    int32_t inline_id, offset;

    if (!decimal_field(&fields, &time_us) || !decimal_field(&fields, &size) ||
        !address_field(&fields, &start) || !int32_field(&fields, &inline_id) ||
        !int32_field(&fields, &offset))
        return false;

    struct span type = next_field(&fields), where = next_field(&fields);
    dialect_unquote(importer->dialect, &type);
    dialect_unquote(importer->dialect, &where);
    dialect_unquote(importer->dialect, &fields);
    if (!read_positions(importer, where))
        return false;

    struct prof_deopt_point point = {.depth = (uint32_t)importer->positions.count,
                                     .frames = importer->positions.items};
    bool has_reason = fields.at < fields.end && !span_is(fields, "(unknown)");
    const char *reason = unescape(&importer->text, has_reason ? fields : type);
    if (!core_accepts(prof_replay_deopt(importer->isolate, start, &point, reason)))
        importer->unplaced_deopts++;
    return true;
}
