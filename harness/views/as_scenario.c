/* A scenario's function does the same whoever calls it, and may not call itself. So each place in
 * the call tree gets a function of its own, which has the real one's name and position. Places that
 * do the same share theirs. */
#include "views/as_scenario.h"

#include "report/stacks.h"
#include "sim/document.h"
#include "sim/map.h"
#include "sim/scenario.h"
#include "sim/unicode.h"
#include "workers/program.h"

#include <inttypes.h>
#include <string.h>

enum {
    USUAL_INTERVAL_NS = 1000000,
    USUAL_MAX_DEPTH = 1024,
    /* A longer profile is scaled down, so that its scenario stays quick to run. */
    TICKS_MAX = 100000,
    SAMPLED_FRAMES_MAX = 100000000,
    SCRIPT_BYTES_MAX = 4096,
    CUT_BYTES = 60,
    POSITION_MAX = 100000000,
    DEPTH_SETTING_MAX = 100000
};

/* How a stack is called. */
struct call {
    const char *key; /* NULL for a stack that is left out */
    uint32_t depth;
};

struct writer {
    const struct report_stacks *stacks;
    uint64_t interval_ns, total_ns;
    uint32_t depth_max;
    uint64_t least; /* a stack with a smaller total is left out, and its caller has its time */
    uint64_t moved; /* the hits of those */

    struct call *calls;
    struct sim_names definitions, keys; /* the two are in step */
    struct sim_map copies;              /* how many keys were made of a name, by its hash */
    struct sim_arena arena;
};

/* Ends the line. */
static void add_value(struct sim_text *out, const char *before, const char *text)
{
    sim_text_add(out, before);
    sim_document_write(out, &(struct sim_node){.kind = SIM_NODE_SCALAR, .text = text});
}

static const char *name_of(const struct report_stack *stack)
{
    return *stack->name ? stack->name : "(anonymous)";
}

static void add_time(struct sim_text *out, const struct writer *writer, const char *verb,
                     uint64_t hits)
{
    uint64_t whole = writer->stacks->items[REPORT_ROOT].total;
    uint64_t ns = (uint64_t)(((__uint128_t)hits * writer->total_ns + whole / 2) / whole);

    if (hits > 0)
        sim_text_printf(out, "      - %s: %s\n", verb, sim_duration(ns ? ns : 1).text);
}

/* Returns the verb by which a thread spends time in such a frame, or NULL for a function. */
static const char *verb_of(const struct report_stack *stack)
{
    static const char *const verbs[][2] = {
        {"(program)", "work"}, {"(idle)", "idle"}, {"(garbage collector)", "gc"}};

    for (size_t i = 0; stack->depth == 1 && stack->self == stack->total && i < SIM_COUNT(verbs);
         i++)
        if (strcmp(stack->name, verbs[i][0]) == 0)
            return verbs[i][1];
    return NULL;
}

static void add_body(struct sim_text *out, struct writer *writer, const struct report_stack *stack)
{
    const struct report_stack *items = writer->stacks->items;
    uint64_t self = stack->self;

    sim_text_add(out, "    body:\n");
    for (uint32_t i = 0; i < stack->child_count; i++)
        if (items[stack->children[i]].total < writer->least)
            self += items[stack->children[i]].total;
    writer->moved += self - stack->self;
    add_time(out, writer, "work", self);
    for (uint32_t i = 0; i < stack->child_count; i++) {
        const struct report_stack *child = &items[stack->children[i]];
        struct call call = writer->calls[stack->children[i]];

        if (call.key)
            add_value(out, "      - call: ", call.key);
        else if (child->total >= writer->least)
            add_time(out, writer, verb_of(child), child->total);
        if (call.depth > 1)
            sim_text_printf(out, "        depth: %" PRIu32 "\n", call.depth);
    }
}

/* Of the text's beginning, in whole characters. It ends before a byte that is not UTF-8, since YAML
 * would read that back as some other name's character. */
