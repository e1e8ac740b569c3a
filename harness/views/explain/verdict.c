#include "views/explain/watched_tick.h"

#include <inttypes.h>
#include <string.h>

/* How the sample's frames line up with the true ones, from the innermost outwards. */
struct alignment {
    const struct detail_call *missing; /* the first true frame that it owes and lacks */
    const struct detail_call *extra;   /* the first of its own that has no place in the truth */
    bool spared;                       /* it lacks one that it does not owe */
};

static struct alignment align(const struct watched_tick *watched)
{
    const struct tick_detail *detail = watched->detail;
    const detail_call_list *sample = &detail->sample;
    bool goes_on = detail->incomplete || detail->sample_total > sample->count;
    struct alignment found = {0};
    size_t matched = 0;

    for (size_t i = 0; i < detail->truth.count && (matched < sample->count || !goes_on); i++) {
        const struct detail_call *call = &detail->truth.items[i];

        if (matched < sample->count && strcmp(call->name, sample->items[matched].name) == 0)
            matched++;
        else if (watched->unclaimed[i])
            found.spared = true;
        else if (!found.missing)
            found.missing = call;
    }
    if (matched < sample->count && detail->truth_total == detail->truth.count)
        found.extra = &sample->items[matched];
    return found;
}

static void add_why_exact(struct sim_text *out, const struct watched_tick *watched)
{
    const struct tick_detail *detail = watched->detail;
    const char *state = sim_pseudo_frame_names[sim_pseudo_frame_of(&detail->tick.truth)];

    if (state && detail->sample_total == 1 && strcmp(detail->sample.items[0].name, state) == 0)
        sim_text_printf(out, "the thread's state was indeed '%s'", state);
    else if (detail->sample_total == 0)
        sim_text_add(out, "nothing that this profiler claims to see was running");
    else if (align(watched).spared)
        sim_text_add(out, "it has all the true frames that this profiler claims to see, in order");
    else
        sim_text_add(out, "it has the true frames, in order");
}

static void add_why_wrong(struct sim_text *out, const struct watched_tick *watched)
{
    const struct tick_detail *detail = watched->detail;
    int32_t line = detail->sample.count ? detail->sample.items[0].line : 0;
    struct alignment found = align(watched);

    if (found.extra)
        sim_text_printf(out, "it has '%s' where the true stack does not", found.extra->name);
    else if (found.missing)
        sim_text_printf(out, "it leaves out '%s'%s, and does not say so", found.missing->name,
                        found.missing->inlined ? ", which was inlined" : "");
    else if (line && line != detail->tick.truth.line)
        sim_text_printf(out, "it gives script line %" PRId32 " for line %" PRId32, line,
                        detail->tick.truth.line);
    else if (detail->truth_total > detail->truth.count)
        sim_text_add(out, "it differs from the truth beyond the frames shown");
    else
        sim_text_add(out, "it lacks the line of its innermost frame");
}

void verdict_add_reason(struct sim_text *out, const struct watched_tick *watched)
{
    const struct tick_detail *detail = watched->detail;
    SIM_AUTO struct sim_text why = {0};

    if (detail->verdict == VERDICT_EXACT)
        add_why_exact(&why, watched);
    else if (detail->verdict == VERDICT_WRONG)
        add_why_wrong(&why, watched);
    else if (detail->verdict == VERDICT_PARTIAL)
        sim_text_add(&why, "its frames are the true innermost ones, and it says that it is cut");
    else if (detail->reason)
        sim_text_printf(&why, "the profiler gave no stack, and counted it under '%s'",
                        detail->reason);
    else
        sim_text_add(&why, "the profiler gave no stack, and said that it had none");
    sim_text_add_line(out, "The sample is %s: %s.", verdict_names[detail->verdict], why.items);
    if (detail->strayed)
        sim_text_add(out, code_map_stray_advice);
    if (detail->verdict == VERDICT_WRONG && detail->tick.corrupted)
        sim_text_add(out, "The scenario had damaged the stack on purpose, so no check fails.\n");
}
