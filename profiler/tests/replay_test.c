/* Recorded ticks, through the public header alone. */
#include "profcore.h"
#include "suite.h"

#include <signal.h>
#include <stdio.h>

enum {
    MAIN = 0x1000,
    BYTECODE = 0x1100, /* each of these four begins where the one before ends */
    CALLBACK = 0x1200,
    HANDLER = 0x1300,
    NOWHERE = 0x9000,
    GC_STATE = 1
};

static struct prof_isolate *isolate;
static char stack[256];

/* Spells a sample innermost first, as `name:line ` for each frame. */
static void spell(void *data, const struct prof_sample *sample)
{
    FILE *out = fmemopen(data, sizeof stack, "w");

    for (size_t i = 0; i < sample->depth; i++)
        fprintf(out, "%s:%d ", sample->frames[i].function->name, sample->frames[i].line);
    fputs(sample->truncated ? "..." : "", out);
    fclose(out);
}

static void add_code(uintptr_t start, const char *name, enum prof_kind kind)
{
    static const struct prof_line_row rows[] = {{.offset = 0, .line = 1, .inline_id = 0},
                                                {.offset = 0x10, .line = 2, .inline_id = 0}};
    struct prof_code code = {.start = start,
                             .size = 0x100,
                             .function = {.name = name, .kind = kind},
                             .line_rows = rows,
                             .line_row_count = 2,
                             .interpreted = start == BYTECODE};

    CU_ASSERT_EQUAL(prof_code_created(isolate, &code), PROF_OK);
}

static void begin(void)
{
    struct prof_options options = {.offline = true,
                                   .gc_states = 1 << GC_STATE,
                                   .max_depth = 3,
                                   .on_sample = spell,
                                   .data = stack};

    CU_ASSERT_EQUAL_FATAL(prof_isolate_create(&options, &isolate), PROF_OK);
    add_code(MAIN, "main", PROF_FUNCTION);
    add_code(BYTECODE, "bytecode", PROF_FUNCTION);
    add_code(CALLBACK, "callback", PROF_CALLBACK);
    add_code(HANDLER, "handler", PROF_HIDDEN);
}

/* The addresses end at the first 0. */
static const char *replay(struct prof_raw_tick tick, const uintptr_t *addresses)
{
    for (tick.addresses = addresses; addresses[tick.count];)
        tick.count++;
    CU_ASSERT_EQUAL(prof_replay_tick(isolate, &tick), PROF_OK);
    return stack;
}

#define REPLAY(field, ...) replay((struct prof_raw_tick){field}, (uintptr_t[]){__VA_ARGS__, 0})
#define GIVES(expected, ...) CU_ASSERT_STRING_EQUAL(REPLAY(__VA_ARGS__), expected)
#define PLAIN .tag = 0

static void the_code_says_what_an_address_is(void)
{
    begin();
    GIVES("main:2 main:1 ", PLAIN, MAIN + 0x10, MAIN + 0x10);
    GIVES("bytecode:2 bytecode:1 ", PLAIN, HANDLER, BYTECODE + 0x10, BYTECODE);
    GIVES("main:1 callback:1 main:1 ", PLAIN, MAIN, CALLBACK, MAIN);
    prof_code_freed(isolate, BYTECODE);
    GIVES("main:1 main:2 ", PLAIN, MAIN, MAIN + 0x100);
    prof_isolate_destroy(isolate);
}

static void unknown_addresses_are_counted(void)
{
    begin();
    GIVES("main:1 bytecode:1 ", PLAIN, MAIN, NOWHERE, NOWHERE, BYTECODE);
    GIVES("(unresolved):0 bytecode:1 ", .outside = true, NOWHERE, BYTECODE);
    GIVES("(unresolved):0 ", PLAIN, NOWHERE);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_QUEUED), 3);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_LOST_UNRESOLVED), 2);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_CUT_UNRESOLVED), 2);
    prof_isolate_destroy(isolate);
}

static void states_and_cuts(void)
{
    begin();
    GIVES("(garbage collector):0 ", .state = GC_STATE, MAIN);
    GIVES("(program):0 ", .outside = true, NOWHERE, NOWHERE);
    GIVES("(program):0 ", PLAIN, HANDLER);
    GIVES("(idle):0 ", .idle = true, NOWHERE);
    GIVES("main:1 ", .idle = true, MAIN);
    GIVES("main:1 ...", .truncated = true, MAIN);
    GIVES("main:1 main:1 main:1 ...", PLAIN, MAIN, MAIN + 1, MAIN + 1, MAIN + 1);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_CUT_DEPTH), 2);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_LOST_UNRESOLVED), 0);
    prof_isolate_destroy(isolate);
}

