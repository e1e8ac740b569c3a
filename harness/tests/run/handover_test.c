/* Each part of a profile that is handed over is judged. The profile here is written out in full,
 * and each test spoils one part of it. */
#include "trial.h"

#define MS UINT64_C(1000000)

static const char scenario[] = "functions:\n"
                               "  main: [{tag: busy, do: [{work: 1ms}, {signal: now, line: 2}]},\n"
                               "         {call: parse, line: 3}]\n"
                               "  parse: [{work: 1ms}, {signal: now, line: 4}, {sample: now},\n"
                               "          {allocate: Token, bytes: 8}]\n"
                               "isolates: {app: [{call: main}]}\n"
                               "profiler: {lines: caller}\n";

enum {
    MAIN = 1,
    PARSE,
    BUSY = 1
};
enum {
    LINE,
    OTHER_LINE,
    TAGGED_LINE,
    STATE,
    TAG,
    OTHER_TAG,
    REQUESTS,
    ALLOCATIONS,
    COUNTS
};

struct written {
    struct profsim_profile heading;
    struct profsim_node nodes[2];
    struct profsim_count counts[COUNTS];
    struct profsim_listed list[2];
    size_t listed_count;
    struct profsim_frame frames[2]; /* of the second sample */
    uint64_t second_ns;
    unsigned claims; /* besides the usual */
    const struct profsim_node *extra_node;
    const struct profsim_count *extra_count;
};

static const struct written right = {
    {.end_ns = 2 * MS, .interval_ns = MS},
    {{.function.name = "main", .hits = 1},
     {.parent = MAIN, .function.name = "parse", .call_line = 3, .hits = 1}},
    {[LINE] = {PROFSIM_COUNT_LINE, MAIN, 1, .line = 2},
     [OTHER_LINE] = {PROFSIM_COUNT_LINE, PARSE, 1, .line = 4},
     [TAGGED_LINE] = {PROFSIM_COUNT_TAGGED_LINE, MAIN, 1, .line = 2, .label = BUSY},
     [STATE] = {PROFSIM_COUNT_STATE, .count = 2, .label = SIM_STATE_MANAGED},
     [TAG] = {PROFSIM_COUNT_TAG, .count = 1, .label = BUSY},
     [OTHER_TAG] = {PROFSIM_COUNT_TAG, .count = 1},
     [REQUESTS] = {PROFSIM_COUNT_REQUESTS, PARSE, .count = 1},
     [ALLOCATIONS] = {PROFSIM_COUNT_ALLOCATIONS, PARSE, 1, 8, .name = "Token"}},
    {{MS, MAIN, SIM_STATE_MANAGED, .tag = BUSY}, {2 * MS, PARSE, .state = SIM_STATE_MANAGED}},
    .listed_count = 2,
    .frames = {{.name = "parse", .line = 4}, {.name = "main", .line = 3}},
    .second_ns = 2 * MS,
    .claims = PROFSIM_NO_TWINS,
};

static struct written given;

static void report(struct profsim_thread *thread)
{
    static const struct profsim_frame in_main = {.name = "main", .line = 2};

    if (thread->published->tag == BUSY)
        profsim_report_sample(thread, &(struct profsim_sample){.frames = &in_main, .depth = 1});
    else
        profsim_report_sample(thread, &(struct profsim_sample){.frames = given.frames,
                                                               .depth = 2,
                                                               .time_ns = given.second_ns});
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)title;
    profsim_report_profile(isolate, &given.heading);
    for (size_t i = 0; i < SIM_COUNT(given.nodes); i++)
        profsim_report_node(isolate, &given.nodes[i]);
    for (size_t i = 0; i < COUNTS; i++)
        profsim_report_count(isolate, &given.counts[i]);
    if (given.extra_node)
        profsim_report_node(isolate, given.extra_node);
    if (given.extra_count)
        profsim_report_count(isolate, given.extra_count);
    for (size_t i = 0; i < given.listed_count; i++)
        profsim_report_listed(isolate, &given.list[i]);
    return 0;
}

