#include "views/page/timeline.h"

#include "views/page/kept_ticks.h"
#include "views/page/tick_json.h"

#include <inttypes.h>

timeline_stack_list timeline_stacks_create(void)
{
    return (timeline_stack_list){sim_alloc(1, sizeof(struct timeline_stack)), 1, 1};
}

void timeline_push(timeline_stack_list *stacks, uint32_t caller, struct detail_call call)
{
    uint32_t depth = stacks->items[caller].depth + 1;
    uint32_t outer = depth > TIMELINE_OUTER ? stacks->items[caller].outer : (uint32_t)stacks->count;

    *SIM_PUSH(*stacks) = (struct timeline_stack){call, caller, depth, outer};
}

/* Adds the stack's innermost `count` frames, outermost first. */
static void add_frames(struct page_parts *parts, json_t *rows, const timeline_stack_list *stacks,
                       uint32_t id, uint32_t count)
{
    size_t at = json_array_size(rows);

    for (; count > 0; count--, id = stacks->items[id].caller)
        json_array_insert_new(rows, at, tick_json_call(parts, &stacks->items[id].call));
}

/* Returns the part that lists the stack's rows, outermost first. */
static json_t *stack_part(struct page_parts *parts, const timeline_stack_list *stacks, uint32_t id)
{
    uint32_t count = stacks->items[id].depth;
    json_t *rows = json_array();

    if (count > TIMELINE_DEPTH_MAX) {
        uint32_t omitted =
            (count - TIMELINE_DEPTH_MAX + TIMELINE_STEP) / TIMELINE_STEP * TIMELINE_STEP;

        add_frames(parts, rows, stacks, stacks->items[id].outer, TIMELINE_OUTER);
        json_array_append_new(
            rows, page_part(parts, json_pack("{so sb}", "name",
                                             json_sprintf("(%" PRIu32 " more frames)", omitted),
                                             "gap", true)));
        count -= TIMELINE_OUTER + omitted;
    }
    add_frames(parts, rows, stacks, id, count);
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

    for (; id != REPORT_ROOT; id = profile->nodes[id].parent) {
        const struct prof_function *function = &profile->functions[profile->nodes[id].function];

        if (detail.sample_total++ < DETAIL_CALLS_MAX)
            *SIM_PUSH(detail.sample) =
                (struct detail_call){.name = function->name, .place = DETAIL_PLACE_OF(function)};
    }

    json_t *part = tick_json_result(parts, &detail);
    free(detail.sample.items);
    return part;
}

json_t *timeline_of_samples(const struct report_profile *profile)
{
    struct page_parts parts = {.values = json_array()};
    struct spans spans = {.start_ns = profile->start_ns, .most = TIMELINE_SPANS_MAX};
    SIM_AUTO timeline_stack_list stacks = timeline_stacks_create();
    struct report_cursor cursor = {0};
    json_t *ticks = json_array();
    unsigned level = 0;

    for (uint32_t id = 1; id < profile->node_count; id++) {
        const struct prof_function *function = &profile->functions[profile->nodes[id].function];

        timeline_push(
            &stacks, profile->nodes[id].parent,
            (struct detail_call){.name = function->name, .place = DETAIL_PLACE_OF(function)});
    }
    while (profile->listed_count >> level > KEPT_SHARE_MAX)
        level++;
    for (uint64_t i = 0; report_profile_next(profile, &cursor); i++) {
        const struct report_sample *sample = &cursor.sample;

        spans_add(&spans, sample->node, sample->time_ns);
        if (thinning_keeps(i, level))
            json_array_append_new(ticks, json_pack("[IIio]", page_number(i + 1),
                                                   page_number(sample->time_ns), 0,
                                                   sample_part(&parts, profile, sample->node)));
    }

    json_t *thread = timeline_thread_json(&parts, profile->title, &spans, &stacks, json_array());
    free(spans.items);
    return timeline_json(&parts, json_pack("[o]", thread), ticks, level, 0);
}
