#include "explore/hunt/hunt.h"
#include "suite.h"

#include <stdio.h>

enum {
    SCENARIOS = 3000
};

static void note_verbs(const struct sim_scenario *scenario, bool *used)
{
    for (size_t i = 0; i < scenario->routine_count; i++)
        for (size_t j = 0; j < scenario->routines[i]->action_count; j++)
            used[scenario->routines[i]->actions[j].verb] = true;
}

static void all_load_and_together_use_every_verb(void)
{
    const unsigned claims[] = {0, PROFSIM_UNWIND_TABLES, PROFSIM_INTERPRETERS | PROFSIM_COROUTINES};
    bool used[SIM_END + 1] = {0};

    for (uint64_t number = 0; number < SCENARIOS; number++) {
        struct sim_text text = {0}, errors = {0};

        generate_scenario(&text, number % 7, number, claims[number % 3]);

        struct sim_scenario *scenario =
            sim_scenario_parse("generated", text.items, text.count, NULL, &errors);
        fputs(sim_text_string(&errors), stderr);
        CU_ASSERT_PTR_NOT_NULL(scenario);
        if (scenario)
            note_verbs(scenario, used);
        sim_scenario_free(scenario);
        sim_text_free(&text);
        sim_text_free(&errors);
    }
    for (size_t verb = 0; verb <= SIM_END; verb++)
        CU_ASSERT(used[verb]);
}

static bool is_same_as_first(uint64_t seed, uint64_t number)
{
    struct sim_text first = {0}, other = {0};

    generate_scenario(&first, 1, 0, 0);
    generate_scenario(&other, seed, number, 0);

    bool same = strcmp(first.items, other.items) == 0;
    sim_text_free(&first);
    sim_text_free(&other);
    return same;
}

static void a_scenario_follows_from_its_seed_and_number(void)
{
    CU_ASSERT(is_same_as_first(1, 0));
    CU_ASSERT(!is_same_as_first(2, 0));
    CU_ASSERT(!is_same_as_first(1, 1));
}

static unsigned count_with(const char *key, unsigned claims)
{
    unsigned count = 0;

    for (uint64_t number = 0; number < 100; number++) {
        SIM_AUTO struct sim_text text = {0};

        generate_scenario(&text, 1, number, claims);
        count += strstr(text.items, key) != NULL;
    }
    return count;
}

static void an_unwinder_gets_missing_tables_in_place_of_damaged_stacks(void)
{
    CU_ASSERT(count_with("unwind_table:", 0) == 0 && count_with("corrupt:", 0) > 0);
    CU_ASSERT(count_with("unwind_table:", PROFSIM_UNWIND_TABLES) > 0);
    CU_ASSERT(count_with("frames: sp", PROFSIM_UNWIND_TABLES) > 0);
    CU_ASSERT_EQUAL(count_with("corrupt:", PROFSIM_UNWIND_TABLES), 0);
}

static void other_shapes_of_vm_go_only_to_adapters_that_claim_them(void)
{
    static const char *const keys[][3] = {{"interpreter:", "frames: sp", "frame_rules:"},
                                          {"resume:", "finalizer:", "resume: task"}};

    for (size_t i = 0; i < 3; i++) {
        CU_ASSERT(count_with(keys[0][i], PROFSIM_INTERPRETERS) > 0);
        CU_ASSERT(count_with(keys[1][i], PROFSIM_COROUTINES) > 0);
        CU_ASSERT_EQUAL(count_with(keys[0][i], PROFSIM_COROUTINES), 0);
        CU_ASSERT_EQUAL(count_with(keys[1][i], PROFSIM_INTERPRETERS), 0);
    }
}

SUITE(TEST(other_shapes_of_vm_go_only_to_adapters_that_claim_them),
      TEST(an_unwinder_gets_missing_tables_in_place_of_damaged_stacks),
      TEST(all_load_and_together_use_every_verb), TEST(a_scenario_follows_from_its_seed_and_number))
