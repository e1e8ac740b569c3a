#include "fixture.h"

static void folded_lines_are_sorted_by_the_bytes_of_the_stack(void)
{
    struct report_profile *profile = new_profile("p");

    expect_string(written(report_write_folded, profile), "");
    add(profile, REPORT_ROOT, "é", 1);
    add(profile, REPORT_ROOT, "ab", 2);
    add(profile, add(profile, REPORT_ROOT, "a", 3), "c", 4);
    add(profile, add(profile, REPORT_ROOT, "a.b", 0), "d", 5);
    add(profile, REPORT_ROOT, "a 1", 6);
    add(profile, REPORT_ROOT, "never", 0);
    add(profile, REPORT_ROOT, "x;\r\n\n\ry", 7);
    report_profile_hit(profile, REPORT_ROOT, 0, 8);
    expect_string(written(report_write_folded, profile),
                  "(root) 8\na 3\na 1 6\na.b;d 5\na;c 4\nab 2\nx:   y 7\né 1\n");
    report_profile_free(profile);
}

static void text_merges_call_sites_and_shows_their_notes(void)
{
    struct report_profile *profile = rich_profile();

    expect_string(written(write_text_alone, profile),
                  "Profile \"boot\" of isolate \"app\": 8 samples in 8.05ms, interval 1ms\n"
                  "\n"
                  "total  share   self  share  function\n"
                  "    8 100.0%      0      -  (root)\n"
                  "    8 100.0%      1  12.5%    main  a.js:1\n"
                  "                                - bailout \"too big\"\n"
                  "    7  87.5%      7  87.5%      parse  b.js:40\n"
                  "                                  - deopt \"overflow\" at \"9\" count 2\n"
                  "                                  - deopt \"wrong map\" at \"b.js:42;a.js:3\""
                  " count 2\n"
                  "                                  - requests 1\n"
                  "                                  - allocations \"Array\" count 2 bytes 64\n"
                  "                                  - allocations \"String\" count 1 bytes 8\n"
                  "\n"
                  "    6  75.0%  tag \"default\"\n"
                  "    2  25.0%  tag \"io\"\n"
                  "\n"
                  "    6  75.0%  state 0\n"
                  "    2  25.0%  state 3\n");
    report_profile_free(profile);
}

/* The times are so long that a share would overflow 64 bits on the way. */
static bool write_text_with_truth(FILE *out, const struct report_profile *profile)
{
    const uint64_t unit_ns = UINT64_C(1) << 60;
    struct report_profile *truth = new_profile("p");

    add(truth, REPORT_ROOT, "a", unit_ns);
    add(truth, REPORT_ROOT, "b\033[2J", unit_ns);
    add(truth, REPORT_ROOT, "missed", 6 * unit_ns);
    add(truth, REPORT_ROOT, "brief", 1);
    add(truth, REPORT_ROOT, "instant", 0);

    bool ok = report_write_text(out, profile, truth);
    report_profile_free(truth);
    return ok;
}

static void text_shows_true_time_that_no_sample_saw(void)
{
    struct report_profile *profile = new_profile("p");

    add(profile, REPORT_ROOT, "b\033[2J", 1);
    add(profile, REPORT_ROOT, "a", 1);
    add(profile, REPORT_ROOT, "wrong", 4);
    profile->state_hits[0] = profile->tag_hits[0] = 6;
    expect_string(written(write_text_with_truth, profile),
                  "Profile \"p\" of isolate \"app\": 6 samples\n"
                  "\n"
                  "total  share   true   self  share   true  function\n"
                  "    6 100.0% 100.0%      0      -      -  (root)\n"
                  "    4  66.7%      -      4  66.7%      -    wrong\n"
                  "    1  16.7%  12.5%      1  16.7%  12.5%    a\n"
                  "    1  16.7%  12.5%      1  16.7%  12.5%    b\\x1b[2J\n"
                  "    0      -  75.0%      0      -  75.0%    missed\n"
                  "    0      -  <0.1%      0      -  <0.1%    brief\n");
    report_profile_free(profile);
}

