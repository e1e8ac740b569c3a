/* The verbs. Each is one row of the table and one function that reads its value and options. */
#include "routines.h"

#include <string.h>

enum {
    DEFAULT_ALLOCATION_BYTES = 16,
    MOST_OPTIONS = 3,
};

/* One action as the file gives it. */
struct phrase {
    struct sim_loader *loader;
    const struct sim_body *body;
    const struct sim_node *mapping;
    const struct sim_node *value; /* of the verb */
};

static const struct sim_node *option(const struct phrase *in, const char *key)
{
    return sim_node_find(in->mapping, key);
}

static bool flag(const struct phrase *in, const char *key, bool fallback)
{
    return sim_read_bool(in->loader, option(in, key), fallback);
}

static void read_duration(const struct phrase *in, struct sim_action *action)
{
    action->duration_ns = sim_read_duration_range(in->loader, in->value);
}

static void read_target(const struct phrase *in, struct sim_action *action)
{
    action->routine = sim_read_function(in->loader, in->value);
}

static void read_reason(const struct phrase *in, struct sim_action *action)
{
    action->text = sim_read_text(in->loader, in->value, "a reason");
}

static void read_title(const struct phrase *in, struct sim_action *action)
{
    action->text = sim_read_text(in->loader, in->value, "a title");
}

static void read_call(const struct phrase *in, struct sim_action *action)
{
    struct sim_routine *callee = sim_read_function(in->loader, in->value);

    action->routine = callee;
    action->call.depth =
        (uint32_t)sim_read_number(in->loader, option(in, "depth"), 1, SIM_MAX_CALL_DEPTH, 0);
    action->call.tail = flag(in, "tail", false);
    if (callee && action->call.depth > 0)
        callee->recurses = true;
    if (action->call.tail)
        in->body->routine->has_tail_call = true;
}

static void read_native(const struct phrase *in, struct sim_action *action)
{
    const char *name = sim_read_text(in->loader, in->value, "a native's name");
    struct sim_routine *native =
        sim_add_routine(in->loader, SIM_ROUTINE_NATIVE, name, in->value->place);

    native->exit =
        sim_read_choice(in->loader, option(in, "exit"), "exit", SIM_WORDS("frame", "fast", "none"));
    native->junk_fp = sim_read_choice(in->loader, option(in, "frame_pointer"), "frame_pointer",
                                      SIM_WORDS("kept", "junk"));
    sim_read_body(in->loader, native, in->body->owner, option(in, "do"));
    action->routine = native;
}

static void read_start(const struct phrase *in, struct sim_action *action)
{
    read_title(in, action);
    action->start.interval_ns = sim_read_interval(in->loader, option(in, "interval"), 0);
    action->start.max_samples =
        sim_read_number(in->loader, option(in, "max_samples"), 0, UINT64_MAX, UINT64_MAX);
    in->loader->scenario->has_start = true;
    if (action->text)
        sim_names_add(&in->loader->titles, action->text);
}

static int compare_indexes(const void *left, const void *right)
{
    uint32_t a = (*(const struct sim_routine *const *)left)->index;
    uint32_t b = (*(const struct sim_routine *const *)right)->index;

    return (a > b) - (a < b);
}

static void read_optimize(const struct phrase *in, struct sim_action *action)
{
    const struct sim_node *list = option(in, "inline");
    uint32_t listed = sim_read_list(in->loader, list, "a list of functions"), known = 0;
    const struct sim_routine **inlined =
        sim_arena_alloc(&in->loader->scenario->arena, listed * sizeof *inlined);

    read_target(in, action);
    action->optimize.osr = flag(in, "osr", false);
    action->optimize.inlined = inlined;
    for (uint32_t i = 0; i < listed; i++) {
        inlined[known] = sim_read_function(in->loader, &list->items[i]);
        known += inlined[known] != NULL;
    }
    qsort(inlined, known, sizeof *inlined, compare_indexes);
    for (uint32_t i = 0; i < known; i++)
        if (i == 0 || inlined[i] != inlined[i - 1])
            inlined[action->optimize.inlined_count++] = inlined[i];
}

static void read_reason_and_subject(const struct phrase *in, struct sim_action *action)
{
    read_reason(in, action);
    action->routine = sim_read_function(in->loader, option(in, "of"));
    if (!option(in, "of") && in->body->owner->kind != SIM_ROUTINE_FUNCTION)
        sim_fault(in->loader, action->place, "outside a function, '%s' needs 'of: FUNCTION'",
                  sim_verb_name(action->verb));
}

static void read_deopt(const struct phrase *in, struct sim_action *action)
{
    read_reason_and_subject(in, action);
    action->deopt_walkable = flag(in, "walkable", true);
}

