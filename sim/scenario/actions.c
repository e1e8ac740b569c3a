/* From a list of mappings to the flat actions of a routine. */
#include "verbs.h"

#include <string.h>

/* Returns SIM_END if the key is no verb. */
static enum sim_verb verb_named(const char *key)
{
    enum sim_verb verb = 0;

    while (verb < SIM_END && strcmp(sim_verbs[verb].name, key) != 0)
        verb++;
    return verb;
}

static bool is_option(const char *key)
{
    for (size_t verb = 0; verb < SIM_END; verb++)
        for (size_t i = 0; i < SIM_MOST_OPTIONS && sim_verbs[verb].options[i]; i++)
            if (strcmp(sim_verbs[verb].options[i], key) == 0)
                return true;
    return false;
}

static void report_no_verb(struct sim_loader *loader, const struct sim_node *mapping)
{
    const char *names[SIM_END];
    struct sim_text keys = {0};

    for (size_t verb = 0; verb < SIM_END; verb++)
        names[verb] = sim_verbs[verb].name;
    for (uint32_t i = 0; i < mapping->count; i++) {
        const struct sim_node *key = &mapping->entries[i].key;

        if (!is_option(key->text) && sim_nearest_name(key->text, names, SIM_END)) {
            sim_error_unknown(loader, key->place, "verb", key->text, names, SIM_END);
            sim_text_free(&keys);
            return;
        }
        sim_text_printf(&keys, "%s'%s'", i == 0 ? ", but has only " : ", ", key->text);
    }
    sim_error(loader, mapping->place, "an action needs a verb, such as 'work' or 'call'%s",
              sim_text_string(&keys));
    sim_text_free(&keys);
}

/* Returns the entry of the action's one verb, or NULL. */
static const struct sim_entry *find_verb(struct sim_loader *loader, const struct sim_node *mapping)
{
    uint32_t count = sim_read_mapping(loader, mapping, "an action, such as 'work: 1ms'");
    const struct sim_entry *found = NULL;

    for (uint32_t i = 0; i < count; i++) {
        const struct sim_entry *entry = &mapping->entries[i];

        if (verb_named(entry->key.text) == SIM_END)
            continue;
        if (found) {
            sim_error(loader, entry->key.place,
                      "an action has one verb, but this has '%s' and '%s'; give each its own '-'",
                      found->key.text, entry->key.text);
            return NULL;
        }
        found = entry;
    }
    if (!found && mapping->kind != SIM_NODE_LIST)
        report_no_verb(loader, mapping);
    return found;
}

static void validate_options(const struct sim_action_input *in, const struct sim_verb_rule *verb)
{
    const char *keys[SIM_MOST_OPTIONS + 1];
    size_t count = 0;

    for (; count < SIM_MOST_OPTIONS && verb->options[count]; count++)
        keys[count] = verb->options[count];
    keys[count++] = "line";
    for (uint32_t i = 0; i < in->mapping->count; i++)
        if (&in->mapping->entries[i].value != in->value)
            sim_read_name(in->loader, &in->mapping->entries[i].key, "option",
                          (struct sim_words){keys, count});
}

static int32_t next_line(struct sim_body *body, const struct sim_node *given)
{
    int32_t line = sim_read_position(body->loader, given, body->line + 1);

    return body->line = body->routine->line > 0 ? line : 0;
}

static uint32_t emit(const struct sim_body *body, const struct sim_action *action)
{
    if (++body->loader->action_count == SIM_MAX_ACTIONS + 1)
        sim_error(body->loader, action->place, "this exceeds the limit of %d actions",
                  SIM_MAX_ACTIONS);
    *SIM_PUSH(body->loader->actions) = *action;
    return (uint32_t)(body->loader->actions.count - 1 - body->first_action);
}

static void read_actions(struct sim_body *body, const struct sim_node *list);

static void read_block(struct sim_body *body, const struct sim_action *opener,
                       const struct sim_node *list)
{
    struct sim_action end = {.verb = SIM_END,
                             .place = opener->place,
                             .line = opener->line,
                             .partner = emit(body, opener)};
    bool was_in_corrupt = body->in_corrupt;

    body->in_corrupt |= opener->verb == SIM_CORRUPT;
    body->open_blocks++;
    read_actions(body, list);
    body->open_blocks--;
    body->in_corrupt = was_in_corrupt;

    uint32_t end_index = emit(body, &end);
    body->loader->actions.items[body->first_action + end.partner].partner = end_index;
}

static void read_action(struct sim_body *body, const struct sim_node *mapping)
{
    const struct sim_entry *entry = find_verb(body->loader, mapping);

    if (!entry)
        return;

    struct sim_action_input in = {body->loader, body, mapping, &entry->value};
    struct sim_action action;
    memset(&action, 0, sizeof action); /* an initialiser would clear only part of the union */
    action.verb = verb_named(entry->key.text);
    action.place = entry->key.place;
    action.line = next_line(body, sim_node_find(mapping, "line"));

    const struct sim_verb_rule *verb = &sim_verbs[action.verb];
    validate_options(&in, verb);
    if (verb->read)
        verb->read(&in, &action);
    sim_validate_placement(body, &action);
    if (verb->block == SIM_REQUIRED_DO && !sim_node_find(mapping, "do"))
        sim_error(body->loader, action.place, "'%s' needs 'do', with a list of actions",
                  verb->name);
    if (verb->block == SIM_NO_BLOCK)
        emit(body, &action);
    else
        read_block(body, &action,
                   verb->block == SIM_BLOCK_IS_VALUE ? in.value : sim_node_find(mapping, "do"));
}

static bool should_go_on(const struct sim_loader *loader)
{
    return loader->error_count < SIM_MAX_ERRORS && loader->routines.count <= SIM_MAX_ROUTINES &&
           loader->action_count <= SIM_MAX_ACTIONS;
}

static void read_actions(struct sim_body *body, const struct sim_node *list)
{
    uint32_t count = sim_read_list(body->loader, list, "a list of actions");

    for (uint32_t i = 0; i < count && should_go_on(body->loader); i++) {
        body->at_end = body->open_blocks == 0 && i + 1 == count;
        read_action(body, &list->items[i]);
    }
}

void sim_read_body(struct sim_loader *loader, struct sim_routine *routine,
                   const struct sim_routine *owner, const struct sim_node *list)
{
    struct sim_body body = {.loader = loader,
                            .routine = routine,
                            .owner = owner,
                            .first_action = loader->actions.count,
                            .line = routine->line};

    read_actions(&body, list);
    routine->action_count = (uint32_t)(loader->actions.count - body.first_action);
    if (routine->action_count > 0)
        routine->actions =
            sim_arena_copy(&loader->scenario->arena, &loader->actions.items[body.first_action],
                           routine->action_count * sizeof *routine->actions);
    loader->actions.count = body.first_action;
}
