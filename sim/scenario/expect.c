/* The `expect` section. Every name that the scenario itself settles is checked here, so that a
 * misspelt claim of absence cannot hold by accident. */
#include "values.h"

#include <string.h>

enum form {
    COUNTED,  /* KEY: COUNT */
    NAMED,    /* KEY: NAME, with count: COUNT */
    ASSERTED, /* KEY: NAME */
    ABSENCE,  /* KEY: true or false */
    PERCENT,  /* KEY: PERCENTAGE, with seeds: N */
};

enum qualifier {
    STACK,
    COUNT,
    REASON,
    PROFILE,
    LINE,
    CALL_LINE,
    CLASS,
    FRAMES,
    SEEDS,
    QUALIFIER_COUNT
};

static const char *const qualifier_keys[] = {"stack",     "count", "reason", "profile", "line",
                                             "call_line", "class", "frames", "seeds"};

#define WITH(qualifier) (1u << (qualifier))
#define AT_STACK (WITH(STACK) | WITH(CALL_LINE) | WITH(PROFILE))
#define OVER_SEEDS (WITH(STACK) | WITH(SEEDS) | WITH(PROFILE))
#define REQUIRED (WITH(STACK) | WITH(COUNT) | WITH(REASON) | WITH(SEEDS))

static const struct claim {
    const char *key;
    enum sim_subject subject;
    enum form form;
    unsigned qualifiers;
} claims[] = {
    {"self", SIM_EXPECT_SELF, COUNTED, AT_STACK | WITH(LINE)},
    {"total", SIM_EXPECT_TOTAL, COUNTED, AT_STACK},
    {"requests", SIM_EXPECT_REQUESTS, COUNTED, AT_STACK},
    {"nodes", SIM_EXPECT_NODES, COUNTED, AT_STACK},
    {"absent", SIM_EXPECT_NODES, ABSENCE, AT_STACK},
    {"allocations", SIM_EXPECT_ALLOCATIONS, COUNTED, AT_STACK | WITH(CLASS)},
    {"deopts", SIM_EXPECT_DEOPTS, COUNTED, AT_STACK | WITH(REASON) | WITH(FRAMES)},
    {"bailout", SIM_EXPECT_BAILOUT, ASSERTED, AT_STACK},
    {"share", SIM_EXPECT_SHARE, PERCENT, OVER_SEEDS},
    {"bias", SIM_EXPECT_BIAS, PERCENT, OVER_SEEDS},
    {"spread", SIM_EXPECT_SPREAD, PERCENT, OVER_SEEDS},
    {"samples", SIM_EXPECT_SAMPLES, COUNTED, WITH(PROFILE)},
    {"tag", SIM_EXPECT_TAG, NAMED, WITH(COUNT) | WITH(PROFILE)},
    {"state", SIM_EXPECT_STATE, NAMED, WITH(COUNT) | WITH(PROFILE)},
    {"counter", SIM_EXPECT_COUNTER, NAMED, WITH(COUNT)},
    {"verdict", SIM_EXPECT_VERDICT, NAMED, WITH(COUNT)},
    {"check", SIM_EXPECT_CHECK, ASSERTED, 0},
};

struct reader {
    struct sim_loader *loader;
    struct sim_names frames; /* all that folded output can hold */
    struct sim_arena arena;  /* for their text */
    SIM_ARRAY(struct sim_expectation) expectations;
};

static void add_frame(struct reader *reader, const char *name)
{
    char *folded = sim_arena_string(&reader->arena, name);

    for (char *c = folded; (c = strpbrk(c, ";\r\n")); c++)
        *c = *c == ';' ? ':' : ' ';
    sim_names_add(&reader->frames, folded);
}

static void collect_frames(struct reader *reader)
{
    static const char *const markers[] = {"(program)", "(idle)", "(garbage collector)",
                                          "(truncated)"};

    SIM_EACH (routine, reader->loader->routines)
        if ((*routine)->kind != SIM_ROUTINE_SCRIPT)
            add_frame(reader, (*routine)->name);
    if (reader->loader->titles.count > 1) /* A lone title is no frame. */
        SIM_EACH (title, reader->loader->titles)
            add_frame(reader, *title);
    for (size_t i = 0; i < SIM_COUNT(markers); i++)
        add_frame(reader, markers[i]);
}

static void validate_name(struct sim_loader *loader, struct sim_place place, const char *kind,
                          const char *name, const struct sim_names *names)
{
    if (name && sim_names_find(names, name) == SIM_NO_NAME)
        sim_error_unknown(loader, place, kind, name, names->items, names->count);
}

static const char *read_stack(struct reader *reader, const struct sim_node *node)
{
    const char *stack = sim_read_text(reader->loader, node, "a stack, such as main;parse");

    if (!stack)
        return NULL;

    if (strncmp(stack, "(root)", 6) == 0 &&
        sim_names_find(&reader->frames, "(root)") == SIM_NO_NAME) {
        sim_error(reader->loader, node->place, "a stack begins below (root), as in folded output");
        return NULL;
    }

    char *frames = sim_copy_string(stack);
    for (char *rest = frames; rest;)
        validate_name(reader->loader, node->place, "frame", strsep(&rest, ";"), &reader->frames);
    free(frames);
    return stack;
}

static void read_name(struct sim_loader *loader, const struct sim_node *node,
                      struct sim_expectation *expectation)
{
    if (!node)
        return;
    expectation->name = sim_read_text(loader, node, "a name");
    expectation->name_place = node->place;
    if (expectation->subject == SIM_EXPECT_TAG)
        validate_name(loader, node->place, "tag", expectation->name, &loader->tags);
    else if (expectation->subject == SIM_EXPECT_ALLOCATIONS)
        validate_name(loader, node->place, "class", expectation->name, &loader->classes);
    else if (expectation->subject == SIM_EXPECT_STATE)
        sim_read_name(loader, node, "state", SIM_WORDS_OF(sim_state_names));
}

