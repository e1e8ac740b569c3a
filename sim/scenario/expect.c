/* The `expect` section. Every name that the scenario itself settles is validated here, so that a
 * misspelt expectation of absence cannot hold by accident. */
#include "values.h"

#include <string.h>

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

/* clang-format off */
#define TO(member) FIELD(struct sim_expectation, member)
#define COUNTED TYPE(COUNT), TO(count)
#define PERCENT TYPE(PERCENTS), TO(percent)
#define NAMED NAME("a name"), TO(name), .place_offset = offsetof(struct sim_expectation, name_place)

const struct sim_key sim_qualifier_keys[QUALIFIER_COUNT + 1] = {
    [STACK] = {"stack", "A stack as in folded output, such as main;parse.",
               NAME("a stack, such as main;parse"), TO(stack), .required = true},
    [COUNT] = {"count", "The count of a tag, state, counter, verdict or check.", COUNTED,
               .required = true},
    [REASON] = {"reason", "The deopts' reason.", NAMED, .required = true},
    [PROFILE] = {"profile", "Only in the profiles with this title.", NAME("a title"), TO(profile)},
    [LINE] = {"line", "Only the hits on this line.", POSITION(0), TO(line)},
    [CALL_LINE] = {"call_line", "Only the nodes called from this line.", POSITION(0),
                   TO(call_line)},
    [CLASS] = {"class", "Only the allocations of this class.", NAMED},
    [FRAMES] = {"frames", "Only the deopts at this position: SCRIPT:LINE;..., innermost first.",
                NAME("frames, such as inner.js:3;outer.js:9"), TO(frames)},
    [SEEDS] = {"seeds", "How many seeds to run.", NUMBER(SIM_MIN_SEEDS, SIM_MAX_SEEDS, 0),
               TO(seeds), .required = true},
};

#define WITH(qualifier) (1u << (qualifier))
#define AT_STACK (WITH(STACK) | WITH(CALL_LINE) | WITH(PROFILE))
#define OVER_SEEDS (WITH(STACK) | WITH(SEEDS) | WITH(PROFILE))

const struct sim_subject_rule sim_subjects[] = {
    {{"self", "The hits in the leaf.", COUNTED}, SIM_EXPECT_SELF, AT_STACK | WITH(LINE)},
    {{"total", "The hits in the leaf and below it.", COUNTED}, SIM_EXPECT_TOTAL, AT_STACK},
    {{"requests", "The samples taken on demand there.", COUNTED}, SIM_EXPECT_REQUESTS, AT_STACK},
    {{"nodes", "How many nodes spell the stack.", COUNTED}, SIM_EXPECT_NODES, AT_STACK},
    {{"absent", "That no node spells the stack, or if false that one does.", TYPE(BOOLEAN)},
     SIM_EXPECT_NODES, AT_STACK},
    {{"allocations", "The allocations traced there.", COUNTED},
     SIM_EXPECT_ALLOCATIONS, AT_STACK | WITH(CLASS)},
    {{"deopts", "The deopts there.", COUNTED},
     SIM_EXPECT_DEOPTS, AT_STACK | WITH(REASON) | WITH(FRAMES)},
    {{"bailout", "The leaf's bailout reason.", NAMED}, SIM_EXPECT_BAILOUT, AT_STACK},
    {{"share", "The stack's measured share, over the seeds.", PERCENT},
     SIM_EXPECT_SHARE, OVER_SEEDS},
    {{"bias", "How far its mean share is from the true one.", PERCENT},
     SIM_EXPECT_BIAS, OVER_SEEDS},
    {{"spread", "How much its share varies between seeds.", PERCENT},
     SIM_EXPECT_SPREAD, OVER_SEEDS},
    {{"samples", "The samples listed with their time.", COUNTED},
     SIM_EXPECT_SAMPLES, WITH(PROFILE)},
    {{"tag", "Counts the hits under this tag.", NAMED},
     SIM_EXPECT_TAG, WITH(COUNT) | WITH(PROFILE)},
    {{"state", "Counts the hits in this VM state.", NAMED, WORDS_OF(sim_state_names)},
     SIM_EXPECT_STATE, WITH(COUNT) | WITH(PROFILE)},
    {{"counter", "Reads this counter of the profiler.", NAMED}, SIM_EXPECT_COUNTER, WITH(COUNT)},
    {{"verdict", "Counts the samples judged so.", NAMED}, SIM_EXPECT_VERDICT, WITH(COUNT)},
    {{"check", "That this check fires.", NAMED}, SIM_EXPECT_CHECK, WITH(COUNT)},
    {.key.name = NULL},
};
/* clang-format on */

enum {
    SUBJECT_COUNT = SIM_COUNT(sim_subjects) - 1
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
                                          "(truncated)", "(lost)"};

    SIM_EACH (routine, reader->loader->routines)
        if ((*routine)->kind != SIM_ROUTINE_SCRIPT)
            add_frame(reader, (*routine)->name);
    if (reader->loader->titles.count > 1) /* A lone title is no frame. */
        SIM_EACH (title, reader->loader->titles)
            add_frame(reader, *title);
    for (size_t i = 0; i < SIM_COUNT(markers); i++)
        add_frame(reader, markers[i]);
}

static void validate_stack(struct reader *reader, const char *stack, struct sim_place place)
{
    if (strncmp(stack, "(root)", 6) == 0 &&
        sim_names_find(&reader->frames, "(root)") == SIM_NO_NAME)
        sim_error(reader->loader, place, "a stack begins below (root), as in folded output");

    SIM_AUTO char *frames = sim_copy_string(stack);
    for (char *rest = frames; rest;)
        sim_validate_name(reader->loader, place, "frame", strsep(&rest, ";"), &reader->frames);
}

