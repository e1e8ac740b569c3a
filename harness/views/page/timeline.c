#include "views/page/timeline.h"

#include "views/page/kept_ticks.h"
#include "views/page/tick_json.h"

timeline_stack_list timeline_stacks_create(void)
{
    return (timeline_stack_list){sim_alloc(1, sizeof(struct timeline_stack)), 1, 1};
}

uint32_t timeline_push(timeline_stack_list *stacks, uint32_t caller, const char *name, bool inlined)
{
    uint32_t depth = stacks->items[caller].depth;

    if (depth == TIMELINE_DEPTH_MAX)
        return caller;
    *SIM_PUSH(*stacks) = (struct timeline_stack){name, caller, depth + 1, inlined};
    return (uint32_t)stacks->count - 1;
}

/* Returns the part that lists the stack's frames, outermost first. */
static json_t *stack_part(struct page_parts *parts, const timeline_stack_list *stacks, uint32_t id)
{
    const struct timeline_stack *frames[TIMELINE_DEPTH_MAX];
    json_t *rows = json_array();
    size_t depth = 0;

    for (; id != 0; id = stacks->items[id].caller)
        frames[depth++] = &stacks->items[id];
    while (depth-- > 0)
        json_array_append_new(
            rows,
            page_part(parts, json_pack("{so sb}", "name", report_json_string(frames[depth]->name),
                                       "inlined", frames[depth]->inlined)));
    return page_part(parts, rows);
}

json_t *timeline_thread_json(struct page_parts *parts, const char *name, const struct spans *spans,
                             const timeline_stack_list *stacks, json_t *marks)
{
    json_t *lengths = json_array(), *stack_parts = json_array();
    struct sim_map known = {0}; /* a stack + 1 to the first span that has it + 1 */
    uint64_t start_ns = spans->start_ns;

    SIM_EACH (span, *spans) {
        uint64_t *first = sim_map_at(&known, (uint64_t)span->stack + 1);

        json_array_append_new(lengths, json_integer(page_number(span->end_ns - start_ns)));
        json_array_append_new(stack_parts,
                              *first ? json_incref(json_array_get(stack_parts, *first - 1))
                                     : stack_part(parts, stacks, span->stack));
        *first = json_array_size(stack_parts);
        start_ns = span->end_ns;
    }
    sim_map_free(&known);
    return json_pack("{so sI sI so so so}", "name", report_json_string(name), "startNs",
                     page_number(spans->start_ns), "grainNs", page_number(spans->grain_ns),
                     "lengthsNs", lengths, "stacks", stack_parts, "marks", marks);
}

json_t *timeline_json(struct page_parts *parts, json_t *threads, json_t *ticks, unsigned tick_level,
                      uint64_t mark_count)
{
    return json_pack("{so so sI sI si si so}", "threads", threads, "ticks", ticks, "tickStride",
                     (json_int_t)1 << tick_level, "markCount", page_number(mark_count), "depthMax",
                     TIMELINE_DEPTH_MAX, "notableMax", KEPT_NOTABLE_MAX, "parts",
                     page_parts_finish(parts));
}

static json_t *sample_part(struct page_parts *parts, const struct report_profile *profile,
                           uint32_t id)
{
    struct tick_detail detail = {0};

    for (; id != REPORT_ROOT; id = profile->nodes[id].parent)
        if (detail.sample_total++ < DETAIL_CALLS_MAX)
            *SIM_PUSH(detail.sample) =
                (struct detail_call){.name = profile->functions[profile->nodes[id].function].name};

    json_t *part = tick_json_result(parts, &detail);
    free(detail.sample.items);
    return part;
}

json_t *timeline_of_samples(const struct report_profile *profile)
{
    struct page_parts parts = {.values = json_array()};
    struct spans spans = {.start_ns = profile->start_ns, .most = TIMELINE_SPANS_MAX};
    SIM_AUTO uint32_t *stack_of = sim_alloc(profile->node_count, sizeof *stack_of);
    SIM_AUTO timeline_stack_list stacks = timeline_stacks_create();
    struct report_cursor cursor = {0};
    json_t *ticks = json_array();
    unsigned level = 0;

    for (uint32_t id = 1; id < profile->node_count; id++)
        stack_of[id] = timeline_push(&stacks, stack_of[profile->nodes[id].parent],
                                     profile->functions[profile->nodes[id].function].name, false);
    while (profile->listed_count >> level > KEPT_SHARE_MAX)
        level++;
    for (uint64_t i = 0; report_profile_next(profile, &cursor); i++) {
        const struct report_sample *sample = &cursor.sample;

        spans_add(&spans, stack_of[sample->node], sample->time_ns);
        if (thinning_keeps(i, level))
            json_array_append_new(ticks, json_pack("[IIio]", page_number(i + 1),
                                                   page_number(sample->time_ns), 0,
                                                   sample_part(&parts, profile, sample->node)));
    }

    json_t *thread = timeline_thread_json(&parts, profile->title, &spans, &stacks, json_array());
    free(spans.items);
    return timeline_json(&parts, json_pack("[o]", thread), ticks, level, 0);
}