static struct sim_range read_claimed_count(struct sim_loader *loader, const struct claim *claim,
                                           const struct sim_node *value,
                                           const struct sim_node *count)
{
    switch (claim->form) {
    case COUNTED:
        return sim_read_count(loader, value);
    case NAMED:
        return sim_read_count(loader, count);
    case ABSENCE:
        return sim_read_bool(loader, value, true) ? (struct sim_range){0, 0}
                                                  : (struct sim_range){1, UINT64_MAX};
    default:
        return (struct sim_range){1, claim->subject == SIM_EXPECT_CHECK ? UINT64_MAX : 1};
    }
}

static void read_claim(struct reader *reader, const struct claim *claim,
                       const struct sim_node *mapping, const struct sim_entry *entry)
{
    struct sim_loader *loader = reader->loader;
    const struct sim_node *with[QUALIFIER_COUNT] = {0};

    for (unsigned i = 0; i < QUALIFIER_COUNT; i++) {
        if (claim->qualifiers & WITH(i))
            with[i] = sim_node_find(mapping, qualifier_keys[i]);
        if (claim->qualifiers & WITH(i) & REQUIRED && !with[i])
            sim_error(loader, entry->key.place, "'%s' needs '%s'", claim->key, qualifier_keys[i]);
    }

    struct sim_expectation expectation = {
        .subject = claim->subject,
        .place = entry->key.place,
        .name_place = entry->key.place,
        .profile = sim_read_text(loader, with[PROFILE], "a title"),
        .stack = read_stack(reader, with[STACK]),
        .frames = sim_read_text(loader, with[FRAMES], "frames, such as inner.js:3;outer.js:9"),
        .line = sim_read_position(loader, with[LINE], 0),
        .call_line = sim_read_position(loader, with[CALL_LINE], 0),
        .seeds = (uint32_t)sim_read_number(loader, with[SEEDS], SIM_MIN_SEEDS, SIM_MAX_SEEDS, 0),
        .count = read_claimed_count(loader, claim, &entry->value, with[COUNT])};
    if (claim->form == PERCENT)
        expectation.percent = sim_read_percents(loader, &entry->value);
    if (with[PROFILE])
        validate_name(loader, with[PROFILE]->place, "profile", expectation.profile,
                      &loader->titles);
    if (claim->form == NAMED || claim->form == ASSERTED)
        read_name(loader, &entry->value, &expectation);
    else
        read_name(loader, with[CLASS] ? with[CLASS] : with[REASON], &expectation);
    *SIM_PUSH(reader->expectations) = expectation;
}

static void validate_qualifiers(struct sim_loader *loader, const struct sim_node *mapping,
                                unsigned allowed)
{
    for (uint32_t i = 0; i < mapping->count; i++) {
        const struct sim_node *key = &mapping->entries[i].key;
        size_t qualifier = sim_words_find(SIM_WORDS_OF(qualifier_keys), key->text);

        if (qualifier != SIM_NO_NAME && !(allowed & WITH(qualifier)))
            sim_error(loader, key->place, "'%s' does not apply to what this entry claims",
                      key->text);
    }
}

static void read_entry(struct reader *reader, const struct sim_node *mapping, struct sim_words keys)
{
    struct sim_loader *loader = reader->loader;
    uint32_t count = sim_read_mapping(loader, mapping, "a claim, such as {stack: main, self: 3}");
    size_t earlier = reader->expectations.count;
    unsigned qualifiers = 0;
    bool known = true;

    for (uint32_t i = 0; i < count; i++)
        known &= sim_read_name(loader, &mapping->entries[i].key, "key", keys) != SIM_NO_NAME;
    if (!known)
        return;
    for (uint32_t i = 0; i < count; i++) {
        size_t index = sim_words_find(keys, mapping->entries[i].key.text);

        if (index < SIM_COUNT(claims)) {
            read_claim(reader, &claims[index], mapping, &mapping->entries[i]);
            qualifiers |= claims[index].qualifiers;
        }
    }
    if (reader->expectations.count == earlier && sim_node_find(mapping, "stack") &&
        sim_node_find(mapping, "count"))
        sim_error(loader, mapping->place, "a stack is counted by 'self' or 'total', not 'count'");
    else if (reader->expectations.count == earlier)
        sim_error(loader, mapping->place,
                  "this entry claims nothing; add a key such as 'self', 'total' or 'absent'");
    else
        validate_qualifiers(loader, mapping, qualifiers);
}

void sim_read_expectations(struct sim_loader *loader, const struct sim_node *list)
{
    struct sim_scenario *scenario = loader->scenario;
    uint32_t count = sim_read_list(loader, list, "a list of claims");
    struct reader reader = {.loader = loader};
    const char *keys[SIM_COUNT(claims) + QUALIFIER_COUNT];

    for (size_t i = 0; i < SIM_COUNT(keys); i++)
        keys[i] = i < SIM_COUNT(claims) ? claims[i].key : qualifier_keys[i - SIM_COUNT(claims)];
    if (count > 0)
        collect_frames(&reader);
    for (uint32_t i = 0; i < count; i++)
        read_entry(&reader, &list->items[i], SIM_WORDS_OF(keys));

    scenario->expectation_count = (uint32_t)reader.expectations.count;
    scenario->expectations =
        sim_arena_copy(&scenario->arena, reader.expectations.items,
                       reader.expectations.count * sizeof *scenario->expectations);
    free(reader.expectations.items);
    sim_names_free(&reader.frames);
    sim_arena_free(&reader.arena);
}
