#include "explore/hunt/hunt.h"
#include "suite.h"

enum {
    RUNS_MAX = 8 * RUNS_PER_BLOCK
};

static const struct sim_scenario some_scenario;

static bool makes_each_run_once(struct hunt hunt)
{
    bool made[RUNS_MAX] = {0};
    uint64_t count = 0;

    for (hunt.shard = 0; hunt.shard < hunt.shard_count; hunt.shard++) {
        for (uint64_t place = 0; place < numbered_runs_in_shard(&hunt); place++, count++) {
            uint64_t number = numbered_run_at(&hunt, place);

            if (number >= hunt.runs || made[number])
                return false;
            made[number] = true;
        }
    }
    return count == hunt.runs;
}

static void shards_make_each_run_once(void)
{
    for (uint64_t shards = 1; shards <= 12; shards++) {
        for (uint64_t runs = 1; runs <= RUNS_MAX; runs += runs < 300 ? 1 : 53) {
            struct hunt hunt = {.runs = runs, .shard_count = shards};

            CU_ASSERT(makes_each_run_once(hunt));
            hunt.target.scenario = &some_scenario;
            CU_ASSERT(makes_each_run_once(hunt));
        }
    }
}

static void a_generated_scenario_stays_in_one_shard(void)
{
    struct hunt hunt = {.runs = RUNS_MAX, .shard = 1, .shard_count = 3};

    for (uint64_t place = 0; place < numbered_runs_in_shard(&hunt); place++)
        CU_ASSERT_EQUAL(numbered_run_at(&hunt, place) / RUNS_PER_GENERATED % 3, 1);
}

static void jobs_are_cut_only_between_blocks(void)
{
    struct hunt hunt = {.target.scenario = &some_scenario, .runs = RUNS_MAX, .shard_count = 3};

    for (; hunt.shard < hunt.shard_count; hunt.shard++) {
        for (uint64_t place = 0; place < numbered_runs_in_shard(&hunt); place++) {
            uint64_t number = numbered_run_at(&hunt, place);
            uint64_t rest = number < RUNS_PER_BLOCK ? 0 : -number % RUNS_PER_BLOCK;

            CU_ASSERT_EQUAL(numbered_boundary(&hunt, place), place + rest);
        }
    }
}

static void a_hunt_without_a_limit_does_not_overflow(void)
{
    struct hunt hunt = {.runs = UINT64_MAX};
    uint64_t runs = 0;

    CU_ASSERT_EQUAL(numbered_runs_in_shard(&hunt), UINT64_MAX);
    for (hunt.shard_count = 7; hunt.shard < hunt.shard_count; hunt.shard++)
        runs += numbered_runs_in_shard(&hunt);
    CU_ASSERT_EQUAL(runs, UINT64_MAX);
}

SUITE(TEST(shards_make_each_run_once), TEST(a_generated_scenario_stays_in_one_shard),
      TEST(jobs_are_cut_only_between_blocks), TEST(a_hunt_without_a_limit_does_not_overflow))