static void read_bailout(const struct phrase *in, struct sim_action *action)
{
    read_reason_and_subject(in, action);
    if (!option(in, "of"))
        action->routine = in->body->owner;
}

static void read_free(const struct phrase *in, struct sim_action *action)
{
    read_target(in, action);
    action->free_announced = flag(in, "announce", true);
}

static void read_allocate(const struct phrase *in, struct sim_action *action)
{
    struct sim_loader *loader = in->loader;

    action->text = sim_read_text(loader, in->value, "a class");
    action->allocate.bytes =
        sim_read_number(loader, option(in, "bytes"), 0, UINT32_MAX, DEFAULT_ALLOCATION_BYTES);
    action->allocate.traced =
        loader->traces_all_classes ||
        (action->text && sim_names_find(&loader->traced_classes, action->text) != SIM_NO_NAME);
}

static void read_sample(const struct phrase *in, struct sim_action *action)
{
    (void)action;
    sim_read_choice(in->loader, in->value, "time to sample", SIM_WORDS("now"));
}

static void read_dump(const struct phrase *in, struct sim_action *action)
{
    action->dump.native =
        sim_read_choice(in->loader, in->value, "dump", SIM_WORDS("managed", "native"));
    action->dump.reenter = flag(in, "reenter", false);
}

static void read_log(const struct phrase *in, struct sim_action *action)
{
    action->on = sim_read_bool(in->loader, in->value, false);
}

static void read_drain(const struct phrase *in, struct sim_action *action)
{
    action->on =
        sim_read_choice(in->loader, in->value, "drain command", SIM_WORDS("pause", "resume"));
}

static void read_signal(const struct phrase *in, struct sim_action *action)
{
    static const char *const times[] = {"now", "helper", SIM_STEP_KINDS(SIM_STEP_NAME)};
    unsigned index = sim_read_choice(in->loader, in->value, "step kind", SIM_WORDS_OF(times));

    if (index >= 2) {
        action->signal.time = SIM_SIGNAL_AT_STEP;
        action->signal.kind = index - 2;
    } else if (index == 1) {
        action->signal.time = SIM_SIGNAL_HELPER;
        if (!in->loader->scenario->vm.helper)
            sim_fault(in->loader, in->value->place, "'signal: helper' needs 'vm: {helper: true}'");
    }
}

static void read_repeat(const struct phrase *in, struct sim_action *action)
{
    action->repeat_count = sim_read_number(in->loader, in->value, 0, UINT64_MAX, 0);
}

static void read_tag(const struct phrase *in, struct sim_action *action)
{
    const char *name = sim_read_text(in->loader, in->value, "a tag");
    size_t index = name ? sim_names_add(&in->loader->tags, name) : 0;

    if (index == SIM_MAX_TAGS + 1)
        sim_fault(in->loader, in->value->place, "this exceeds the limit of %d tags", SIM_MAX_TAGS);
    action->tag = (uint8_t)index;
}

static void read_corrupt(const struct phrase *in, struct sim_action *action)
{
    size_t victim = sim_read_name(in->loader, in->value, "word to corrupt",
                                  SIM_WORDS("return-address", "saved-fp", "fp", "sp", "exit-fp"));

    /* After a slip, assume one that suits the place, so as not to blame the place too. */
    if (victim == SIM_NO_NAME)
        victim = in->body->routine->kind == SIM_ROUTINE_NATIVE ? SIM_EXIT_FP : SIM_FP_REGISTER;
    action->corrupt.victim = (enum sim_victim)victim;
    action->corrupt.damage = sim_read_choice(in->loader, option(in, "with"), "damage",
                                             SIM_WORDS("junk", "zero", "loop", "stale", "outer"));
}

enum block {
    NO_BLOCK,
    OPTIONAL_DO,
    REQUIRED_DO,
    BLOCK_IS_VALUE
};

