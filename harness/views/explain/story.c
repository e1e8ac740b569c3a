#include "views/explain/watched_tick.h"

#include <inttypes.h>

static void add_rest(struct sim_text *out, size_t shown, size_t total)
{
    if (total > shown)
        sim_text_printf(out, "  and %zu more\n", total - shown);
}

static void add_delivery(struct sim_text *out, const struct watched_tick *watched)
{
    const struct raising *raised = &watched->raised;

    sim_text_printf(out, "Tick %" PRIu64 " of %" PRIu64, watched->number, watched->tick_count);
    if (raised->count == 0) {
        sim_text_add_line(out, " was flagged for thread '%s' at %s, with no signal.",
                          watched->thread, sim_duration(watched->delivered_ns).text);
        return;
    }
    sim_text_printf(out, " was raised at %s and delivered to thread ",
                    sim_duration(raised->first_ns).text);
    if (watched->delivered_ns == raised->first_ns)
        sim_text_add_line(out, "'%s' at once.", watched->thread);
    else
        sim_text_add_line(out, "'%s' at %s, %s later.", watched->thread,
                          sim_duration(watched->delivered_ns).text,
                          sim_duration(watched->delivered_ns - raised->first_ns).text);
    if (raised->count > 1)
        sim_text_printf(out, "It stands for %" PRIu64 " signals, which merged into one.\n",
                        raised->count);
}

static void add_position(struct sim_text *out, const struct tick_detail *detail,
                         const struct sim_scenario *scenario)
{
    const struct tick *tick = &detail->tick;

    sim_text_add_line(out, "The thread was in '%s', at a step of kind '%s', in the VM state '%s'.",
                      detail->truth.items[0].name, sim_step_names[tick->step],
                      sim_state_names[tick->state]);
    if (tick->place.line)
        sim_text_add_line(out, "Its action is at %s:%" PRIu32 ":%" PRIu32 ".",
                          scenario->source.path, tick->place.line, tick->place.column);
}

static void add_registers(struct sim_text *out, const struct tick_detail *detail, bool by_handler)
{
    const struct sim_registers *registers = &detail->tick.registers;

    sim_text_printf(out, "\n%s three registers:\n",
                    by_handler ? "The signal handler was given" : "The thread had");
    sim_text_printf(out, "  pc  %#14" PRIxPTR "  the next instruction\n", registers->pc);
    sim_text_printf(out, "  sp  %#14" PRIxPTR "  the top of the stack\n", registers->sp);
    sim_text_printf(out, "  fp  %#14" PRIxPTR "  the frame pointer\n", registers->fp);
    if (detail->published.exit_fp)
        sim_text_printf(out, "The VM had published an exit frame at %#" PRIxPTR ".\n",
                        detail->published.exit_fp);
    if (detail->published.anchor[0])
        sim_text_printf(out, "The VM had published an anchor, with the pc %#" PRIxPTR ".\n",
                        detail->published.anchor[0]);
}

static void add_words(struct sim_text *out, const struct tick_detail *detail)
{
    const struct sim_registers *registers = &detail->tick.registers;

    sim_text_add(out, detail->words.count ? "\nThe stack held these words:\n"
                                          : "\nsp pointed at no word of any frame.\n");
    SIM_EACH (word, detail->words)
        sim_text_add_line(out, "  %2s %2s  %#" PRIxPTR ": %#18" PRIxPTR "  %s '%s'",
                          word->address == registers->sp ? "sp" : "",
                          word->address == registers->fp ? "fp" : "", word->address, word->value,
                          word_role_phrases[word->role], word->name);
    add_rest(out, detail->words.count, detail->word_total);
}

static void add_frame(struct sim_text *out, const struct detail_frame *frame)
{
    SIM_AUTO struct sim_text calls = {0};

    SIM_EACH (call, frame->calls) {
        sim_text_printf(&calls, "'%s'", call->name);
        if (call->line)
            sim_text_printf(&calls, " at script line %" PRId32, call->line);
        sim_text_add(&calls, call->inlined ? ", inlined into " : "");
    }
    sim_text_add_line(out, "  %#" PRIxPTR " is in %s%s%s", frame->address, calls.items,
                      frame->code.optimized ? " (optimised)" : "",
                      frame->hidden ? ", which profiles do not show" : "");
    if (frame->remark)
        sim_text_printf(out, "    Here %s.\n", frame->remark);
}

static void add_frames(struct sim_text *out, const struct tick_detail *detail)
{
    if (detail->frames.count == 0)
        return;
    sim_text_add(out, "\nA faultless walk starts at pc, and follows the return addresses:\n");
    SIM_EACH (frame, detail->frames)
        add_frame(out, frame);
    add_rest(out, detail->frames.count, detail->frame_total);
    sim_text_add(out, "A script line is a line of the simulated script, not of the YAML file.\n");
}

/* Root first, as in folded output. */
static void add_stack(struct sim_text *out, const detail_call_list *calls, size_t total)
{
    if (total > calls->count)
        sim_text_printf(out, "(%zu more) > ", total - calls->count);
    for (size_t i = calls->count; i-- > 0;) {
        sim_text_add_printable(out, calls->items[i].name);
        sim_text_add(out, i ? " > " : "");
    }
    if (calls->count == 0)
        sim_text_add(out, "no frames");
    else if (calls->items[0].line)
        sim_text_printf(out, ", script line %" PRId32, calls->items[0].line);
    sim_text_add(out, "\n");
}

static void add_result(struct sim_text *out, const struct watched_tick *watched,
                       const char *profiler)
{
    const struct tick_detail *detail = watched->detail;

    sim_text_add(out, "\n");
    if (detail->settled) {
        sim_text_add_line(out, "The profiler '%s' reported on it at %s:", profiler,
                          sim_duration(watched->reported_ns).text);
        sim_text_add(out, detail->incomplete ? "  sampled: (truncated) > " : "  sampled: ");
        add_stack(out, &detail->sample, detail->sample_total);
    } else {
        sim_text_add_line(
            out, "The profiler '%s' made no report on this one tick, so it has no verdict.",
            profiler);
    }
    sim_text_add(out, "  true:    ");
    add_stack(out, &detail->truth, detail->truth_total);
    if (detail->settled)
        verdict_add_reason(out, watched);
}

bool tick_story_write(FILE *out, const struct showing *showing)
{
    const struct watched_tick *watched = showing->state;
    SIM_AUTO struct sim_text story = {0};

    add_delivery(&story, watched);
    if (watched->deferred)
        sim_text_add_line(
            &story, "The profiler walked the stack %s later. What follows is about that moment.",
            sim_duration(watched->detail->tick.delay_ns).text);
    if (watched->detail) {
        add_position(&story, watched->detail, showing->subject->scenario);
        add_registers(&story, watched->detail, watched->raised.count > 0 && !watched->deferred);
        add_words(&story, watched->detail);
        add_frames(&story, watched->detail);
        add_result(&story, watched, showing->subject->adapter->name);
    } else {
        sim_text_add(&story, "That thread runs no script, so it has no stack to sample.\n");
    }
    fputs(story.items, out);
    return true;
}
