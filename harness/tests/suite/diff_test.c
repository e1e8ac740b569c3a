#include "sim/memory.h"
#include "sim/random.h"
#include "suite.h"
#include "suite/diff.h"

#include <stdbool.h>

#define HEADING "--- expected\n+++ actual\n"

static void assert_diff(const char *expected, const char *actual, const char *wanted)
{
    struct sim_text diff = {0};

    diff_unified(&diff, NULL, expected, actual);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&diff), wanted);
    sim_text_free(&diff);
}

static void equal_texts_give_nothing(void)
{
    assert_diff("", "", "");
    assert_diff("a\nb\n", "a\nb\n", "");
}

static void an_empty_side_starts_at_zero(void)
{
    assert_diff("", "a\nb\n", HEADING "@@ -0,0 +1,2 @@\n+a\n+b\n");
    assert_diff("a\n", "", HEADING "@@ -1 +0,0 @@\n-a\n");
}

static void context_is_three_lines(void)
{
    assert_diff("1\n2\n3\n4\nx\n5\n6\n7\n8\n", "1\n2\n3\n4\ny\n5\n6\n7\n8\n",
                HEADING "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-x\n+y\n 5\n 6\n 7\n");
}

static void hunks_join_when_their_contexts_touch(void)
{
    assert_diff("x\n1\n2\n3\n4\n5\n6\ny\n", "1\n2\n3\n4\n5\n6\n",
                HEADING "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n");
    assert_diff("x\n1\n2\n3\n4\n5\n6\n7\ny\n", "1\n2\n3\n4\n5\n6\n7\n",
                HEADING "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-y\n");
}

static void control_characters_are_escaped(void)
{
    assert_diff("\033[2J\n", "a\n", HEADING "@@ -1 +1 @@\n-\\x1b[2J\n+a\n");
}

/* Applies a diff to lines of one letter each, and returns how many it adds or removes. */
static size_t apply(const char *diff, const char *before, struct sim_text *after)
{
    const char *next = before;
    size_t edits = 0;

    for (diff += *diff ? strlen(HEADING) : 0; *diff; diff = strchr(diff, '\n') + 1) {
        if (*diff == '@') {
            size_t line = strtoul(diff + 4, NULL, 10);
            const char *start = before + 2 * (line ? line - 1 : 0);

            CU_ASSERT_FATAL(start >= next);
            sim_text_append(after, next, (size_t)(start - next));
            next = start;
            continue;
        }
        if (*diff != '+') {
            CU_ASSERT_FATAL(*next == diff[1]);
            next += 2;
        }
        if (*diff != '-')
            sim_text_append(after, diff + 1, 2);
        edits += *diff != ' ';
    }
    sim_text_add(after, next);
    return edits;
}

/* By the textbook's table of longest common subsequences. */
static size_t fewest_edits(const struct sim_text *a, const struct sim_text *b)
{
    size_t width = b->count / 2 + 1, height = a->count / 2 + 1;
    size_t *common = sim_alloc(width * height, sizeof *common);

    for (size_t i = 1; i < height; i++) {
        for (size_t j = 1; j < width; j++) {
            size_t *cell = &common[i * width + j], up = *(cell - width), left = *(cell - 1);

            if (a->items[2 * i - 2] == b->items[2 * j - 2])
                *cell = *(cell - width - 1) + 1;
            else
                *cell = up > left ? up : left;
        }
    }

    size_t edits = (a->count + b->count) / 2 - 2 * common[width * height - 1];
    free(common);
    return edits;
}

static struct sim_text random_lines(struct sim_random *random, uint64_t count)
{
    struct sim_text text = {0};

    while (count--)
        sim_text_printf(&text, "%c\n", (char)('a' + sim_random_below(random, 3)));
    return text;
}

static void try_random_pair(struct sim_random *random, uint64_t a_count, uint64_t b_count,
                            bool shortest)
{
    struct sim_text a = random_lines(random, a_count), b = random_lines(random, b_count);
    struct sim_text diff = {0}, patched = {0};

    diff_unified(&diff, NULL, sim_text_string(&a), sim_text_string(&b));

    size_t edits = apply(sim_text_string(&diff), sim_text_string(&a), &patched);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&patched), sim_text_string(&b));
    CU_ASSERT(!shortest || edits == fewest_edits(&a, &b));
    sim_text_free(&a);
    sim_text_free(&b);
    sim_text_free(&diff);
    sim_text_free(&patched);
}

static void random_diffs_apply_and_are_shortest(void)
{
    struct sim_random random = sim_random_stream(1, SIM_FOR_JUNK, 0);

    for (uint64_t a_count = 0; a_count < 30; a_count++)
        for (uint64_t b_count = 0; b_count < 30; b_count++)
            try_random_pair(&random, a_count, b_count, true);
}

static void a_diff_past_the_bound_still_applies(void)
{
    struct sim_random random = sim_random_stream(2, SIM_FOR_JUNK, 0);

    try_random_pair(&random, 50000, 50000, false);
}

SUITE(TEST(equal_texts_give_nothing), TEST(an_empty_side_starts_at_zero),
      TEST(context_is_three_lines), TEST(hunks_join_when_their_contexts_touch),
      TEST(control_characters_are_escaped), TEST(random_diffs_apply_and_are_shortest),
      TEST(a_diff_past_the_bound_still_applies))
