#include "suite/results.h"

void tap_add_plan(struct sim_text *out, size_t count)
{
    sim_text_printf(out, "TAP version 13\n1..%zu\n", count);
}

void tap_add_comments(struct sim_text *out, const struct sim_text *lines)
{
    static const struct sim_syntax syntax = {.ascii = {['\n'] = "\n# ", ['\t'] = "\t"},
                                             .is_escaped = sim_is_unfit_for_documents};
    SIM_AUTO struct sim_text body = {0};

    if (lines->count == 0)
        return;
    sim_text_append(&body, lines->items, lines->count - (lines->items[lines->count - 1] == '\n'));
    sim_text_add(out, "# ");
    sim_text_add_escaped(out, sim_text_string(&body), &syntax);
    sim_text_add(out, "\n");
}

void tap_add_result(struct sim_text *out, size_t number, const char *path,
                    const struct outcome *outcome)
{
    /* A bare # would begin a directive, and "# TODO" would turn a failure into a pass. Not every
     * reader knows the escape \#. */
    static const struct sim_syntax syntax = {.ascii = {['#'] = "\\x23", ['\\'] = "\\\\"},
                                             .is_escaped = sim_is_unfit_for_documents};

    sim_text_printf(out, "%s %zu - ", outcome->status == STATUS_OK ? "ok" : "not ok", number);
    sim_text_add_escaped(out, path, &syntax);
    sim_text_add(out, "\n");
    tap_add_comments(out, &outcome->reasons);
    tap_add_comments(out, &outcome->remarks);
    tap_add_comments(out, &outcome->failures);
    if (outcome->status != STATUS_OK)
        tap_add_comments(out, &outcome->errors);
}
