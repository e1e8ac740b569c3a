/* --set KEY=VALUE, applied to the tree before anything is read from it. */
#include "loader.h"

#include <string.h>

/* Returns the key's value, which is blank if the key is new. */
static struct sim_node *entry_for(struct sim_arena *arena, struct sim_node *mapping,
                                  const char *key, struct sim_place place)
{
    struct sim_node *value = sim_node_find(mapping, key);

    if (value)
        return value;

    struct sim_entry *entries = sim_arena_alloc(arena, (mapping->count + 1) * sizeof *entries);
    if (mapping->count > 0)
        memcpy(entries, mapping->entries, mapping->count * sizeof *entries);
    entries[mapping->count] =
        (struct sim_entry){{.place = place, .text = key}, {.place = place, .text = ""}};
    mapping->entries = entries;
    return &entries[mapping->count++].value;
}

/* Some mappings have a short form: a profiler's name alone, or a body alone. Returns the key that
 * such a value would have at this path, or NULL. */
static const char *short_form_key(const char *section, int depth, const struct sim_node *value)
{
    if (value->kind == SIM_NODE_SCALAR)
        return depth == 1 && strcmp(section, "profiler") == 0 ? "name" : NULL;

    bool has_bodies = strcmp(section, "functions") == 0 || strcmp(section, "isolates") == 0;
    return value->kind == SIM_NODE_LIST && has_bodies && depth % 2 == 0 ? "body" : NULL;
}

static bool make_mapping(struct sim_arena *arena, struct sim_node *node, const char *short_key)
{
    struct sim_node old = *node;

    if (old.kind == SIM_NODE_MAPPING)
        return true;
    if (!sim_node_is_blank(&old) && !short_key)
        return false;
    *node = (struct sim_node){.kind = SIM_NODE_MAPPING, .place = old.place};
    if (!sim_node_is_blank(&old))
        *entry_for(arena, node, short_key, old.place) = old;
    return true;
}

/* Copies a value into the arena, as if all of it stood at one place. */
static void copy_to_place(struct sim_arena *arena, struct sim_node *node, struct sim_place place)
{
    node->place = place;
    if (node->kind == SIM_NODE_SCALAR) {
        node->text = sim_arena_string(arena, node->text);
        return;
    }
    node->items = sim_arena_copy(arena, node->items, sim_node_children(node) * sizeof *node);
    for (size_t i = 0; i < sim_node_children(node); i++)
        copy_to_place(arena, &node->items[i], place);
}

/* A value that opens with a bracket is YAML in flow style. Any other is text as it stands. */
static bool parse_value(struct sim_arena *arena, struct sim_node *value)
{
    if (*value->text != '[' && *value->text != '{')
        return true;

    struct sim_source source = {.path = "", .text = value->text, .size = strlen(value->text)};
    struct sim_document document;
    SIM_AUTO struct sim_text ignored = {0};
    bool valid = sim_document_read(&document, &source, &ignored);

    if (valid) {
        copy_to_place(arena, &document.root, value->place);
        *value = document.root;
    }
    sim_document_free(&document);
    return valid;
}

const char *sim_document_set(struct sim_document *document, const char *text,
                             struct sim_place place)
{
    struct sim_arena *arena = &document->arena;
    char *setting = sim_arena_string(arena, text); /* to be split in place */
    char *equals = strchr(setting, '=');

    if (!equals)
        return "expected KEY=VALUE, such as sampler.interval=2ms";
    *equals = '\0';

    struct sim_node value = {.place = place, .text = equals + 1};
    if (!parse_value(arena, &value))
        return "the value opens with a bracket, but is not a YAML list or mapping";

    struct sim_node *node = &document->root;
    int depth = 0;
    for (char *rest = setting; rest; depth++) {
        const char *key = strsep(&rest, ".");

        if (!*key)
            return "a part of the key is empty";
        if (!make_mapping(arena, node, short_form_key(setting, depth, node)))
            return "the key leads into a value that is not a mapping";
        node = entry_for(arena, node, key, place);
    }

    const char *short_key = short_form_key(setting, depth, &value);
    if (short_key && node->kind == SIM_NODE_MAPPING)
        node = entry_for(arena, node, short_key, place);
    *node = value;
    return NULL;
}

/* Catches interval=2ms, which stands for sampler.interval=2ms. */
static void validate_section(struct sim_loader *loader, const char *setting, struct sim_place place)
{
    SIM_AUTO char *key = sim_copy_string(setting);

    key[strcspn(key, "=")] = '\0';
    if (sim_section_of(key))
        sim_error(loader, place, "no key named '%s'; did you mean '%s.%s'?", key,
                  sim_section_of(key), key);
}

void sim_apply_settings(struct sim_loader *loader, struct sim_document *document, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct sim_place place = {.column = (uint32_t)i + 1};
        const char *problem =
            sim_document_set(document, loader->scenario->source.settings[i], place);

        if (problem)
            sim_error(loader, place, "%s", problem);
        else
            validate_section(loader, loader->scenario->source.settings[i], place);
    }
}