static bool fires(enum check check, const char *message)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.claims = PROFSIM_LINES | PROFSIM_CALLER_LINES | PROFSIM_PROFILES | PROFSIM_SAMPLE_LIST |
                     PROFSIM_LABELS | PROFSIM_REQUESTS | PROFSIM_ALLOCATIONS | given.claims;
    adapter.after_signal = report;
    adapter.stop = stop;

    return trial_fires(scenario, &adapter, check, message);
}

#define SPOIL(change, check, message) \
    CU_ASSERT((given = right, given.change, fires(check, message)))

static void the_right_profile_passes(void)
{
    given = right;
    CU_ASSERT(fires(CHECK_WRONG_SAMPLE, ""));
    CU_ASSERT(fires(CHECK_WRONG_PROFILE, ""));
    CU_ASSERT(fires(CHECK_WRONG_LIST, ""));
}

static void the_tree_is_judged(void)
{
    SPOIL(nodes[1].parent = 0, CHECK_WRONG_PROFILE,
          "0 hits at 'main (line 3);parse', but should have 1");
    SPOIL(nodes[1].call_line++, CHECK_WRONG_PROFILE, "0 hits at 'main (line 3);parse'");
    SPOIL(nodes[1].hits++, CHECK_PROFILE_TOTAL, "has 3 hits, but 2 samples");
    SPOIL(nodes[1].function.script = "other", CHECK_WRONG_PROFILE, "announced no function");
}

static void each_count_is_judged(void)
{
    SPOIL(counts[LINE].line++, CHECK_WRONG_PROFILE, "0 hits at 'main' on line 2,");
    SPOIL(counts[TAGGED_LINE].count++, CHECK_WRONG_PROFILE,
          "2 hits at 'main' on line 2 under the tag 'busy'");
    SPOIL(counts[STATE].label++, CHECK_WRONG_PROFILE, "0 hits in the state 'managed'");
    SPOIL(counts[TAG].label = 0, CHECK_WRONG_PROFILE, "0 hits under the tag 'busy'");
    SPOIL(counts[REQUESTS].node = MAIN, CHECK_WRONG_PROFILE, "0 requests at 'main (line 3);parse'");
    SPOIL(counts[ALLOCATIONS].name = "Other", CHECK_WRONG_PROFILE, "0 allocations of 'Token'");
    SPOIL(counts[ALLOCATIONS].bytes++, CHECK_WRONG_PROFILE, "9 allocated bytes of 'Token'");
}

static void twins_are_added_up_unless_there_are_to_be_none(void)
{
    static const struct profsim_node node = {.function.name = "main"};
    static const struct profsim_count count = {PROFSIM_COUNT_ALLOCATIONS, PARSE, .name = "Token"};

    SPOIL(extra_node = &node, CHECK_WRONG_PROFILE, "two nodes for one call of 'main'");
    SPOIL(extra_count = &count, CHECK_WRONG_PROFILE, "repeats another, at 'parse'");
    given.extra_node = &node;
    given.claims = 0;
    CU_ASSERT(fires(CHECK_WRONG_PROFILE, ""));
}

static void the_heading_is_judged(void)
{
    SPOIL(heading.start_ns = 1, CHECK_WRONG_PROFILE, "its start 1ns, but should have 0ns");
    SPOIL(heading.end_ns += MS, CHECK_WRONG_PROFILE, "its end 3ms, but should have 2ms");
    SPOIL(heading.interval_ns *= 2, CHECK_WRONG_PROFILE, "its interval 2ms, but should have 1ms");
}

static void the_list_is_judged(void)
{
    SPOIL(list[0].time_ns++, CHECK_WRONG_LIST, "no such tick");
    SPOIL(list[0].node = PARSE, CHECK_WRONG_LIST, "at 1ms in 'main (line 3);parse'");
    SPOIL(list[0].state = SIM_STATE_GC, CHECK_WRONG_LIST, "in the state 'gc'");
    SPOIL(list[1].tag = BUSY, CHECK_WRONG_LIST, "at 2ms in 'main (line 3);parse'");
    SPOIL(list[1] = right.list[0], CHECK_WRONG_LIST, "no such tick");
    SPOIL(list[1].time_ns = 1, CHECK_WRONG_LIST, "after a later one");
    SPOIL(list[1].time_ns++, CHECK_WRONG_LIST, "outside its own span");
    given = right;
    given.list[0] = right.list[1];
    given.list[1] = right.list[0];
    given.list[1].time_ns = 2 * MS;
    CU_ASSERT(fires(CHECK_WRONG_LIST, "at 2ms in 'main' in"));
    SPOIL(listed_count--, CHECK_WRONG_LIST, "lists 1 samples, but should list 2");
}

