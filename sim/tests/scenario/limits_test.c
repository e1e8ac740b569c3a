/* Each limit refuses at its place, and what is within it loads. */
#include "loading.h"

#define PAST " error: this takes the run past the limit of "

static void assert_text_refused(struct sim_text *text, const char *error)
{
    assert_refused(text->items, text->count, NULL, error);
    sim_text_free(text);
}

static void limits_on_a_run(void)
{
    static const struct refusal refusals[] = {
        {IN_FUNCTION("{repeat: 1000000000000000, do: []}"),
         "s:2:3:" PAST "2000000000 steps; --max-steps raises it"},
        {IN_SCRIPT("{repeat: 9223372036854775808, do: [work: 0s]}"),
         "s:2:3:" PAST "2000000000 steps; --max-steps raises it"},
        {IN_SCRIPT("work: 1s..200001s"), "s:2:2:" PAST "200000000 ticks; --max-ticks raises it"},
        {"isolates: {a: [work: 150000s],\nb: {after: 150000s}}",
         "s:2:1:" PAST "200000000 ticks; --max-ticks raises it"},
        {IN_SCRIPT("call: parse") "vm: {prices: {call: 100000s}}",
         "s:2:2:" PAST "200000000 ticks; --max-ticks raises it"},
        {IN_SCRIPT("{repeat: 4, do: [work: 1000000000s]}") "sampler: {interval: 1000s}",
         "s:2:3:" PAST "100 years"},
        {IN_FUNCTION("{call: parse, depth: 1000000}"), "s:3:19:" PAST "1000000 calls deep"},
    };

    assert_each_refused(refusals, SIM_COUNT(refusals));
    sim_scenario_free(load(IN_SCRIPT("{call: parse, depth: 1000000}"), NULL));
    sim_scenario_free(load(IN_SCRIPT("work: 200000s"), NULL));
}

#define RESUMING(count, body) \
    "isolates: {app:\n[{repeat: " #count ", do: [resume: f]}]}\nfunctions: {f: [" body "]}"

static void a_resume_costs_its_share_of_the_coroutine(void)
{
    static const struct refusal refusals[] = {
        {RESUMING(1000000, "{repeat: 1000000, do: []}"),
         "s:2:3:" PAST "2000000000 steps; --max-steps raises it"},
        /* Each thread runs the long first part, though the average is short. */
        {"isolates: {a: [resume: f],\nb: [resume: f]}\n"
         "functions: {f: [work: 150000s, {repeat: 1000, do: [yield: now]}]}",
         "s:2:1:" PAST "200000000 ticks; --max-ticks raises it"},
        {RESUMING(1000000, "{fork: [{repeat: 100, do: [yield: now]}]}, {repeat: 5000, do: []}"),
         "s:2:3:" PAST "2000000000 steps; --max-steps raises it"},
        {RESUMING(1, "throw: out"),
         "s:3:17: error: no try catches this throw when 'f' runs as a coroutine, from line 2"},
        {IN_SCRIPT("resume: inner"),
         "s:2:2: error: 'resume' needs managed code, but 'inner' is an internal"},
        {IN_FUNCTION("{gc: 1ms, finalizer: f}"),
         "s:2:3: error: this recursion never ends: f -> f; to recurse N deep, call it once with "
         "'depth: N'"},
    };

    assert_each_refused(refusals, SIM_COUNT(refusals));
    sim_scenario_free(load(RESUMING(1000000, "{repeat: 1000000, do: [yield: now]}"), NULL));
    sim_scenario_free(load(RESUMING(1, "resume: f"), NULL));
}

static void add_nested_coroutines(struct sim_text *text, int count)
{
    sim_text_add(text, "isolates: {app: [resume: f1]}\nfunctions:\n");
    for (int i = 1; i < count; i++)
        sim_text_printf(text, " f%d: [resume: f%d]\n", i, i + 1);
    sim_text_printf(text, " f%d: []\n", count);
}

static void coroutines_nest_64_deep(void)
{
    struct sim_text text = {0};

    add_nested_coroutines(&text, 64);
    sim_scenario_free(load(text.items, NULL));
    sim_text_free(&text);
    /* Only two of these ever run at once. */
    sim_text_add(&text, "functions:\n a: [resume: b, resume: b]\n b: [resume: a, resume: a]\n");
    for (int i = 0; i < 70; i++)
        sim_text_printf(&text, " f%d: []\n", i);
    sim_text_add(&text, "isolates:\n app:\n - resume: a\n");
    for (int i = 0; i < 70; i++)
        sim_text_printf(&text, " - resume: f%d\n", i);
    sim_scenario_free(load(text.items, NULL));
    sim_text_free(&text);
    add_nested_coroutines(&text, 65);
    assert_text_refused(&text,
                        "s:1:18: error: this exceeds the limit of 64 coroutines running at once");
}

