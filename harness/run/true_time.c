/* How long each stack truly ran while a profile did. */
#include "run/session.h"

/* Time belongs to a state, or else to a stack, whose key follows these. */
enum {
    COLLECTING = 1,
    IDLING,
    FIRST_STACK
};

void true_time_add(struct session_isolate *isolate, const struct sim_truth *truth, uint64_t ns)
{
    uint64_t key = FIRST_STACK + (uint64_t)truth->stack;

    if (truth->collecting)
        key = COLLECTING;
    else if (truth->stack == SIM_EMPTY_STACK && truth->idleness == SIM_IDLING)
        key = IDLING;
    SIM_EACH (each, isolate->recordings)
        if ((*each)->start_returned != NOT_YET && (*each)->stop_called == NOT_YET)
            *sim_map_at(&(*each)->title->true_ns, key) += ns;
}

struct prof_function report_function_of(const struct sim_routine *routine)
{
    static const enum prof_kind kinds[] = {
        [SIM_CODE_FUNCTION] = PROF_FUNCTION, [SIM_CODE_BUILTIN] = PROF_BUILTIN,
        [SIM_CODE_STUB] = PROF_STUB,         [SIM_CODE_REGEXP] = PROF_REGEXP,
        [SIM_CODE_NATIVE] = PROF_CALLBACK,   [SIM_CODE_HIDDEN] = PROF_HIDDEN};
    struct sim_function function = sim_function_of(routine);

    return (struct prof_function){.name = function.name,
                                  .script = function.script,
                                  .kind = kinds[function.kind],
                                  .script_id = function.script_id,
                                  .line = function.line,
                                  .column = function.column};
}

uint32_t report_synthetic_child(struct report_profile *profile, const char *name)
{
    struct prof_function function = {.name = name, .script = "", .kind = PROF_SYNTHETIC};

    return report_profile_child(profile, REPORT_ROOT, &function, 0);
}

struct conversion {
    const struct session *session;
    struct report_profile *profile;
    struct sim_map nodes; /* by stack */
    SIM_ARRAY(uint32_t) path;
};

static uint32_t node_of_stack(struct conversion *conversion, uint32_t stack)
{
    const struct sim_stack *stacks = sim_vm_stacks(conversion->session->vm)->items;
    bool with_internals = conversion->session->settings.walker == PROFSIM_WALKER_NATIVE;
    const uint64_t *known = NULL;

    for (; stack != SIM_EMPTY_STACK && !(known = sim_map_find(&conversion->nodes, stack));
         stack = stacks[stack].caller)
        *SIM_PUSH(conversion->path) = stack;

    uint32_t node = known ? (uint32_t)*known : REPORT_ROOT;
    while (conversion->path.count > 0) {
        stack = conversion->path.items[--conversion->path.count];
        if (with_internals || stacks[stack].routine->kind != SIM_ROUTINE_INTERNAL) {
            struct prof_function function = report_function_of(stacks[stack].routine);

            node = report_profile_child(conversion->profile, node, &function, 0);
        }
        *sim_map_at(&conversion->nodes, stack) = node;
    }
    return node;
}

static uint32_t node_of_key(struct conversion *conversion, uint64_t key)
{
    static const char *const states[] = {
        [COLLECTING] = "(garbage collector)", [IDLING] = "(idle)", [FIRST_STACK] = "(program)"};

    if (key <= FIRST_STACK)
        return report_synthetic_child(conversion->profile, states[key]);
    return node_of_stack(conversion, (uint32_t)(key - FIRST_STACK));
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const struct sim_map_slot *)left)->key;
    uint64_t b = ((const struct sim_map_slot *)right)->key;

    return (a > b) - (a < b);
}

void true_time_to_profile(const struct session *session, const struct title *title,
                          struct report_profile *profile)
{
    struct conversion conversion = {.session = session, .profile = profile};
    struct sim_map_slot *times = sim_alloc(title->true_ns.count, sizeof *times);
    size_t count = 0;

    for (size_t i = 0; i < title->true_ns.capacity; i++)
        if (title->true_ns.slots[i].key)
            times[count++] = title->true_ns.slots[i];
    qsort(times, count, sizeof *times, by_key); /* which is the order of first entry */
    for (size_t i = 0; i < count; i++)
        report_profile_hit(profile, node_of_key(&conversion, times[i].key), 0, times[i].value);
    free(times);
    free(conversion.path.items);
    sim_map_free(&conversion.nodes);
}
