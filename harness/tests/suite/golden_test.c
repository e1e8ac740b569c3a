#include "suite.h"
#include "suite/golden.h"

#define PLAIN "profsim golden 1\nprofiler core\n"

static void assert_reads_as_plain(const char *bytes)
{
    struct sim_text text = {0}, errors = {0};

    CU_ASSERT_EQUAL(golden_parse("g", bytes, strlen(bytes), &text, &errors), GOLDEN_SOUND);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text), PLAIN);
    CU_ASSERT_EQUAL(errors.count, 0);
    sim_text_free(&text);
}

static void what_editors_and_git_do_is_undone(void)
{
    assert_reads_as_plain(PLAIN);
    assert_reads_as_plain("profsim golden 1\r\nprofiler core\r\n");
    assert_reads_as_plain("\xef\xbb\xbf" PLAIN);
    assert_reads_as_plain("profsim golden 1\nprofiler core");
}

static void assert_refused(const char *bytes, size_t size, enum golden_state state,
                           const char *place)
{
    struct sim_text text = {0}, errors = {0};

    CU_ASSERT_EQUAL(golden_parse("g", bytes, size, &text, &errors), state);
    CU_ASSERT_NSTRING_EQUAL(sim_text_string(&errors), place, strlen(place));
    sim_text_free(&text);
    sim_text_free(&errors);
}

#define BYTES(literal) literal, sizeof(literal) - 1

static void a_damaged_header_is_located(void)
{
    assert_refused(BYTES(""), GOLDEN_DAMAGED, "g:1:1: error: ");
    assert_refused(BYTES("<<<<<<< HEAD\n" PLAIN), GOLDEN_DAMAGED, "g:1:1: error: ");
    assert_refused(BYTES("profsim golden \n"), GOLDEN_DAMAGED, "g:1:1: error: ");
    assert_refused(BYTES("profsim golden 0\n"), GOLDEN_DAMAGED, "g:1:1: error: ");
    assert_refused(BYTES("profsim golden 1x\n"), GOLDEN_DAMAGED, "g:1:1: error: ");
    assert_refused(BYTES(PLAIN "\0more"), GOLDEN_DAMAGED, "g:1:1: error: ");
}

static void a_newer_version_is_not_mere_damage(void)
{
    assert_refused(BYTES("profsim golden 2\n"), GOLDEN_UNREADABLE, "g:1:16: error: ");
    assert_refused(BYTES("profsim golden 10 more\n"), GOLDEN_UNREADABLE, "g:1:16: error: ");
    assert_refused(BYTES("profsim golden 18446744073709551617\n"), GOLDEN_UNREADABLE, "g:1:16: ");
}

#define COUNTERS(lines) PLAIN "\ncounters\n" lines

static void counters_that_a_golden_lacks_are_ignored(void)
{
    const char *stored = COUNTERS("  b 2\n  zero: c d\n");

    CU_ASSERT(golden_matches(stored, stored));
    CU_ASSERT(golden_matches(stored, COUNTERS("  a 1\n  b 2\n  zero: c cc\n  zero: d\n")));
}

static void counters_that_it_has_are_compared(void)
{
    const char *stored = COUNTERS("  b 2\n  zero: c d\n");

    CU_ASSERT_FALSE(golden_matches(stored, COUNTERS("  b 20\n  zero: c d\n")));
    CU_ASSERT_FALSE(golden_matches(stored, COUNTERS("  b 2\n  c 1\n  zero: d\n")));
    CU_ASSERT_FALSE(golden_matches(stored, COUNTERS("  zero: b c d\n")));
    CU_ASSERT_FALSE(golden_matches(stored, COUNTERS("  b 2\n  zero: c\n")));
    CU_ASSERT_FALSE(golden_matches(stored, COUNTERS("  ab 2\n  zero: c d\n")));
}

static void nothing_else_is_forgiven(void)
{
    const char *actual = COUNTERS("  b 2\n");

    CU_ASSERT_FALSE(golden_matches(PLAIN, actual));
    CU_ASSERT_FALSE(golden_matches(COUNTERS(""), actual));
    CU_ASSERT_FALSE(golden_matches(COUNTERS("  b 2\nstray\n"), actual));
    CU_ASSERT_FALSE(golden_matches(PLAIN "stray\n\ncounters\n  b 2\n", actual));
}

static void a_run_is_written_in_full(void)
{
    struct run_counter counters[] = {
        {"z", .count = 0}, {"m", .count = 7}, {"a", .count = 0}, {"b", .count = 1}};
    struct run_result result = {
        .verdicts.all = {[VERDICT_EXACT] = 5, [VERDICT_WRONG] = 2},
        .counters = {counters, SIM_COUNT(counters), SIM_COUNT(counters)},
        .violations = {[CHECK_WRONG_SAMPLE] = {.count = 2}},
    };
    struct sim_text text = {0};

    golden_add_run(&text, "core", &result);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text),
                           PLAIN "\nverdicts\n  exact 5\n  partial 0\n  declined 0\n  wrong 2\n"
                                 "\nchecks\n  wrong-sample 2\n"
                                 "\ncounters\n  b 1\n  m 7\n  zero: a z\n");
    sim_text_free(&text);
}

SUITE(TEST(what_editors_and_git_do_is_undone), TEST(a_damaged_header_is_located),
      TEST(a_newer_version_is_not_mere_damage), TEST(counters_that_a_golden_lacks_are_ignored),
      TEST(counters_that_it_has_are_compared), TEST(nothing_else_is_forgiven),
      TEST(a_run_is_written_in_full))
