#include "run/wire.h"

void wire_put(struct sim_text *wire, const void *bytes, size_t size)
{
    if (size > 0)
        sim_text_append(wire, bytes, size);
}

void wire_get(const char **at, void *bytes, size_t size)
{
    memcpy(bytes, *at, size);
    *at += size;
}

void wire_put_string(struct sim_text *wire, const char *string)
{
    wire_put(wire, string, strlen(string) + 1);
}

const char *wire_get_string(const char **at)
{
    const char *string = *at;

    *at += strlen(string) + 1;
    return string;
}

void wire_put_result(struct sim_text *wire, const struct run_result *result)
{
    const struct sim_map *stacks = &result->totals.by_stack;

    wire_put(wire, result, sizeof *result);
    wire_put(wire, result->counters.items, result->counters.count * sizeof(struct run_counter));
    wire_put(wire, stacks->slots, stacks->capacity * sizeof *stacks->slots);
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        if (result->violations[check].count == 0)
            continue;
        wire_put_string(wire, sim_text_string(&result->violations[check].message));
        wire_put_string(wire, sim_text_string(&result->violations[check].detail));
    }
}

static void *get_array(const char **at, size_t count, size_t size)
{
    void *items = sim_alloc(count, size);

    wire_get(at, items, count * size);
    return items;
}

static struct sim_text get_text(const char **at)
{
    struct sim_text text = {0};

    sim_text_add(&text, wire_get_string(at));
    return text;
}

void wire_get_result(const char **at, struct run_result *result)
{
    struct sim_map *stacks = &result->totals.by_stack;

    wire_get(at, result, sizeof *result);
    result->profiles = (run_profile_list){0};
    result->counters.capacity = result->counters.count;
    result->counters.items = get_array(at, result->counters.count, sizeof(struct run_counter));
    stacks->slots = get_array(at, stacks->capacity, sizeof *stacks->slots);
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        if (result->violations[check].count == 0)
            continue;
        result->violations[check].message = get_text(at);
        result->violations[check].detail = get_text(at);
    }
}

/* ---- Profiles ---- */

static void put_node(struct sim_text *wire, struct prof_node node)
{
    wire_put(wire, &node, sizeof node);
    wire_put(wire, node.function, sizeof *node.function);
    wire_put_string(wire, node.function->name);
    wire_put_string(wire, node.function->script);
    if (node.function->bailout)
        wire_put_string(wire, node.function->bailout);
    wire_put(wire, node.lines, node.line_count * sizeof *node.lines);
    wire_put(wire, node.tags, node.tag_count * sizeof *node.tags);
    wire_put(wire, node.allocations, node.allocation_count * sizeof *node.allocations);
    wire_put(wire, node.deopts, node.deopt_count * sizeof *node.deopts);
    for (uint32_t i = 0; i < node.allocation_count; i++)
        wire_put_string(wire, node.allocations[i].class_name);
    for (uint32_t i = 0; i < node.deopt_count; i++) {
        wire_put_string(wire, node.deopts[i].reason);
        wire_put(wire, node.deopts[i].frames, node.deopts[i].depth * sizeof(struct prof_position));
    }
}

static void *get_into(struct sim_arena *arena, const char **at, size_t bytes)
{
    *at += bytes;
    return bytes ? sim_arena_copy(arena, *at - bytes, bytes) : NULL;
}

static void get_node(const char **at, struct report_profile *profile, uint32_t id,
                     struct sim_arena *arena)
{
    struct prof_node node;
    struct prof_function function;

    wire_get(at, &node, sizeof node);
    wire_get(at, &function, sizeof function);
    function.name = wire_get_string(at);
    function.script = wire_get_string(at);
    if (function.bailout)
        function.bailout = wire_get_string(at);
    node.lines = get_into(arena, at, node.line_count * sizeof *node.lines);
    node.tags = get_into(arena, at, node.tag_count * sizeof *node.tags);

    struct prof_allocations *allocations =
        get_into(arena, at, node.allocation_count * sizeof *allocations);
    struct prof_deopt *deopts = get_into(arena, at, node.deopt_count * sizeof *deopts);

    for (uint32_t i = 0; i < node.allocation_count; i++)
        allocations[i].class_name = wire_get_string(at);
    for (uint32_t i = 0; i < node.deopt_count; i++) {
        deopts[i].reason = wire_get_string(at);
        deopts[i].frames = get_into(arena, at, deopts[i].depth * sizeof *deopts[i].frames);
    }
    node.function = &function;
    node.allocations = allocations;
    node.deopts = deopts;
    /* Nodes that are added in the same order get the same ids. */
    if (id != REPORT_ROOT)
        id = report_profile_child(profile, node.parent, &function, node.call_line);
    report_profile_add(profile, id, &node);
}

void wire_put_profile(struct sim_text *wire, const struct report_profile *profile)
{
    wire_put(wire, profile, sizeof *profile);
    wire_put_string(wire, profile->title);
    wire_put_string(wire, profile->isolate);
    for (uint32_t id = 0; id < profile->node_count; id++)
        put_node(wire, report_profile_node(profile, id));
    for (struct report_cursor cursor = {0}; report_profile_next(profile, &cursor);)
        wire_put(wire, &cursor.sample, sizeof cursor.sample);
}

struct report_profile *wire_get_profile(const char **at)
{
    struct report_profile sent;
    struct sim_arena arena = {0};

    wire_get(at, &sent, sizeof sent);

    const char *title = wire_get_string(at);
    struct report_profile *profile =
        sim_allocated(report_profile_create(title, wire_get_string(at)));

    for (uint32_t id = 0; id < sent.node_count; id++)
        get_node(at, profile, id, &arena);
    sim_arena_free(&arena);
    for (struct report_sample sample;
         profile->listed_count < sent.listed_count && !profile->failed;) {
        wire_get(at, &sample, sizeof sample);
        report_profile_list(profile, &sample);
    }
    if (sent.failed || profile->failed)
        sim_out_of_memory();
    sent.title = profile->title;
    sent.isolate = profile->isolate;
    sent.functions = profile->functions;
    sent.function_count = profile->function_count;
    sent.nodes = profile->nodes;
    sent.storage = profile->storage;
    *profile = sent;
    return profile;
}