static int cut_length(const char *text)
{
    size_t length = 0, bytes;
    uint32_t code;

    while (text[length] && (bytes = sim_utf8_read(text + length, &code)) &&
           length + bytes <= CUT_BYTES)
        length += bytes;
    return (int)length;
}

/* A data: URL holds a whole program. It is cut, and its hash keeps it apart from others. */
static void add_script(struct sim_text *out, const char *script)
{
    SIM_AUTO struct sim_text cut = {0};

    if (strlen(script) > SCRIPT_BYTES_MAX)
        sim_text_printf(&cut, "%.*s...%016" PRIx64, cut_length(script), script,
                        sim_hash_string(script));
    add_value(out, "    script: ", cut.count ? cut.items : script);
}

/* A long name is cut, since it stands in full under `name`. */
static const char *new_key(struct writer *writer, const char *name)
{
    SIM_AUTO struct sim_text key = {0};
    int length = cut_length(name);

    sim_text_printf(&key, "%.*s", length, name);

    uint64_t *copies = sim_map_at(&writer->copies, sim_hash_string(sim_text_string(&key)) | 1);
    do {
        sim_text_clear(&key);
        sim_text_printf(&key, "%.*s", length, name);
        if (++*copies > 1 || length == 0)
            sim_text_printf(&key, "~%" PRIu64, *copies);
    } while (sim_names_find(&writer->keys, key.items) != SIM_NO_NAME);
    return sim_arena_string(&writer->arena, key.items);
}

static struct call define(struct writer *writer, const struct report_stack *stack)
{
    const struct prof_function *function = stack->function;
    SIM_AUTO struct sim_text text = {0};

    /* Recursion that spends no time on its way down. The heaviest child is the first. */
    if (stack->child_count > 0) {
        const struct report_stack *child = &writer->stacks->items[*stack->children];
        struct call inner = writer->calls[*stack->children];

        if (child->function == function && child->total == stack->total)
            return (struct call){inner.key, inner.depth + 1};
    }
    add_value(&text, "    name: ", name_of(stack));
    if (*function->script)
        add_script(&text, function->script);
    if (function->line > 1 && function->line <= POSITION_MAX)
        sim_text_printf(&text, "    line: %" PRId32 "\n", function->line);
    if (function->column > 1 && function->column <= POSITION_MAX)
        sim_text_printf(&text, "    column: %" PRId32 "\n", function->column);
    add_body(&text, writer, stack);

    size_t index = sim_names_find(&writer->definitions, text.items);
    if (index < writer->keys.count)
        return (struct call){writer->keys.items[index], 1};

    const char *key = new_key(writer, name_of(stack));
    sim_names_add(&writer->definitions, sim_arena_string(&writer->arena, text.items));
    sim_names_add(&writer->keys, key);
    return (struct call){key, 1};
}

/* Callers were defined last, and are written first. */
static void add_functions(struct sim_text *out, const struct writer *writer)
{
    SIM_AUTO struct sim_text same = {0};

    sim_text_add(out, "functions:\n");
    for (size_t i = writer->keys.count; i-- > 0;) {
        const char *definition = writer->definitions.items[i];

        add_value(out, "  ", writer->keys.items[i]);
        out->items[out->count - 1] = ':';
        sim_text_clear(&same);
        add_value(&same, "    name: ", writer->keys.items[i]);
        sim_text_printf(out, "\n%s",
                        definition +
                            (strncmp(definition, same.items, same.count) ? 0 : same.count));
    }
}