static void a_profile_keeps_the_recorded_time_and_takes_no_signal(void)
{
    struct sigaction before, during;
    struct prof_profile *profile;

    begin();
    sigaction(SIGPROF, NULL, &before);
    REPLAY(.time_ns = 5, MAIN);
    prof_profile_start(isolate, "p", NULL);
    REPLAY(.time_ns = 9, MAIN);
    REPLAY(.time_ns = 7, MAIN);
    sigaction(SIGPROF, NULL, &during);
    CU_ASSERT(before.sa_handler == during.sa_handler);
    CU_ASSERT_EQUAL_FATAL(prof_profile_stop(isolate, "p", &profile), PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->start_ns, 5);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->end_ns, 9);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count, 2);
    prof_profile_free(profile);
    prof_isolate_destroy(isolate);
}

static void a_deopt_goes_where_its_function_was_last_met(void)
{
    static const struct prof_position position = {1, 7};
    static const struct prof_deopt_point point = {.depth = 1, .frames = &position};
    /* Of (root), (truncated), main under it, main, bytecode, and main under that. */
    static const uint32_t deopts[] = {0, 0, 1, 1, 0, 0};
    struct prof_profile *profile;
    struct prof_node node;

    begin();
    prof_profile_start(isolate, "p", NULL);
    CU_ASSERT_EQUAL(prof_replay_deopt(isolate, MAIN, &point, "early"), PROF_OK);
    REPLAY(PLAIN, MAIN);
    REPLAY(PLAIN, MAIN, BYTECODE);
    REPLAY(PLAIN, MAIN);
    CU_ASSERT_EQUAL(prof_replay_deopt(isolate, MAIN, &point, "late"), PROF_OK);
    CU_ASSERT_EQUAL(prof_replay_deopt(isolate, NOWHERE, &point, "lost"), PROF_INVALID);
    CU_ASSERT_EQUAL_FATAL(prof_profile_stop(isolate, "p", &profile), PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->node_count, 6);
    for (uint32_t id = 0; id < 6; id++) {
        prof_profile_node(profile, id, &node);
        CU_ASSERT_EQUAL(node.deopt_count, deopts[id]);
    }
    prof_profile_free(profile);
    prof_isolate_destroy(isolate);
}

static void ignore_tick(void *data, const struct prof_raw_tick *tick)
{
    (void)data;
    (void)tick;
}

static void live_and_recorded_ticks_do_not_mix(void)
{
    struct prof_thread *thread;

    begin();
    CU_ASSERT_EQUAL(prof_thread_attach(isolate, &(struct prof_thread_fields){0}, &thread),
                    PROF_INVALID);
    CU_ASSERT_EQUAL(prof_log_start(isolate, ignore_tick, NULL), PROF_INVALID);
    CU_ASSERT_EQUAL(prof_replay_tick(isolate, &(struct prof_raw_tick){.state = 64}), PROF_INVALID);
    CU_ASSERT_EQUAL(prof_replay_tick(isolate, &(struct prof_raw_tick){.count = 1}), PROF_INVALID);
    prof_isolate_destroy(isolate);

    CU_ASSERT_EQUAL_FATAL(prof_isolate_create(&(struct prof_options){0}, &isolate), PROF_OK);
    CU_ASSERT_EQUAL(prof_replay_tick(isolate, &(struct prof_raw_tick){0}), PROF_INVALID);
    prof_isolate_destroy(isolate);
}

static void the_same_callers_follow_a_leaf_of_any_depth(void)
{
    begin();
    GIVES("bytecode:1 main:1 callback:1 ", PLAIN, BYTECODE, MAIN + 1, CALLBACK);
    GIVES("main:2 main:1 callback:1 ", PLAIN, MAIN + 0x10, MAIN + 1, CALLBACK);
    GIVES("main:1 callback:1 ", PLAIN, HANDLER, MAIN + 1, CALLBACK);
    GIVES("main:1 callback:1 ...", .truncated = true, HANDLER, MAIN + 1, CALLBACK);
    GIVES("(garbage collector):0 ", .state = GC_STATE, MAIN);
    GIVES("main:1 callback:1 ...", .truncated = true, HANDLER, MAIN + 1, CALLBACK);
    prof_isolate_destroy(isolate);
}

SUITE(TEST(the_code_says_what_an_address_is), TEST(unknown_addresses_are_counted),
      TEST(states_and_cuts), TEST(a_profile_keeps_the_recorded_time_and_takes_no_signal),
      TEST(a_deopt_goes_where_its_function_was_last_met), TEST(live_and_recorded_ticks_do_not_mix),
      TEST(the_same_callers_follow_a_leaf_of_any_depth))
