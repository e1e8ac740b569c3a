#include "run/wire.h"
#include "suite.h"

static void values_come_back_in_order(void)
{
    struct sim_text wire = {0};
    uint32_t number = 0x01000002; /* with zero bytes in it */

    wire_put_string(&wire, "");
    wire_put(&wire, NULL, 0);
    wire_put(&wire, &number, sizeof number);
    wire_put_string(&wire, "a\nb");
    CU_ASSERT_EQUAL(wire.count, 1 + 4 + 4);

    const char *at = wire.items;
    number = 0;
    CU_ASSERT_STRING_EQUAL(wire_get_string(&at), "");
    wire_get(&at, &number, sizeof number);
    CU_ASSERT_EQUAL(number, 0x01000002);
    CU_ASSERT_STRING_EQUAL(wire_get_string(&at), "a\nb");
    CU_ASSERT_PTR_EQUAL(at, wire.items + wire.count);
    sim_text_free(&wire);
}

/* Frees the result, as the end of a fork would. */
static void put_full_result(struct sim_text *wire)
{
    struct run_result result = {.finished = true, .steps = 7, .verdicts.excused = 2};
    struct violation *first = &result.violations[0], *last = &result.violations[CHECK_COUNT - 1];

    *SIM_PUSH(result.profiles) = (struct run_profile){0};
    *SIM_PUSH(result.counters) = (struct run_counter){"raised", 3, 0};
    *SIM_PUSH(result.counters) = (struct run_counter){"lost", 4, 1};
    for (uint64_t key = 1; key <= 100; key++)
        *sim_map_at(&result.totals.by_stack, key) = 2 * key;
    first->count = 5;
    sim_text_add(&first->message, "first");
    last->count = 6;
    sim_text_add(&last->message, "last");
    sim_text_add(&last->detail, "one\ntwo\n");
    wire_put_result(wire, &result);
    run_result_free(&result);
}

static void a_result_crosses_whole_but_for_its_profiles(void)
{
    struct sim_text wire = {0};
    struct run_result result;
    const struct violation *first = &result.violations[0],
                           *last = &result.violations[CHECK_COUNT - 1];

    put_full_result(&wire);

    const char *at = wire.items;
    wire_get_result(&at, &result);
    CU_ASSERT_PTR_EQUAL(at, wire.items + wire.count);
    memset(wire.items, 0, wire.count); /* The result must not point into it. */
    sim_text_free(&wire);

    CU_ASSERT(result.finished && result.steps == 7 && result.verdicts.excused == 2);
    CU_ASSERT_EQUAL_FATAL(result.profiles.count, 0);
    CU_ASSERT_EQUAL_FATAL(result.counters.count, 2);
    CU_ASSERT_STRING_EQUAL(result.counters.items[1].name, "lost");
    CU_ASSERT(result.counters.items[1].count == 4 && result.counters.items[1].losses == 1);
    for (uint64_t key = 1; key <= 100; key++)
        CU_ASSERT_EQUAL(*sim_map_at(&result.totals.by_stack, key), 2 * key);
    CU_ASSERT(first->count == 5 && last->count == 6);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&first->message), "first");
    CU_ASSERT_STRING_EQUAL(sim_text_string(&first->detail), "");
    CU_ASSERT_STRING_EQUAL(sim_text_string(&last->message), "last");
    CU_ASSERT_STRING_EQUAL(sim_text_string(&last->detail), "one\ntwo\n");
    run_result_free(&result);
}

static void an_empty_result_leaves_what_follows_it(void)
{
    struct sim_text wire = {0};
    struct run_result result = {0};

    wire_put_result(&wire, &result);
    wire_put_string(&wire, "next");

    const char *at = wire.items;
    wire_get_result(&at, &result);
    CU_ASSERT_STRING_EQUAL(wire_get_string(&at), "next");
    CU_ASSERT_FALSE(run_failed(&result));
    CU_ASSERT_PTR_NULL(sim_map_find(&result.totals.by_stack, 1));
    run_result_free(&result);
    sim_text_free(&wire);
}

SUITE(TEST(values_come_back_in_order), TEST(a_result_crosses_whole_but_for_its_profiles),
      TEST(an_empty_result_leaves_what_follows_it))
