#include "workers/wire.h"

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