static void validate_names(struct reader *reader, const struct sim_node *mapping,
                           const struct sim_expectation *expected)
{
    struct sim_loader *loader = reader->loader;

    if (expected->stack)
        validate_stack(reader, expected->stack, sim_node_find(mapping, "stack")->place);
    if (expected->profile)
        sim_validate_name(loader, sim_node_find(mapping, "profile")->place, "profile",
                          expected->profile, &loader->titles);
    if (expected->name && expected->subject == SIM_EXPECT_TAG)
        sim_validate_name(loader, expected->name_place, "tag", expected->name, &loader->tags);
    if (expected->name && expected->subject == SIM_EXPECT_ALLOCATIONS)
        sim_validate_name(loader, expected->name_place, "class", expected->name, &loader->classes);
}

static void read_expectation(struct reader *reader, const struct sim_subject_rule *rule,
                             const struct sim_node *mapping, const struct sim_entry *entry)
{
    struct sim_loader *loader = reader->loader;
    struct sim_expectation expected = {
        .subject = rule->subject,
        .place = entry->key.place,
        .name_place = entry->key.place,
        .count = {1, rule->subject == SIM_EXPECT_CHECK ? UINT64_MAX : 1}};

    for (unsigned i = 0; i < QUALIFIER_COUNT; i++) {
        const struct sim_key *key = &sim_qualifier_keys[i];
        const struct sim_node *node = sim_node_find(mapping, key->name);

        if (!(rule->qualifiers & WITH(i)) || (!node && rule->subject == SIM_EXPECT_CHECK))
            continue;
        if (key->required && !node)
            sim_error(loader, expected.place, "'%s' needs '%s'", rule->key.name, key->name);
        sim_read_into(loader, node, key, &expected);
    }
    sim_read_into(loader, &entry->value, &rule->key, &expected);
    if (rule->key.type == SIM_TYPE_BOOLEAN) /* absent */
        expected.count = sim_read_value(loader, &entry->value, &rule->key).number
                             ? (struct sim_range){0, 0}
                             : (struct sim_range){1, UINT64_MAX};
    validate_names(reader, mapping, &expected);
    *SIM_PUSH(reader->expectations) = expected;
}

static void validate_qualifiers(struct sim_loader *loader, const struct sim_node *mapping,
                                unsigned allowed)
{
    for (uint32_t i = 0; i < mapping->count; i++) {
        const struct sim_node *key = &mapping->entries[i].key;
        const struct sim_key *qualifier = sim_find_key(sim_qualifier_keys, key->text);

        if (qualifier && !(allowed & WITH(qualifier - sim_qualifier_keys)))
            sim_error(loader, key->place, "'%s' does not apply to what this entry expects",
                      key->text);
    }
}

static void read_entry(struct reader *reader, const struct sim_node *mapping, struct sim_words keys)
{
    struct sim_loader *loader = reader->loader;
    uint32_t count =
        sim_read_mapping(loader, mapping, "an expectation, such as {stack: main, self: 3}");
    size_t earlier = reader->expectations.count;
    unsigned qualifiers = 0;
    bool known = true;

    for (uint32_t i = 0; i < count; i++)
        known &= sim_read_word(loader, &mapping->entries[i].key, "key", keys) != SIM_NO_NAME;
    if (!known)
        return;
    for (uint32_t i = 0; i < count; i++) {
        size_t index = sim_read_word(loader, &mapping->entries[i].key, "key", keys);

        if (index < SUBJECT_COUNT) {
            read_expectation(reader, &sim_subjects[index], mapping, &mapping->entries[i]);
            qualifiers |= sim_subjects[index].qualifiers;
        }
    }
    if (reader->expectations.count == earlier && sim_node_find(mapping, "stack") &&
        sim_node_find(mapping, "count"))
        sim_error(loader, mapping->place, "a stack is counted by 'self' or 'total', not 'count'");
    else if (reader->expectations.count == earlier)
        sim_error(loader, mapping->place,
                  "this entry expects nothing; add a key such as 'self', 'total' or 'absent'");
    else
        validate_qualifiers(loader, mapping, qualifiers);
}

void sim_read_expectations(struct sim_loader *loader, const struct sim_node *list)
{
    struct sim_scenario *scenario = loader->scenario;
    uint32_t count = sim_read_list(loader, list, "a list of expectations");
    struct reader reader = {.loader = loader};
    const char *keys[SUBJECT_COUNT + QUALIFIER_COUNT];

    for (size_t i = 0; i < SIM_COUNT(keys); i++)
        keys[i] = i < SUBJECT_COUNT ? sim_subjects[i].key.name
                                    : sim_qualifier_keys[i - SUBJECT_COUNT].name;
    if (count > 0)
        collect_frames(&reader);
    for (uint32_t i = 0; i < count; i++)
        read_entry(&reader, &list->items[i], (struct sim_words){keys, SIM_COUNT(keys)});

    scenario->expectation_count = (uint32_t)reader.expectations.count;
    scenario->expectations =
        sim_arena_copy(&scenario->arena, reader.expectations.items,
                       reader.expectations.count * sizeof *scenario->expectations);
    free(reader.expectations.items);
    sim_names_free(&reader.frames);
    sim_arena_free(&reader.arena);
}
