#include "views/page/tick_json.h"

#include <inttypes.h>

static json_t *hex(uintptr_t value)
{
    return json_sprintf("0x%" PRIxPTR, value);
}

/* Takes `rows`, which are indices of parts. */
static json_t *list_part(struct page_parts *parts, json_t *rows, size_t total)
{
    return page_part(parts, json_pack("{so sI}", "rows", rows, "total", page_number(total)));
}

json_t *tick_json_call(struct page_parts *parts, const struct detail_call *call)
{
    struct detail_place at = call->place;
    json_t *place =
        at.script ? json_pack("[oii]", report_json_string(at.script), at.line, at.column) : NULL;

    return page_part(parts,
                     json_pack("{so si sb so*}", "name", report_json_string(call->name), "line",
                               call->line, "inlined", call->inlined, "place", place));
}

static json_t *calls_part(struct page_parts *parts, const detail_call_list *calls, size_t total)
{
    json_t *rows = json_array();

    SIM_EACH (call, *calls)
        json_array_append_new(rows, tick_json_call(parts, call));
    return list_part(parts, rows, total);
}

static json_t *code_part(struct page_parts *parts, const struct code_block *code)
{
    return page_part(parts,
                     json_pack("{so so so sb}", "start", hex(code->start), "end",
                               hex(code->start + code->size), "name",
                               report_json_string(code->name), "optimized", code->optimized));
}

static json_t *codes_part(struct page_parts *parts, const struct tick_detail *detail)
{
    json_t *rows = json_array();

    SIM_EACH (code, detail->codes)
        json_array_append_new(rows, code_part(parts, code));
    return list_part(parts, rows, detail->code_total);
}

static json_t *words_part(struct page_parts *parts, const struct tick_detail *detail)
{
    json_t *rows = json_array();

    SIM_EACH (word, detail->words) {
        json_t *row = json_pack("{so so ss so si sb}", "address", hex(word->address), "value",
                                hex(word->value), "role", word_role_phrases[word->role], "name",
                                report_json_string(word->name), "frame", (int)word->frame, "junk",
                                word->role == WORD_JUNK);

        json_array_append_new(rows, page_part(parts, row));
    }
    return list_part(parts, rows, detail->word_total);
}

static json_t *frames_part(struct page_parts *parts, const struct tick_detail *detail)
{
    json_t *rows = json_array();

    SIM_EACH (frame, detail->frames) {
        const char *rule = frame->remark ? frame->remark : "";
        json_t *row = json_pack("{so so ss sb sb so}", "address", hex(frame->address), "code",
                                code_part(parts, &frame->code), "rule", rule, "hidden",
                                frame->hidden, "interpreted", frame->interpreted, "calls",
                                calls_part(parts, &frame->calls, frame->calls.count));

        json_array_append_new(rows, page_part(parts, row));
    }
    return list_part(parts, rows, detail->frame_total);
}

static json_t *published_part(struct page_parts *parts, const struct sim_published *published,
                              const struct sim_scenario *scenario)
{
    const uintptr_t *anchor = published->anchor;

    return page_part(parts,
                     json_pack("{ss so so so s[ooo]}", "state", sim_state_names[published->state],
                               "tag", report_json_string(scenario->tags[published->tag]), "entryFp",
                               hex(published->entry_fp), "exitFp", hex(published->exit_fp),
                               "anchor", hex(anchor[0]), hex(anchor[1]), hex(anchor[2])));
}

json_t *tick_json_machine(struct page_parts *parts, const struct tick_detail *detail,
                          const struct sim_scenario *scenario)
{
    const struct tick *tick = &detail->tick;

    /* clang-format off */
    return page_part(parts, json_pack("{ss sI sb sb so so so so so so so so}",
        "step", sim_step_names[tick->step],
        "line", page_number(tick->place.line),
        "corrupted", tick->corrupted,
        "captured", detail->captured,
        "pc", hex(tick->registers.pc),
        "sp", hex(tick->registers.sp),
        "fp", hex(tick->registers.fp),
        "published", published_part(parts, &detail->published, scenario),
        "words", words_part(parts, detail),
        "frames", frames_part(parts, detail),
        "codes", codes_part(parts, detail),
        "truth", calls_part(parts, &detail->truth, detail->truth_total)));
    /* clang-format on */
}

json_t *tick_json_result(struct page_parts *parts, const struct tick_detail *detail)
{
    const char *verdict = detail->settled ? verdict_names[detail->verdict] : "unjudged";

    return page_part(parts, json_pack("{ss so sb so}", "verdict", verdict, "calls",
                                      calls_part(parts, &detail->sample, detail->sample_total),
                                      "incomplete", detail->incomplete, "reason",
                                      report_json_string(detail->reason ? detail->reason : "")));
}
