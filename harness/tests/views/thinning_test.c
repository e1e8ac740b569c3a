#include "suite.h"
#include "views/page/thinning.h"

static void one_of_each_run_is_kept_and_levels_nest(void)
{
    for (unsigned level = 1; level <= 6; level++) {
        for (uint64_t first = 0; first < 1024; first += 1U << level) {
            unsigned kept = 0, nested = 0;

            for (uint64_t i = first; i < first + (1U << level); i++) {
                kept += thinning_keeps(i, level);
                nested += thinning_keeps(i, level) && thinning_keeps(i, level - 1);
            }
            CU_ASSERT(kept == 1 && nested == 1);
        }
    }
}

static void what_is_kept_follows_no_period(void)
{
    unsigned by_phase[4] = {0};

    for (uint64_t i = 0; i < 64000; i++)
        by_phase[i % 4] += thinning_keeps(i, 4);
    for (size_t i = 0; i < 4; i++) /* 1000 each, with a standard deviation of 27 */
        CU_ASSERT(by_phase[i] > 900 && by_phase[i] < 1100);
}

static void few_spans_are_exact(void)
{
    struct spans spans = {.start_ns = 5, .most = 4};

    spans_add(&spans, 1, 7);
    spans_add(&spans, 2, 7);
    spans_add(&spans, 1, 8);
    spans_add(&spans, 3, 9);
    CU_ASSERT(spans.count == 2 && spans.grain_ns == 0);
    CU_ASSERT(spans.items[0].stack == 1 && spans.items[0].end_ns == 8);
    CU_ASSERT(spans.items[1].stack == 3 && spans.items[1].end_ns == 9);
    free(spans.items);
}

/* Stack 1 runs for a quarter of a second in short bursts, and stack 2 for one second at a stretch.
 */
static void many_spans_are_bounded_and_keep_their_shares(void)
{
    struct spans spans = {.most = 4000};
    uint64_t now_ns = 0, ns_in[3] = {0};

    for (unsigned i = 0; i < 250000; i++) {
        spans_add(&spans, 0, now_ns += 3000);
        spans_add(&spans, 1, now_ns += 1000);
        if (i == 1000)
            spans_add(&spans, 2, now_ns += 1000000000);
    }
    CU_ASSERT(spans.count <= 4000 && spans.grain_ns > 0);
    CU_ASSERT_EQUAL(SIM_LAST(spans)->end_ns, now_ns);
    for (size_t i = 0; i < spans.count; i++)
        ns_in[spans.items[i].stack] += spans.items[i].end_ns - (i ? spans.items[i - 1].end_ns : 0);
    CU_ASSERT(ns_in[1] > 220000000 && ns_in[1] < 280000000);
    CU_ASSERT_EQUAL(ns_in[2], 1000000000);
    free(spans.items);
}

SUITE(TEST(one_of_each_run_is_kept_and_levels_nest), TEST(what_is_kept_follows_no_period),
      TEST(few_spans_are_exact), TEST(many_spans_are_bounded_and_keep_their_shares))