static void flags_move_the_limits(void)
{
    static const char text[] = IN_SCRIPT("{repeat: 3000000000, do: [work: 1ms]}");
    struct sim_load_options options = {.max_steps = 7000000000, .max_ticks = 3000000000};

    sim_scenario_free(load(text, &options));
    options.max_ticks--;
    assert_refused(text, strlen(text), &options,
                   "s:2:3:" PAST "2999999999 ticks; --max-ticks raises it");
}

static void calls_that_double_have_too_many_stacks(void)
{
    struct sim_text text = {0};

    /* The body of fN has 2^(N+1) - 2 paths, so f23 is the first with over ten million. */
    sim_text_add(&text, "functions:\n f0:\n");
    for (int i = 1; i < 70; i++)
        sim_text_printf(&text, " f%d: [call: f%d, call: f%d]\n", i, i - 1, i - 1);
    sim_text_add(&text, "isolates: {app: [call: f69]}");
    assert_text_refused(&text, "s:25:19:" PAST "10000000 distinct stacks");
}

static void add_numbered(struct sim_text *text, const char *before, const char *after, int count)
{
    for (int i = 0; i < count; i++)
        sim_text_printf(text, "%s%d%s\n", before, i, after);
}

static void limits_on_things_of_a_kind(void)
{
    struct sim_text text = {0};

    sim_text_add(&text, "isolates:\n");
    add_numbered(&text, " i", ":", 4001);
    assert_text_refused(&text, "s:4002:2: error: this exceeds the limit of 4000 threads");

    sim_text_add(&text, "functions: {f: }\nisolates:\n deep: [{call: f, depth: 1000000}]\n");
    add_numbered(&text, " i", ":", 200);
    assert_text_refused(&text, "s:137:2:" PAST "134217728 frames (threads x the deepest stack)");

    sim_text_add(&text, "isolates:\n app:\n");
    add_numbered(&text, " - {tag: t", ", do: }", 300);
    assert_text_refused(&text, "s:258:10: error: this exceeds the limit of 255 tags");

    sim_text_add(&text, "isolates: {app: }\nfunctions:\n");
    add_numbered(&text, " f", ":", 200001);
    assert_text_refused(
        &text,
        "s:200003:2: error: this exceeds the limit of 200000 functions, natives and threads");

    sim_text_add(&text, "isolates:\n app:\n");
    add_times(&text, " - try:\n", 250001);
    assert_text_refused(&text, "s:250003:4: error: this exceeds the limit of 500000 actions");

    add_numbered(&text, "- &a", " x", 100001);
    assert_text_refused(&text, "s:100001:3: error: the file exceeds the limit of 100000 anchors");
}

#define STEPS PAST "2000000000 steps; --max-steps raises it"

static void what_the_profiler_must_do_counts_too(void)
{
    static const struct refusal refusals[] = {
        {IN_SCRIPT("{call: parse, depth: 1000}, work: 2000s"), "s:1:12:" STEPS},
        {IN_SCRIPT("{call: parse, depth: 1000}, {repeat: 2000000, do: [sample: now]}"),
         "s:1:12:" STEPS},
        {IN_SCRIPT("start: a, start: b, work: 100000s"),
         "s:1:12:" PAST "200000000 ticks; --max-ticks raises it"},
        {IN_SCRIPT("signal: body, {repeat: 100000000, do: [work: 0s]}"),
         "s:1:12:" PAST "200000000 ticks; --max-ticks raises it"},
        {IN_SCRIPT("{repeat: 100001, do: [start: a, stop: a]}"), "s:2:3:" PAST "100000 starts"},
        {IN_SCRIPT("{repeat: 100001, do: [log: on, log: off]}"), "s:2:3:" PAST "100000 starts"},
        {IN_SCRIPT("drain: pause, {repeat: 1000000, do: [call: parse, free: parse]}"),
         "s:1:12:" PAST "5000000 compiled actions"},
    };
    struct sim_text text = {0};

    assert_each_refused(refusals, SIM_COUNT(refusals));
    sim_scenario_free(load(IN_SCRIPT("{repeat: 1000000, do: [call: parse, free: parse]}"), NULL));

    sim_text_add(&text, "functions: {f: }\nisolates:\n app:\n - {call: f, depth: 100001}\n");
    add_numbered(&text, " - start: p", "", 100);
    assert_text_refused(&text, "s:3:2:" PAST "10000000 distinct stacks");

    /* Each ring has 2^24 frames, so the 17th is one too many. */
    sim_text_add(&text, "profiler: {ring: 16384}\nisolates:\n");
    add_numbered(&text, " i", ":", 20);
    assert_text_refused(&text, "s:19:2:" PAST "268435456 frames (threads x ring x max_depth)");
}

/* With b and c inlined, `a` has a little over 65,536 actions. The script starts on line 4. */
static void add_huge_inlining(struct sim_text *text, const char *actions, size_t count)
{
    sim_text_add(
        text, "functions: {a: [call: b], b: [call: c], c: [call: c, call: c]}\nisolates:\n app:\n");
    add_times(text, actions, count);
}

