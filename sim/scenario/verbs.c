/* The verbs. Each is one row of the table and one function that reads its value and options. */
#include "verbs.h"

enum {
    DEFAULT_ALLOCATION_BYTES = 16,
};

static const struct sim_node *option(const struct sim_action_input *in, const char *key)
{
    return sim_node_find(in->mapping, key);
}

static bool flag(const struct sim_action_input *in, const char *key, bool fallback)
{
    return sim_read_bool(in->loader, option(in, key), fallback);
}

static void read_duration(const struct sim_action_input *in, struct sim_action *action)
{
    action->duration_ns = sim_read_duration_range(in->loader, in->value);
}

static void read_target(const struct sim_action_input *in, struct sim_action *action)
{
    action->routine = sim_read_function(in->loader, in->value);
}

static void read_reason(const struct sim_action_input *in, struct sim_action *action)
{
    action->text = sim_read_text(in->loader, in->value, "a reason");
}

static void read_title(const struct sim_action_input *in, struct sim_action *action)
{
    action->text = sim_read_text(in->loader, in->value, "a title");
}

static void read_call(const struct sim_action_input *in, struct sim_action *action)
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

static void read_native(const struct sim_action_input *in, struct sim_action *action)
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

static void read_start(const struct sim_action_input *in, struct sim_action *action)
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

static void read_optimize(const struct sim_action_input *in, struct sim_action *action)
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

static void read_reason_and_subject(const struct sim_action_input *in, struct sim_action *action)
{
    read_reason(in, action);
    action->routine = sim_read_function(in->loader, option(in, "of"));
    if (!option(in, "of") && in->body->owner->kind != SIM_ROUTINE_FUNCTION)
        sim_error(in->loader, action->place, "outside a function, '%s' needs 'of: FUNCTION'",
                  sim_verb_name(action->verb));
}

static void read_deopt(const struct sim_action_input *in, struct sim_action *action)
{
    read_reason_and_subject(in, action);
    action->deopt_walkable = flag(in, "walkable", true);
}

static void read_bailout(const struct sim_action_input *in, struct sim_action *action)
{
    read_reason_and_subject(in, action);
    if (!option(in, "of"))
        action->routine = in->body->owner;
}

static void read_free(const struct sim_action_input *in, struct sim_action *action)
{
    read_target(in, action);
    action->free_announced = flag(in, "announce", true);
}

static void read_allocate(const struct sim_action_input *in, struct sim_action *action)
{
    struct sim_loader *loader = in->loader;

    action->text = sim_read_text(loader, in->value, "a class");
    action->allocate.bytes =
        sim_read_number(loader, option(in, "bytes"), 0, UINT32_MAX, DEFAULT_ALLOCATION_BYTES);
    action->allocate.traced =
        loader->traces_all_classes ||
        (action->text && sim_names_find(&loader->traced_classes, action->text) != SIM_NO_NAME);
    if (action->text)
        sim_names_add(&in->loader->classes, action->text);
}

static void read_sample(const struct sim_action_input *in, struct sim_action *action)
{
    (void)action;
    sim_read_choice(in->loader, in->value, "time to sample", SIM_WORDS("now"));
}

static void read_dump(const struct sim_action_input *in, struct sim_action *action)
{
    action->dump.native =
        sim_read_choice(in->loader, in->value, "dump", SIM_WORDS("managed", "native"));
    action->dump.reenter = flag(in, "reenter", false);
}

static void read_switch(const struct sim_action_input *in, struct sim_action *action)
{
    action->on = sim_read_bool(in->loader, in->value, false);
}

static void read_drain(const struct sim_action_input *in, struct sim_action *action)
{
    action->on =
        sim_read_choice(in->loader, in->value, "drain command", SIM_WORDS("pause", "resume"));
}

static void read_signal(const struct sim_action_input *in, struct sim_action *action)
{
    static const char *const times[] = {"now", "helper", SIM_STEP_KINDS(SIM_STEP_NAME)};
    unsigned index = sim_read_choice(in->loader, in->value, "step kind", SIM_WORDS_OF(times));

    if (index >= 2) {
        action->signal.time = SIM_SIGNAL_AT_STEP;
        action->signal.kind = index - 2;
    } else if (index == 1) {
        action->signal.time = SIM_SIGNAL_HELPER;
        if (!in->loader->scenario->vm.helper)
            sim_error(in->loader, in->value->place, "'signal: helper' needs 'vm: {helper: true}'");
    }
}