static const struct verb {
    const char *name;
    void (*read)(const struct phrase *in, struct sim_action *action);
    enum block block;
    const char *options[MOST_OPTIONS]; /* besides `line`, which every verb takes */
} verbs[] = {
    [SIM_WORK] = {"work", read_duration, NO_BLOCK, {0}},
    [SIM_CALL] = {"call", read_call, NO_BLOCK, {"depth", "tail"}},
    [SIM_NATIVE] = {"native", read_native, NO_BLOCK, {"do", "exit", "frame_pointer"}},
    [SIM_GC] = {"gc", read_duration, NO_BLOCK, {0}},
    [SIM_START] = {"start", read_start, NO_BLOCK, {"interval", "max_samples"}},
    [SIM_STOP] = {"stop", read_title, NO_BLOCK, {0}},
    [SIM_COMPILE] = {"compile", read_target, NO_BLOCK, {0}},
    [SIM_OPTIMIZE] = {"optimize", read_optimize, NO_BLOCK, {"inline", "osr"}},
    [SIM_DEOPT] = {"deopt", read_deopt, NO_BLOCK, {"of", "walkable"}},
    [SIM_BAILOUT] = {"bailout", read_bailout, NO_BLOCK, {"of"}},
    [SIM_MOVE] = {"move", read_target, NO_BLOCK, {0}},
    [SIM_FREE] = {"free", read_free, NO_BLOCK, {"announce"}},
    [SIM_THROW] = {"throw", read_reason, NO_BLOCK, {0}},
    [SIM_ALLOCATE] = {"allocate", read_allocate, NO_BLOCK, {"bytes"}},
    [SIM_SAMPLE] = {"sample", read_sample, NO_BLOCK, {0}},
    [SIM_DUMP] = {"dump", read_dump, NO_BLOCK, {"reenter"}},
    [SIM_LOG] = {"log", read_log, NO_BLOCK, {0}},
    [SIM_DRAIN] = {"drain", read_drain, NO_BLOCK, {0}},
    [SIM_SIGNAL] = {"signal", read_signal, NO_BLOCK, {0}},
    [SIM_REPEAT] = {"repeat", read_repeat, REQUIRED_DO, {"do"}},
    [SIM_IDLE] = {"idle", read_duration, OPTIONAL_DO, {"do"}},
    [SIM_TRY] = {"try", NULL, BLOCK_IS_VALUE, {0}},
    [SIM_TAG] = {"tag", read_tag, REQUIRED_DO, {"do"}},
    [SIM_CORRUPT] = {"corrupt", read_corrupt, REQUIRED_DO, {"with", "do"}},
    [SIM_END] = {"end", NULL, NO_BLOCK, {0}},
};

const char *sim_verb_name(enum sim_verb verb)
{
    return verbs[verb].name;
}

/* ---- From a mapping to an action ---- */

/* Returns SIM_END if the key is no verb. */
static enum sim_verb verb_named(const char *key)
{
    enum sim_verb verb = 0;

    while (verb < SIM_END && strcmp(verbs[verb].name, key) != 0)
        verb++;
    return verb;
}

static void fault_no_verb(struct sim_loader *loader, const struct sim_node *mapping)
{
    const char *names[SIM_END];
    struct sim_text keys = {0};

    for (size_t verb = 0; verb < SIM_END; verb++)
        names[verb] = verbs[verb].name;
    for (uint32_t i = 0; i < mapping->count; i++) {
        const struct sim_node *key = &mapping->entries[i].key;

        if (sim_nearest_name(key->text, names, SIM_END)) {
            sim_fault_unknown(loader, key->place, "verb", key->text, names, SIM_END);
            sim_text_free(&keys);
            return;
        }
        sim_text_printf(&keys, "%s'%s'", i == 0 ? ", but has only " : ", ", key->text);
    }
    sim_fault(loader, mapping->place, "an action needs a verb, such as 'work' or 'call'%s",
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
            sim_fault(loader, entry->key.place,
                      "an action has one verb, but this has '%s' and '%s'; give each its own '-'",
                      found->key.text, entry->key.text);
            return NULL;
        }
        found = entry;
    }
    if (!found && mapping->kind != SIM_NODE_LIST)
        fault_no_verb(loader, mapping);
    return found;
}

static void check_options(const struct phrase *in, const struct verb *verb)
{
    const char *keys[MOST_OPTIONS + 1];
    size_t count = 0;

    for (; count < MOST_OPTIONS && verb->options[count]; count++)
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

    struct phrase in = {body->loader, body, mapping, &entry->value};
    struct sim_action action;
    memset(&action, 0, sizeof action); /* an initialiser would clear only part of the union */
    action.verb = verb_named(entry->key.text);
    action.place = entry->key.place;
    action.line = next_line(body, option(&in, "line"));

    const struct verb *verb = &verbs[action.verb];
    check_options(&in, verb);
    if (verb->read)
        verb->read(&in, &action);
    sim_check_placement(body, &action);
    if (verb->block == REQUIRED_DO && !option(&in, "do"))
        sim_fault(body->loader, action.place, "'%s' needs 'do', with a list of actions",
                  verb->name);
    if (verb->block == NO_BLOCK)
        emit(body, &action);
    else
        read_block(body, &action, verb->block == BLOCK_IS_VALUE ? in.value : option(&in, "do"));
}

static bool should_go_on(const struct sim_loader *loader)
{
    return loader->fault_count < SIM_MAX_FAULTS && loader->routines.count <= SIM_MAX_ROUTINES;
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
