/* The core's three reading functions are stood in for, so that the profile is a known one. */
#include "fixture.h"

struct prof_profile {
    struct prof_profile_info info;
    const struct prof_node *nodes;
    const struct prof_cursor *samples;
};

const struct prof_profile_info *prof_profile_info(const struct prof_profile *profile)
{
    return &profile->info;
}

void prof_profile_node(const struct prof_profile *profile, uint32_t id, struct prof_node *node)
{
    *node = profile->nodes[id];
}

bool prof_profile_next_sample(const struct prof_profile *profile, struct prof_cursor *cursor)
{
    uint64_t place = cursor->place[0];

    if (place == profile->info.listed_count)
        return false;
    *cursor = profile->samples[place];
    cursor->place[0] = place + 1;
    return true;
}

static void a_core_profile_joins_what_is_there(void)
{
    static const uint64_t tag_hits[256] = {[7] = 3};
    static const struct prof_function root = {.name = "(root)"}, f = {.name = "f"};
    static const struct prof_line_hits lines[] = {{.line = 9, .hits = 1}, {.line = 4, .hits = 2}};
    static const struct prof_node nodes[] = {
        {.function = &root}, {.function = &f, .hits = 3, .lines = lines, .line_count = 2}};
    static const struct prof_cursor sample = {.time_ns = 60, .node = 1, .tag = 7};
    static const struct prof_profile source = {.info = {.interval_ns = 10,
                                                        .start_ns = 50,
                                                        .end_ns = 80,
                                                        .node_count = 2,
                                                        .listed_count = 1,
                                                        .tag_hits = tag_hits},
                                               .nodes = nodes,
                                               .samples = &sample};
    struct report_profile *profile = new_profile("p");
    struct report_profile *copy = must(report_profile_of_core("p", "", &source));
    struct report_cursor cursor = {0};

    add(profile, REPORT_ROOT, "g", 1);
    report_profile_merge(profile, copy, true);
    report_profile_merge(profile, copy, true);
    report_profile_free(copy);
    expect_string(written(report_write_lines, profile), "\"(root)\" self 0 total 7\n"
                                                        "  \"f\" self 6 total 6\n"
                                                        "    - line 4 hits 4\n"
                                                        "    - line 9 hits 2\n"
                                                        "  \"g\" self 1 total 1\n"
                                                        "tag 7 hits 6\n");
    CU_ASSERT(profile->start_ns == 50 && profile->end_ns == 80 && profile->interval_ns == 10);
    CU_ASSERT_EQUAL(profile->listed_count, 2);
    CU_ASSERT_TRUE(report_profile_next(profile, &cursor));
    CU_ASSERT(cursor.sample.time_ns == 60 && cursor.sample.node == 2 && cursor.sample.tag == 7);
    report_profile_free(profile);
}

SUITE(TEST(a_core_profile_joins_what_is_there))
