#include "fixture.h"

static void a_function_is_its_kind_name_and_place(void)
{
    static const struct prof_function functions[] = {
        {.name = "f"},
        {.name = "g"},
        {.name = "f", .script = "a.js"},
        {.name = "f", .line = 1},
        {.name = "f", .script_id = 7},
        {.name = "f", .column = 1},
        {.name = "f", .kind = PROF_CALLBACK},
    };
    struct prof_function again = {.name = "f", .script = "", .bailout = "eval"};
    struct report_profile *profile = new_profile("p");

    for (uint32_t i = 0; i < 14; i++)
        CU_ASSERT_EQUAL(report_profile_child(profile, 0, &functions[i % 7], 0), i % 7 + 1);
    CU_ASSERT_EQUAL(report_profile_child(profile, 0, &again, 0), 1);
    CU_ASSERT_STRING_EQUAL(report_profile_node(profile, 1).function->bailout, "eval");
    CU_ASSERT_PTR_NULL(report_profile_script(profile, 7));
    CU_ASSERT_EQUAL(report_profile_child(profile, 0, &again, 9), 8);
    CU_ASSERT_EQUAL(report_profile_child(profile, 1, &again, 0), 9);
    CU_ASSERT_EQUAL(profile->function_count, 8);
    report_profile_free(profile);
}

static void expect_samples(const struct report_profile *profile,
                           const struct report_sample *expected, size_t count)
{
    struct report_cursor cursor = {0};

    CU_ASSERT_EQUAL(profile->listed_count, count);
    for (size_t i = 0; i < count; i++) {
        CU_ASSERT_TRUE(report_profile_next(profile, &cursor));
        CU_ASSERT_EQUAL(cursor.sample.time_ns, expected[i].time_ns);
        CU_ASSERT_EQUAL(cursor.sample.node, expected[i].node);
        CU_ASSERT_EQUAL(cursor.sample.state, expected[i].state);
        CU_ASSERT_EQUAL(cursor.sample.tag, expected[i].tag);
    }
    CU_ASSERT_FALSE(report_profile_next(profile, &cursor));
}

static void samples_come_back_with_times_that_never_fall(void)
{
    struct report_sample samples[] = {{0, 0, 0, 0},
                                      {1000, 1, 63, 0},
                                      {999, UINT32_MAX, 63, 255},
                                      {UINT64_MAX - 1, 128, 63, 255},
                                      {UINT64_MAX, 2, 0, 0}};
    struct report_profile *profile = new_profile("p");

    expect_samples(profile, samples, 0);
    for (size_t i = 0; i < 5; i++)
        report_profile_list(profile, &samples[i]);
    samples[2].time_ns = 1000;
    expect_samples(profile, samples, 5);
    report_profile_free(profile);
}

static void steady_samples_take_three_bytes_at_most(void)
{
    struct report_profile *profile = new_profile("p");
    struct report_cursor cursor = {0};

    for (uint32_t i = 0; i < 5000; i++)
        report_profile_list(profile, &(struct report_sample){i * UINT64_C(1000000), i, 0, 0});
    while (report_profile_next(profile, &cursor))
        continue;
    CU_ASSERT_EQUAL(cursor.sample.time_ns, UINT64_C(4999000000));
    CU_ASSERT(cursor.offset <= 15000);
    report_profile_free(profile);
}