/* Returns the hits that were moved to a caller. */
static uint64_t write_scenario(struct sim_text *out, struct writer writer, const char *path)
{
    const struct report_stacks *stacks = writer.stacks;
    SIM_AUTO struct sim_text about = {0};

    writer.calls = sim_alloc(stacks->count, sizeof *writer.calls);
    for (uint32_t id = stacks->count - 1; id > REPORT_ROOT; id--)
        if (stacks->items[id].total >= writer.least && !verb_of(&stacks->items[id]))
            writer.calls[id] = define(&writer, &stacks->items[id]);

    sim_text_printf(&about, "The stacks of %s, each with its share of the time.", basename(path));
    add_value(out, "about: ", about.items);
    sim_text_printf(out, "sampler: {interval: %s}\n", sim_duration(writer.interval_ns).text);
    if (writer.depth_max > USUAL_MAX_DEPTH)
        sim_text_printf(out, "profiler: {max_depth: %" PRIu32 "}\n",
                        SIM_MIN(writer.depth_max, DEPTH_SETTING_MAX));
    sim_text_add(out, "isolates:\n  app:\n");
    add_body(out, &writer, &stacks->items[REPORT_ROOT]);
    add_functions(out, &writer);

    free(writer.calls);
    sim_names_free(&writer.definitions);
    sim_names_free(&writer.keys);
    sim_map_free(&writer.copies);
    sim_arena_free(&writer.arena);
    return writer.moved;
}

/* The loader knows its own limits best. */
static bool loads(const struct sim_text *yaml, struct sim_text *errors)
{
    sim_text_clear(errors);

    struct sim_scenario *scenario =
        sim_scenario_parse("the scenario", yaml->items, yaml->count, NULL, errors);
    sim_scenario_free(scenario);
    return errors->count == 0;
}

/* Each hit lasts one interval, unless that makes too many ticks. */
static struct writer plan(const struct report_stacks *stacks, uint64_t interval_ns, bool in_ns)
{
    bool is_sensible = interval_ns >= 1000 && interval_ns <= 1000000000;
    struct writer writer = {stacks, is_sensible ? interval_ns : USUAL_INTERVAL_NS, .depth_max = 1,
                            .least = 1};
    __uint128_t total_ns =
        (__uint128_t)stacks->items[REPORT_ROOT].total * (in_ns ? 1 : writer.interval_ns);

    for (uint32_t id = 0; id < stacks->count; id++)
        writer.depth_max = SIM_MAX(writer.depth_max, stacks->items[id].depth);

    uint64_t ticks_max = SIM_MIN(TICKS_MAX, SAMPLED_FRAMES_MAX / writer.depth_max + 1);
    writer.total_ns = (uint64_t)SIM_MIN(total_ns, (__uint128_t)ticks_max * writer.interval_ns);
    return writer;
}

bool as_scenario(struct sim_text *yaml, const struct report_profile *profile, const char *path,
                 bool in_ns, struct sim_text *messages)
{
    struct report_stacks *stacks = sim_allocated(report_stacks_by_function(profile, NULL));
    struct writer writer = plan(stacks, profile->interval_ns, in_ns);
    uint64_t whole = stacks->items[REPORT_ROOT].total, moved = 0;
    SIM_AUTO struct sim_text errors = {0};
    bool ok = false;

    /* While it is too large, leave out more of the lightest stacks. */
    for (uint64_t tried = UINT64_MAX; !ok; tried = moved) {
        sim_text_clear(yaml);
        moved = write_scenario(yaml, writer, path);
        if (moved > whole / 101)
            break;
        ok = moved != tried && loads(yaml, &errors);
        if (writer.least > whole / 2)
            break;
        writer.least = SIM_MAX(2 * writer.least, whole >> 24);
    }
    if (!ok)
        file_error(messages, path,
                   "no scenario within 0.01 of it keeps to the limits; take a part with --root, "
                   "--only or --ignore (%.*s)",
                   (int)strcspn(sim_text_string(&errors), "\n"), sim_text_string(&errors));
    else if (moved > 0)
        sim_text_add_line(messages,
                          "%s: warning: to keep to a scenario's limits, the lightest stacks "
                          "(%.2g%% of the time) went to their callers",
                          path, 100 * (double)moved / (double)whole);
    report_stacks_free(stacks);
    return ok;
}