static void read_repeat(const struct sim_action_input *in, struct sim_action *action)
{
    action->repeat_count = sim_read_number(in->loader, in->value, 0, UINT64_MAX, 0);
}

static void read_tag(const struct sim_action_input *in, struct sim_action *action)
{
    const char *name = sim_read_text(in->loader, in->value, "a tag");
    size_t index = name ? sim_names_add(&in->loader->tags, name) : 0;

    if (index == SIM_MAX_TAGS + 1)
        sim_error(in->loader, in->value->place, "this exceeds the limit of %d tags", SIM_MAX_TAGS);
    action->tag = (uint8_t)index;
}

static void read_corrupt(const struct sim_action_input *in, struct sim_action *action)
{
    size_t word = sim_read_name(in->loader, in->value, "word to corrupt",
                                SIM_WORDS("return-address", "saved-fp", "fp", "sp", "exit-fp"));

    /* After a slip, assume one that suits the place, so as not to blame the place too. */
    if (word == SIM_NO_NAME)
        word = in->body->routine->kind == SIM_ROUTINE_NATIVE ? SIM_EXIT_FP : SIM_FP_REGISTER;
    action->corrupt.word = (enum sim_corrupted_word)word;
    action->corrupt.damage = sim_read_choice(in->loader, option(in, "with"), "damage",
                                             SIM_WORDS("junk", "zero", "loop", "stale", "outer"));
}

const struct sim_verb_rule sim_verbs[SIM_END + 1] = {
    [SIM_WORK] = {"work", read_duration, SIM_NO_BLOCK, {0}},
    [SIM_CALL] = {"call", read_call, SIM_NO_BLOCK, {"depth", "tail"}},
    [SIM_NATIVE] = {"native", read_native, SIM_NO_BLOCK, {"do", "exit", "frame_pointer"}},
    [SIM_GC] = {"gc", read_duration, SIM_NO_BLOCK, {0}},
    [SIM_START] = {"start", read_start, SIM_NO_BLOCK, {"interval", "max_samples"}},
    [SIM_STOP] = {"stop", read_title, SIM_NO_BLOCK, {0}},
    [SIM_COMPILE] = {"compile", read_target, SIM_NO_BLOCK, {0}},
    [SIM_OPTIMIZE] = {"optimize", read_optimize, SIM_NO_BLOCK, {"inline", "osr"}},
    [SIM_DEOPT] = {"deopt", read_deopt, SIM_NO_BLOCK, {"of", "walkable"}},
    [SIM_BAILOUT] = {"bailout", read_bailout, SIM_NO_BLOCK, {"of"}},
    [SIM_MOVE] = {"move", read_target, SIM_NO_BLOCK, {0}},
    [SIM_FREE] = {"free", read_free, SIM_NO_BLOCK, {"announce"}},
    [SIM_THROW] = {"throw", read_reason, SIM_NO_BLOCK, {0}},
    [SIM_ALLOCATE] = {"allocate", read_allocate, SIM_NO_BLOCK, {"bytes"}},
    [SIM_SAMPLE] = {"sample", read_sample, SIM_NO_BLOCK, {0}},
    [SIM_DUMP] = {"dump", read_dump, SIM_NO_BLOCK, {"reenter"}},
    [SIM_LOG] = {"log", read_switch, SIM_NO_BLOCK, {0}},
    [SIM_DRAIN] = {"drain", read_drain, SIM_NO_BLOCK, {0}},
    [SIM_MEMORY] = {"memory", read_switch, SIM_NO_BLOCK, {0}},
    [SIM_SIGNAL] = {"signal", read_signal, SIM_NO_BLOCK, {0}},
    [SIM_REPEAT] = {"repeat", read_repeat, SIM_REQUIRED_DO, {"do"}},
    [SIM_IDLE] = {"idle", read_duration, SIM_OPTIONAL_DO, {"do"}},
    [SIM_TRY] = {"try", NULL, SIM_BLOCK_IS_VALUE, {0}},
    [SIM_TAG] = {"tag", read_tag, SIM_REQUIRED_DO, {"do"}},
    [SIM_CORRUPT] = {"corrupt", read_corrupt, SIM_REQUIRED_DO, {"with", "do"}},
    [SIM_END] = {"end", NULL, SIM_NO_BLOCK, {0}},
};

const char *sim_verb_name(enum sim_verb verb)
{
    return sim_verbs[verb].name;
}