static void inlined_code_counts_at_its_full_size(void)
{
    struct sim_text text = {0};

    add_huge_inlining(&text, " - {optimize: a, inline: [b, c]}\n", 100);
    assert_text_refused(&text, "s:80:5:" PAST "5000000 compiled actions");

    add_huge_inlining(&text, " - {optimize: a, inline: [b, c]}\n", 1);
    sim_text_add(&text, " - {repeat: 40000, do: [free: a, compile: b]}");
    assert_text_refused(&text, "s:3:2:" STEPS);
}

static void suggestions_stop_among_very_many_names(void)
{
    struct sim_text text = {0}, errors = {0};

    /* The search for each name of 40 bytes takes two thirds of the allowance. */
    sim_text_printf(&text, "functions:\n f%039d:\n", 0);
    add_numbered(&text, " g", ":", 100000);
    sim_text_printf(&text, "isolates: {app: [call: f%039d,\ncall: f%039d]}", 1, 2);
    CU_ASSERT_PTR_NULL(sim_scenario_parse("s", text.items, text.count, NULL, &errors));
    CU_ASSERT_PTR_NOT_NULL(strstr(errors.items, "0001'; did you mean 'f0000"));
    CU_ASSERT_PTR_NOT_NULL(strstr(errors.items, "0002'\n100004 | call: f0000"));
    sim_text_free(&text);
    sim_text_free(&errors);
}

static void limits_on_a_file(void)
{
    struct sim_text text = {0};

    add_times(&text, "[", 100000);
    assert_text_refused(&text,
                        "s:1:201: error: the file exceeds the limit of 200 levels of nesting");

    /* libyaml reads one ahead, so the brackets count 2 + ... + 100 + 100. Each item counts 100. */
    add_times(&text, "[\n", 100);
    add_times(&text, "a,\n", 120000);
    assert_text_refused(&text, "s:120049:1: error: the file exceeds the limit of 12000000 keys and "
                               "values x the brackets around each");

    add_times(&text, "a", 65537);
    assert_text_refused(&text, "s:1:1: error: this value is longer than the limit of 65536 bytes");

    sim_text_printf(&text, "a: b%*sc", 5 << 20, "");
    assert_text_refused(
        &text, "s:1:1: error: the value or comment after this is longer than the limit of 4 MiB");

    size_t size = (16 << 20) + 1;
    char *bytes = sim_alloc(size, 1);
    assert_refused(bytes, size, NULL, "s: error: the file is larger than the limit of 16 MiB");
    free(bytes);
}

static void limits_on_aliases(void)
{
    struct sim_text text = {0};

    /* aN has 2^(N+1) - 1 nodes, so the first alias of a19 takes the sum past the limit. */
    sim_text_add(&text, "- &a0 x\n");
    for (int i = 1; i < 60; i++)
        sim_text_printf(&text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    assert_text_refused(
        &text,
        "s:20:9: error: this alias expands the file past the limit of 1500000 keys and values");

    sim_text_add(&text, "- &a0 x\n");
    for (int i = 1; i < 300; i++)
        sim_text_printf(&text, "- &a%d [*a%d]\n", i, i - 1);
    assert_text_refused(
        &text,
        "s:200:10: error: this alias expands the file past the limit of 200 levels of nesting");

    /* 256 copies are 16 MiB, and the anchor's name is one byte more. */
    sim_text_printf(&text, "- &a '%65536s'\n", "");
    add_times(&text, "- *a\n", 300);
    assert_text_refused(
        &text,
        "s:256:3: error: this alias expands the file past the limit of 16 MiB of keys and values");
}

static void a_chain_of_many_functions_loads(void)
{
    struct sim_text text = {0};

    sim_text_add(&text, "isolates: {app: [call: f1]}\nfunctions:\n f100000:\n");
    for (int i = 1; i < 100000; i++)
        sim_text_printf(&text, " f%d: [call: f%d]\n", i, i + 1);

    struct sim_scenario *scenario = load(text.items, NULL);
    CU_ASSERT_EQUAL(scenario->isolates[0].threads[0].depth_max, 100001);
    sim_scenario_free(scenario);
    sim_text_free(&text);
}

SUITE(TEST(limits_on_a_run), TEST(a_resume_costs_its_share_of_the_coroutine),
      TEST(coroutines_nest_64_deep), TEST(flags_move_the_limits),
      TEST(calls_that_double_have_too_many_stacks), TEST(limits_on_things_of_a_kind),
      TEST(what_the_profiler_must_do_counts_too), TEST(inlined_code_counts_at_its_full_size),
      TEST(suggestions_stop_among_very_many_names), TEST(limits_on_a_file), TEST(limits_on_aliases),
      TEST(a_chain_of_many_functions_loads))
