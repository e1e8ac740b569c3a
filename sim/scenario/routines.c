/* The sections that hold code: functions and isolates. */
#include "routines.h"

/* clang-format off */
#define TO(member) FIELD(struct sim_routine, member)
#define BODY_AND(...) TYPE(SECTION), .has_short_form = true, \
    KEYS({"body", "The actions.", TYPE(ACTIONS)}, __VA_ARGS__)

const struct sim_key sim_function_key = {
    "function", "A function: its actions, or a mapping.",
    BODY_AND({"name", "What its frames are called, if not by its key. Functions may share one.",
              NAME("a function's name"), TO(name)},
             {"script", "The script that defines it.", NAME("a script's name"), TO(script)},
             {"line", "The line where it is defined.", POSITION(1), TO(line)},
             {"column", "The column where it is defined.", POSITION(1), TO(column)},
             {"kind", "A stub is managed code with no frame, and an internal is the VM's own C "
              "code.", ONE_OF("function", "builtin", "regexp", "stub", "internal"), TO(kind)},
             {"frame_rules", "What a profiler is told of its frames.",
              ONE_OF("right", "missing", "wrong"), .what = "kind of table", TO(frame_rules)},
{"unwind_table", "What its .eh_frame data is, where code has any.", ONE_OF("right", "missing", "wrong"), .what = "kind of table", TO(unwind_table)},
             {"bailout", "A reason why it is never optimised.", NAME("a reason"), TO(bailout)})};

static const struct sim_key thread_key = {
    "thread", "A thread: its actions, or a mapping.",
    BODY_AND({"after", "Delays its start, from the isolate's.", TYPE(DURATION),
              FIELD(struct sim_thread_script, after_ns)},
             {"handle", "Its pthread_t. It waits for any thread that has this one to end.",
              NUMBER(1, UINT32_MAX, 0), FIELD(struct sim_thread_script, handle)},
             {"ending", "abrupt ends it without a word to a profiler that can bear that.",
              ONE_OF("orderly", "abrupt"), FIELD(struct sim_thread_script, ends_abruptly)})};

const struct sim_key sim_isolate_key = {
    "isolate", "An isolate: the actions of its first thread, or a mapping.",
    BODY_AND({"after", "Delays its start.", TYPE(DURATION),
              FIELD(struct sim_isolate_script, after_ns)},
             {"threads", "Further threads, by name.", TYPE(BY_NAME), .keys = &thread_key})};
/* clang-format on */

struct sim_routine *sim_add_routine(struct sim_loader *loader, enum sim_routine_kind kind,
                                    const char *name, struct sim_place place)
{
    struct sim_routine *routine = sim_arena_alloc(&loader->scenario->arena, sizeof *routine);

    if (loader->routines.count == SIM_MAX_ROUTINES)
        sim_error(loader, place, "this exceeds the limit of %d functions, natives and threads",
                  SIM_MAX_ROUTINES);
    *routine = (struct sim_routine){.index = (uint32_t)loader->routines.count,
                                    .kind = kind,
                                    .name = name ? name : "",
                                    .place = place,
                                    .script = ""};
    *SIM_PUSH(loader->routines) = routine;
    return routine;
}

/* A function, an isolate or a thread is its body, or a mapping that has one. */
static const struct sim_node *body_of(const struct sim_node *node)
{
    return node->kind == SIM_NODE_MAPPING ? sim_node_find(node, "body") : node;
}

static void declare_function(struct sim_loader *loader, const struct sim_entry *entry)
{
    const char *name = sim_read_text(loader, &entry->key, "a function's name");
    struct sim_routine *routine =
        sim_add_routine(loader, SIM_ROUTINE_FUNCTION, name, entry->key.place);
    const char *key = routine->name;

    sim_names_add(&loader->functions, key);
    sim_read_into(loader, &entry->value, &sim_function_key, routine);
    if (!routine->name)
        routine->name = key;
    if (routine->script)
        routine->script_id = (int32_t)sim_names_add(&loader->scripts, routine->script) + 1;
    else
        routine->script = "";
    if (!sim_has_managed_frame(routine))
        routine->line = routine->column = 0;
}

static bool has_room(const struct sim_loader *loader)
{
    return loader->routines.count <= SIM_MAX_ROUTINES && loader->threads.count <= SIM_MAX_THREADS;
}

/* All are declared before any body is read, so that their order does not matter. */
static void read_functions(struct sim_loader *loader, const struct sim_node *node)
{
    uint32_t count = sim_read_mapping(loader, node, "a mapping from names to functions");

    for (uint32_t i = 0; i < count && has_room(loader); i++)
        declare_function(loader, &node->entries[i]);
    for (uint32_t i = 0; i < count && has_room(loader); i++) {
        struct sim_routine *routine = loader->routines.items[i];

        sim_read_body(loader, routine, routine, body_of(&node->entries[i].value));
    }
}

