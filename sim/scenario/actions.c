/* From a list of mappings to the flat actions of a routine. */
#include "verbs.h"

#include <string.h>

/* Returns SIM_END if the key is no verb. */
static enum sim_verb verb_named(const char *key)
{
    enum sim_verb verb = 0;

    while (verb < SIM_END && strcmp(sim_verb_name(verb), key) != 0)
        verb++;
    return verb;
}

static bool is_option(const char *key)
{
    for (enum sim_verb verb = 0; verb < SIM_END; verb++)
        if (sim_find_key(sim_verb_keys(verb) + 1, key))
            return true;
    return false;
}

static void report_no_verb(struct sim_loader *loader, const struct sim_node *mapping)
{
    const char *names[SIM_END];
    SIM_AUTO struct sim_text keys = {0};

    for (enum sim_verb verb = 0; verb < SIM_END; verb++)
        names[verb] = sim_verb_name(verb);
    for (uint32_t i = 0; i < mapping->count; i++) {
        const struct sim_node *key = &mapping->entries[i].key;

        if (!is_option(key->text) && sim_nearest_name(key->text, names, SIM_END)) {
            sim_error_unknown(loader, key->place, "verb", key->text, names, SIM_END);
            return;
        }
        sim_text_printf(&keys, "%s'%s'", i == 0 ? ", but has only " : ", ", key->text);
    }
    sim_error(loader, mapping->place, "an action needs a verb, such as 'work' or 'call'%s",
              sim_text_string(&keys));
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

/* `restricted` are the bodies, among those that hold only some verbs, that may not hold this one.
 */
static const char *surroundings_problem(const struct sim_body *body, unsigned restricted)
{
    const struct sim_routine *routine = body->routine;

    if (restricted & SIM_IN_FRAMELESS && routine->kind == SIM_ROUTINE_STUB)
        return "a stub may hold only work, repeat and signal";
    if (restricted & SIM_IN_FRAMELESS && routine->kind == SIM_ROUTINE_NATIVE &&
        !sim_has_exit_frame(routine))
        return "a native with no exit frame may hold only work, repeat and signal";
    if (restricted & SIM_IN_INTERNAL && routine->kind == SIM_ROUTINE_INTERNAL)
        return "an internal may hold only work, repeat, signal and calls to internals";
    if (restricted & SIM_IN_CORRUPT && body->in_corrupt)
        return "a corrupt block may hold only work, repeat, signal, sample, allocate, dump and "
               "corrupt";
    return NULL;
}

static void read_keys(struct sim_body *body, const struct sim_action_input *in,
                      struct sim_action *action)
{
    const struct sim_key *keys = sim_verb_keys(action->verb);

    for (uint32_t i = 0; i < in->mapping->count; i++)
        if (&in->mapping->entries[i].value != in->value)
            sim_validate_key(in->loader, &in->mapping->entries[i].key, "option", keys + 1);
    for (const struct sim_key *key = keys; key->name; key++)
        sim_read_into(in->loader, sim_node_find(in->mapping, key->name), key, action);
    if (body->routine->line == 0)
        action->line = 0;
    else if (action->line == 0)
        action->line = body->line + 1;
    body->line = action->line;
}

static void validate_action(const struct sim_action_input *in, const struct sim_action *action)
{
    const struct sim_verb_rule *verb = &sim_verbs[action->verb];
    const char *problem = surroundings_problem(in->body, ~verb->also_in);

    if (problem)
        sim_error(in->loader, action->place, "%s", problem);
    if (verb->validate)
        verb->validate(in, action);
    for (const struct sim_key *key = verb->keys; key->name; key++)
        if (key->required && !sim_node_find(in->mapping, key->name))
            sim_error(in->loader, action->place, "'%s' needs '%s'%s", verb->keys->name, key->name,
                      key->type == SIM_TYPE_ACTIONS ? ", with a list of actions" : "");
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

static void emit_finalizer(const struct sim_body *body, const struct sim_action *action)
{
    body->loader->scenario->has_finalizer = true;
    emit(body, &(struct sim_action){.verb = SIM_CALL,
                                    .place = action->place,
                                    .line = action->line,
                                    .routine = action->finalizer,
                                    .call.by_collector = true});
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

    const struct sim_verb_rule *verb = &sim_verbs[action.verb];
    read_keys(body, &in, &action);
    if (verb->finish)
        verb->finish(&in, &action);
    validate_action(&in, &action);
    if (verb->opens_block)
        read_block(body, &action,
                   verb->keys->type == SIM_TYPE_ACTIONS ? in.value : sim_node_find(mapping, "do"));
    else
        emit(body, &action);
    if (action.finalizer)
        emit_finalizer(body, &action);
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