static void lines_list_all_that_was_counted(void)
{
    struct report_profile *profile = rich_profile();

    expect_string(written(report_write_lines, profile),
                  "\"(root)\" self 0 total 8\n"
                  "  \"main\" self 1 total 8\n"
                  "    - bailout \"too big\"\n"
                  "    \"parse\" self 2 total 2 call-line 3 inlined\n"
                  "      - line 42 hits 2\n"
                  "      - deopt \"overflow\" at \"9\" count 2\n"
                  "      - deopt \"wrong map\" at \"b.js:42;a.js:3\" count 1\n"
                  "      - allocations \"Array\" count 2 bytes 64\n"
                  "      - allocations \"String\" count 1 bytes 8\n"
                  "    \"parse\" self 5 total 5 call-line 5\n"
                  "      - line 42 hits 2\n"
                  "      - line 44 hits 3\n"
                  "      - deopt \"wrong map\" at \"b.js:42;a.js:3\" count 1\n"
                  "      - requests 1\n"
                  "tag \"default\" hits 6\n"
                  "tag \"io\" hits 2\n"
                  "state 0 hits 6\n"
                  "state 3 hits 2\n");
    report_profile_free(profile);
}

static void lines_tell_any_two_names_apart(void)
{
    struct report_profile *profile = new_profile("p");

    add(profile, REPORT_ROOT, "名\xff\xc2\x85\xe2\x80\xa8", 1);
    report_profile_child(profile, REPORT_ROOT,
                         &(struct prof_function){.name = "f", .script = "b.js", .line = 2}, 0);
    add(profile, add(profile, REPORT_ROOT, "f", 0), "g", 0);
    add(profile, REPORT_ROOT, "\\n", 0);
    add(profile, REPORT_ROOT, "\n\";", 0);
    expect_string(written(report_write_lines, profile),
                  "\"(root)\" self 0 total 1\n"
                  "  \"\\n\\\";\" self 0 total 0\n"
                  "  \"\\\\n\" self 0 total 0\n"
                  "  \"f\" self 0 total 0 in \"\":0:0\n"
                  "    \"g\" self 0 total 0\n"
                  "  \"f\" self 0 total 0 in \"b.js\":2:0\n"
                  "  \"名\\xff\\xc2\\x85\\xe2\\x80\\xa8\" self 1 total 1\n");
    report_profile_free(profile);
}

static void expect_ending(char *text, size_t size_max, const char *ending)
{
    size_t size = strlen(text);

    CU_ASSERT(size <= size_max);
    CU_ASSERT(size >= strlen(ending) && strcmp(text + size - strlen(ending), ending) == 0);
    free(text);
}

static void a_deep_tree_prints_in_linear_space(void)
{
    const size_t depth = 100000;
    struct report_profile *profile = new_profile("p");
    uint32_t node = REPORT_ROOT;

    for (size_t i = 1; i <= depth; i++)
        node = add(profile, node, "f", i == depth);
    expect_ending(written(report_write_folded, profile), 2 * depth + 2, ";f;f 1\n");
    expect_ending(written(write_text_alone, profile), 100 * depth, " [100000] f\n");
    expect_ending(written(report_write_lines, profile), 100 * depth,
                  " [100000] \"f\" self 1 total 1\n");
    report_profile_free(profile);
}

static void writers_refuse_a_full_disk_and_a_failed_profile(void)
{
    static writer_fn *const writers[] = {report_write_folded, write_text_alone, report_write_lines};
    struct report_profile *profile = rich_profile();

    for (size_t i = 0; i < 3; i++) {
        FILE *full = must(fopen("/dev/full", "w"));

        profile->failed = false;
        CU_ASSERT_FALSE(writers[i](full, profile));
        fclose(full);
        profile->failed = true;
        CU_ASSERT_FALSE(writers[i](stdout, profile));
    }
    CU_ASSERT_PTR_NULL(report_json(profile, NULL));
    report_profile_free(profile);
}

SUITE(TEST(folded_lines_are_sorted_by_the_bytes_of_the_stack),
      TEST(text_merges_call_sites_and_shows_their_notes),
      TEST(text_shows_true_time_that_no_sample_saw), TEST(lines_list_all_that_was_counted),
      TEST(lines_tell_any_two_names_apart), TEST(a_deep_tree_prints_in_linear_space),
      TEST(writers_refuse_a_full_disk_and_a_failed_profile))