static void read_thread(struct sim_loader *loader, struct sim_thread_script *thread,
                        const char *name, const struct sim_entry *entry)
{
    struct sim_routine *routine =
        sim_add_routine(loader, SIM_ROUTINE_SCRIPT, name, entry->key.place);

    if (loader->threads.count == SIM_MAX_THREADS)
        sim_error(loader, entry->key.place, "this exceeds the limit of %d threads",
                  SIM_MAX_THREADS);
    *SIM_PUSH(loader->threads) = thread;
    thread->name = routine->name;
    thread->routine = routine;
    sim_read_body(loader, routine, routine, body_of(&entry->value));
}

static void read_further_thread(struct sim_loader *loader, struct sim_thread_script *thread,
                                const char *isolate, const struct sim_entry *entry)
{
    SIM_AUTO struct sim_text name = {0};

    sim_peek_text(loader, &entry->key, "a thread's name");
    sim_text_printf(&name, "%s/%s", isolate, entry->key.text);
    sim_read_into(loader, &entry->value, &thread_key, thread);
    read_thread(loader, thread, sim_arena_string(&loader->scenario->arena, name.items), entry);
}

static void read_isolate(struct sim_loader *loader, struct sim_isolate_script *isolate,
                         const struct sim_entry *entry)
{
    const struct sim_node *others = sim_node_find(&entry->value, "threads");
    uint32_t count = 1 + sim_read_mapping(loader, others, "a mapping from names to threads");
    struct sim_thread_script *threads =
        sim_arena_alloc(&loader->scenario->arena, count * sizeof *threads);

    sim_read_into(loader, &entry->value, &sim_isolate_key, isolate);
    read_thread(loader, threads, sim_read_text(loader, &entry->key, "an isolate's name"), entry);
    isolate->name = threads->name;
    isolate->threads = threads;
    isolate->thread_count = count;
    for (uint32_t i = 1; i < count && has_room(loader); i++)
        read_further_thread(loader, &threads[i], isolate->name, &others->entries[i - 1]);
}

static void read_isolates(struct sim_loader *loader, const struct sim_node *root)
{
    struct sim_scenario *scenario = loader->scenario;
    const struct sim_node *node = sim_node_find(root, "isolates");
    uint32_t count = sim_read_mapping(loader, node, "a mapping from names to isolates");

    /* With other errors, a missing section is most likely a misspelt one. */
    if (count == 0 && (node || loader->error_count == 0))
        sim_error(loader, (node ? node : root)->place,
                  "a scenario needs an isolate, such as isolates: {app: [{work: 1ms}]}");

    struct sim_isolate_script *isolates =
        sim_arena_alloc(&scenario->arena, count * sizeof *isolates);
    scenario->isolates = isolates;
    for (uint32_t i = 0; i < count && has_room(loader); i++)
        read_isolate(loader, &isolates[scenario->isolate_count++], &node->entries[i]);
}

/* This can be known only when all bodies have been read. */
static void validate_tail_callers(struct sim_loader *loader)
{
    SIM_EACH (routine, loader->routines) {
        for (uint32_t i = 0; i < (*routine)->action_count; i++) {
            const struct sim_action *action = &(*routine)->actions[i];

            if (action->verb == SIM_CALL && action->call.depth > 0 && action->routine &&
                action->routine->has_tail_call)
                sim_error(loader, action->place,
                          "'%s' ends in a tail call, so it cannot be called with a depth",
                          action->routine->name);
        }
    }
}

void sim_read_routines(struct sim_loader *loader, const struct sim_node *root)
{
    struct sim_scenario *scenario = loader->scenario;

    sim_names_add(&loader->tags, "default");
    read_functions(loader, sim_node_find(root, "functions"));
    read_isolates(loader, root);
    validate_tail_callers(loader);

    for (uint32_t i = 0; i < scenario->isolate_count && !scenario->has_start; i++)
        sim_names_add(&loader->titles, scenario->isolates[i].name);
    scenario->routine_count = (uint32_t)loader->routines.count;
    scenario->routines = sim_arena_copy(&scenario->arena, loader->routines.items,
                                        loader->routines.count * sizeof *scenario->routines);
    scenario->tag_count = (uint32_t)loader->tags.count;
    scenario->tags = sim_arena_copy(&scenario->arena, loader->tags.items,
                                    loader->tags.count * sizeof *scenario->tags);
}