static void a_sample_has_its_time_and_its_callers_lines_judged(void)
{
    SPOIL(second_ns--, CHECK_WRONG_SAMPLE, "the time 1999999ns, but was taken at 2000000ns");
    SPOIL(frames[1].line--, CHECK_WRONG_SAMPLE, "has the wrong stack");
}

static void a_malformed_profile_is_a_mistake_of_the_adapter(void)
{
    SPOIL(nodes[0].parent = PARSE, CHECK_PROFILER_ERROR, "before it has reported it");
    SPOIL(nodes[1].function.name = NULL, CHECK_PROFILER_ERROR, "a node with no name");
    SPOIL(counts[STATE].label = UINT8_MAX, CHECK_PROFILER_ERROR, "unknown kind or state");
    SPOIL(list[0].node = UINT32_MAX, CHECK_PROFILER_ERROR, "before it has reported it");
}

/* Two ticks of (program), with a take between them. */
static struct parts {
    struct profsim_profile headings[2];
    uint64_t hits[2];
    size_t next;
} parts;

static void report_program(struct profsim_thread *thread)
{
    profsim_report_sample(thread, &(struct profsim_sample){0});
}

static int hand_over_part(struct profsim_isolate *isolate, const char *title)
{
    (void)title;
    profsim_report_profile(isolate, &parts.headings[parts.next]);
    profsim_report_node(isolate, &(struct profsim_node){.function.name = "(program)",
                                                        .hits = parts.hits[parts.next]});
    parts.next++;
    return 0;
}

static bool parts_fire(uint64_t end_ns, uint64_t start_ns, uint64_t first, uint64_t second,
                       enum check check, const char *message)
{
    struct profsim_adapter adapter = sound_adapter;

    parts =
        (struct parts){{{.end_ns = end_ns}, {start_ns, .end_ns = 2 * MS}}, .hits = {first, second}};
    adapter.claims = PROFSIM_PROFILES;
    adapter.after_signal = report_program;
    adapter.take = adapter.stop = hand_over_part;
    return trial_fires(
        "isolates: {app: [{work: 1ms}, {signal: now}, {take: app}, {work: 1ms}, {signal: now}]}",
        &adapter, check, message);
}

static void the_parts_of_a_taken_profile_must_abut_and_add_up(void)
{
    CU_ASSERT(parts_fire(MS, MS, 1, 1, CHECK_PROFILE_TOTAL, ""));
    CU_ASSERT(parts_fire(MS, MS, 1, 1, CHECK_WRONG_PROFILE, ""));
    CU_ASSERT(parts_fire(MS, MS, 1, 0, CHECK_PROFILE_TOTAL, "has 1 hits, but 2 samples"));
    CU_ASSERT(parts_fire(MS, MS, 1, 2, CHECK_PROFILE_TOTAL, "has 3 hits, but 2 samples"));
    CU_ASSERT(parts_fire(MS, MS, 0, 2, CHECK_PROFILE_TOTAL, "1 samples came before it was taken"));
    CU_ASSERT(parts_fire(MS, 0, 1, 1, CHECK_WRONG_PROFILE, "up to 1ms, but goes on from 0ns"));
    CU_ASSERT(parts_fire(0, 0, 1, 1, CHECK_WRONG_PROFILE, "taken at 1ms, but ends at 0ns"));
}

SUITE(TEST(the_right_profile_passes), TEST(the_tree_is_judged), TEST(each_count_is_judged),
      TEST(twins_are_added_up_unless_there_are_to_be_none), TEST(the_heading_is_judged),
      TEST(the_list_is_judged), TEST(a_sample_has_its_time_and_its_callers_lines_judged),
      TEST(the_parts_of_a_taken_profile_must_abut_and_add_up),
      TEST(a_malformed_profile_is_a_mistake_of_the_adapter))