static void a_sum_adds_every_count(void)
{
    struct report_profile *a = rich_profile(), *b = rich_profile();
    const struct report_profile *parts[] = {a, b};

    a->start_ns = 70;
    b->start_ns = 50;
    b->end_ns = 60;

    struct report_profile *sum = must(report_profile_sum("all", parts, 2, false));
    CU_ASSERT_EQUAL(sum->node_count, 4);
    CU_ASSERT_EQUAL(sum->nodes[2].self, 10);
    CU_ASSERT_EQUAL(sum->nodes[2].requests, 2);
    CU_ASSERT_EQUAL(sum->nodes[2].line_count, 2);
    CU_ASSERT_EQUAL(sum->nodes[2].lines[1].hits, 6);
    CU_ASSERT_EQUAL(sum->nodes[3].deopt_count, 2);
    CU_ASSERT_EQUAL(sum->nodes[3].deopts[1].count, 4);
    CU_ASSERT_EQUAL(sum->nodes[3].allocation_count, 2);
    CU_ASSERT_EQUAL(sum->nodes[3].allocations[1].bytes, 128);
    CU_ASSERT(sum->tag_hits[1] == 4 && sum->state_hits[3] == 4 && sum->tag_name_count == 2);
    CU_ASSERT(sum->start_ns == 50 && sum->end_ns == 8050000 && sum->interval_ns == 1000000);
    CU_ASSERT_STRING_EQUAL(sum->isolate, "app");
    report_profile_free(sum);
    report_profile_free(a);
    report_profile_free(b);
}

static void a_sum_under_titles_merges_samples_by_time(void)
{
    static const uint64_t times_ns[3][2] = {{30, 50}, {20, 30}, {10, 60}};
    static const struct report_sample expected[] = {{10, 2, 0, 2}, {20, 4, 0, 1}, {30, 2, 0, 0},
                                                    {30, 4, 0, 1}, {50, 2, 0, 0}, {60, 2, 0, 2}};
    struct report_profile *parts[3];

    for (uint8_t i = 0; i < 3; i++) {
        parts[i] = must(report_profile_create(i == 1 ? "b" : "a", i ? "worker" : "app"));
        parts[i]->interval_ns = i == 1 ? 20 : 10;

        uint32_t node = add(parts[i], REPORT_ROOT, "f", 2);
        for (size_t k = 0; k < 2; k++)
            report_profile_list(parts[i], &(struct report_sample){times_ns[i][k], node, 0, i});
    }

    struct report_profile *sum =
        must(report_profile_sum("all", (const struct report_profile *const *)parts, 3, true));
    expect_samples(sum, expected, 6);
    expect_string(written(report_write_folded, sum), "a;f 4\nb;f 2\n");
    CU_ASSERT_EQUAL(sum->interval_ns, 0);
    CU_ASSERT_STRING_EQUAL(sum->isolate, "");
    report_profile_free(sum);
    for (size_t i = 0; i < 3; i++)
        report_profile_free(parts[i]);
}

static void stacks_that_print_alike_are_one(void)
{
    struct report_profile *profile = new_profile("p"), *truth = new_profile("p");

    add(profile, add(profile, REPORT_ROOT, "a;b", 1), "x\r\ny", 2);
    add(profile, add(profile, REPORT_ROOT, "a:b", 4), "x y", 8);
    add(truth, add(truth, REPORT_ROOT, "a;b", 100), "unseen", 50);

    struct report_stacks *stacks = must(report_stacks_create(profile, truth));
    const struct report_stack *outer = &stacks->items[stacks->items[REPORT_ROOT].children[0]];
    const struct report_stack *inner = &stacks->items[outer->children[0]];

    CU_ASSERT_EQUAL(stacks->count, 4);
    CU_ASSERT(outer->self == 5 && outer->total == 15);
    CU_ASSERT(outer->true_self_ns == 100 && outer->true_total_ns == 150);
    CU_ASSERT(inner->self == 10 && inner->depth == 2 && inner->sampled);
    CU_ASSERT_EQUAL(outer->child_count, 2);
    CU_ASSERT_FALSE(stacks->items[outer->children[1]].sampled);
    expect_string(report_stacks_path(stacks, inner), "a:b;x y");
    expect_string(report_stacks_path(stacks, &stacks->items[REPORT_ROOT]), "");
    report_stacks_free(stacks);
    report_profile_free(profile);
    report_profile_free(truth);
}

SUITE(TEST(a_function_is_its_kind_name_and_place),
      TEST(samples_come_back_with_times_that_never_fall),
      TEST(steady_samples_take_three_bytes_at_most), TEST(a_sum_adds_every_count),
      TEST(a_sum_under_titles_merges_samples_by_time), TEST(stacks_that_print_alike_are_one))
