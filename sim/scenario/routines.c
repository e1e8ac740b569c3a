/* The sections that hold code: functions and isolates. */
#include "routines.h"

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

struct sim_routine *sim_read_function(struct sim_loader *loader, const struct sim_node *node)
{
    const struct sim_names *names = &loader->functions;

    if (!sim_peek_text(loader, node, "a function's name"))
        return NULL;

    size_t index = sim_names_find(names, node->text);
    if (index != SIM_NO_NAME)
        return loader->routines.items[index];
    sim_error_unknown(loader, node->place, "function", node->text, names->items, names->count);
    return NULL;
}

/* A function, an isolate or a thread is its body, or a mapping that has one. */
static const struct sim_node *body_of(const struct sim_node *node)
{
    return node->kind == SIM_NODE_MAPPING ? sim_node_find(node, "body") : node;
}

static void validate_long_form(struct sim_loader *loader, const struct sim_node *node,
                               struct sim_words keys)
{
    if (node->kind == SIM_NODE_MAPPING)
        sim_validate_keys(loader, node, keys);
}

static void read_script_name(struct sim_loader *loader, struct sim_routine *routine,
                             const struct sim_node *node)
{
    const char *script = sim_read_text(loader, node, "a script's name");

    if (script) {
        routine->script = script;
        routine->script_id = (int32_t)sim_names_add(&loader->scripts, script) + 1;
    }
}

static void declare_function(struct sim_loader *loader, const struct sim_entry *entry)
{
    const struct sim_node *node = &entry->value;
    enum sim_routine_kind kind =
        sim_read_choice(loader, sim_node_find(node, "kind"), "kind",
                        SIM_WORDS("function", "builtin", "regexp", "stub", "internal"));
    struct sim_routine *routine = sim_add_routine(
        loader, kind, sim_read_text(loader, &entry->key, "a function's name"), entry->key.place);

    sim_names_add(&loader->functions, routine->name);
    validate_long_form(loader, node,
                       SIM_WORDS("body", "script", "line", "column", "kind", "bailout"));
    read_script_name(loader, routine, sim_node_find(node, "script"));
    routine->bailout = sim_read_text(loader, sim_node_find(node, "bailout"), "a reason");
    routine->line = sim_read_position(loader, sim_node_find(node, "line"), 1);
    routine->column = sim_read_position(loader, sim_node_find(node, "column"), 1);
    if (kind == SIM_ROUTINE_STUB || kind == SIM_ROUTINE_INTERNAL)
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
    struct sim_text name = {0};

    sim_peek_text(loader, &entry->key, "a thread's name");
    sim_text_printf(&name, "%s/%s", isolate, entry->key.text);
    validate_long_form(loader, &entry->value, SIM_WORDS("body", "after"));
    thread->after_ns = sim_read_duration(loader, sim_node_find(&entry->value, "after"), 0);
    read_thread(loader, thread, sim_arena_string(&loader->scenario->arena, name.items), entry);
    sim_text_free(&name);
}

static void read_isolate(struct sim_loader *loader, struct sim_isolate_script *isolate,
                         const struct sim_entry *entry)
{
    const struct sim_node *others = sim_node_find(&entry->value, "threads");
    uint32_t count = 1 + sim_read_mapping(loader, others, "a mapping from names to threads");
    struct sim_thread_script *threads =
        sim_arena_alloc(&loader->scenario->arena, count * sizeof *threads);

    validate_long_form(loader, &entry->value, SIM_WORDS("body", "after", "threads"));
    read_thread(loader, threads, sim_read_text(loader, &entry->key, "an isolate's name"), entry);
    *isolate = (struct sim_isolate_script){
        .name = threads->name,
        .after_ns = sim_read_duration(loader, sim_node_find(&entry->value, "after"), 0),
        .threads = threads,
        .thread_count = count};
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

void sim_read_routines(struct sim_loader *loader, const struct sim_node *root)
{
    struct sim_scenario *scenario = loader->scenario;

    sim_names_add(&loader->tags, "default");
    read_functions(loader, sim_node_find(root, "functions"));
    read_isolates(loader, root);
    sim_validate_tail_callers(loader);

    for (uint32_t i = 0; i < scenario->isolate_count && !scenario->has_start; i++)
        sim_names_add(&loader->titles, scenario->isolates[i].name);
    scenario->routine_count = (uint32_t)loader->routines.count;
    scenario->routines = sim_arena_copy(&scenario->arena, loader->routines.items,
                                        loader->routines.count * sizeof *scenario->routines);
    scenario->tag_count = (uint32_t)loader->tags.count;
    scenario->tags = sim_arena_copy(&scenario->arena, loader->tags.items,
                                    loader->tags.count * sizeof *scenario->tags);
}
