#include "adapters/adapters.h"
#include "explore/hunt/hunt.h"
#include "suite.h"

#include <stdio.h>

enum {
    SCENARIOS = 3000
};

static const struct profsim_adapter plain = {0},
                                    shaped = {.claims = PROFSIM_DOES_NO_HARM, .shapes = ~0u},
                                    unwinder = {.claims = PROFSIM_UNWIND_TABLES};

static void note_verbs(const struct sim_scenario *scenario, bool *used)
{
    for (size_t i = 0; i < scenario->routine_count; i++)
        for (size_t j = 0; j < scenario->routines[i]->action_count; j++)
            used[scenario->routines[i]->actions[j].verb] = true;
}

static void all_load_and_together_use_every_verb(void)
{
    const struct profsim_adapter *adapters[] = {&plain, &unwinder, &shaped};
    bool used[SIM_END + 1] = {0};

    for (uint64_t number = 0; number < SCENARIOS; number++) {
        struct sim_text text = {0}, errors = {0};

        generate_scenario(&text, number % 7, number, adapters[number % 3]);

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

    generate_scenario(&first, 1, 0, &plain);
    generate_scenario(&other, seed, number, &plain);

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

static unsigned count_with(const char *key, const struct profsim_adapter *adapter)
{
    unsigned count = 0;

    for (uint64_t number = 0; number < 100; number++) {
        SIM_AUTO struct sim_text text = {0};

        generate_scenario(&text, 1, number, adapter);
        count += strstr(text.items, key) != NULL;
    }
    return count;
}

static void an_unwinder_gets_missing_tables_in_place_of_damaged_stacks(void)
{
    CU_ASSERT(count_with("unwind_table:", &plain) == 0 && count_with("corrupt:", &plain) > 0);
    CU_ASSERT(count_with("unwind_table:", &unwinder) > 0);
    CU_ASSERT_EQUAL(count_with("corrupt:", &unwinder), 0);
}

static void other_shapes_of_vm_go_only_to_adapters_that_claim_them(void)
{
    static const struct {
        const char *key;
        unsigned shape;
    } rows[] = {{"machine-stack", PROFSIM_MACHINE_STACK},
                {"own-stack", PROFSIM_OWN_STACK},
                {"frames: sp", PROFSIM_NO_FRAME_POINTER},
                {"frame_rules:", PROFSIM_BAD_FRAME_RULES},
                {"resume:", PROFSIM_COROUTINES},
                {"finalizer:", PROFSIM_FINALIZERS},
                {"state:", PROFSIM_WRONG_STATES},
                {"fork:", PROFSIM_PROCESS},
                {"holds:", PROFSIM_PROCESS},
                {"by:", PROFSIM_PROCESS}};

    for (size_t i = 0; i < SIM_COUNT(rows); i++) {
        CU_ASSERT(count_with(rows[i].key, &(struct profsim_adapter){.shapes = rows[i].shape}) > 0);
        CU_ASSERT(count_with(rows[i].key, &(struct profsim_adapter){.shapes = ~rows[i].shape}) ==
                  0);
    }
}

/* The limit is so low that many pass it. */
static void one_that_is_past_the_limit_on_steps_is_drawn_again(void)
{
    const struct hunt_target target = {
        .seed = 3, .adapter = &core_adapter, .overrides.max_steps = 5000};
    unsigned replaced = 0;

    for (uint64_t number = 0; number < 50; number++) {
        SIM_AUTO struct sim_text text = {0}, errors = {0};

        generate_scenario(&text, target.seed, number, target.adapter);

        struct sim_scenario *first =
            sim_scenario_parse("generated", text.items, text.count, &target.overrides, &errors);
        struct sim_scenario *given = numbered_scenario(&target, number, NULL, NULL);

        replaced += !first && given;
        sim_scenario_free(first);
        sim_scenario_free(given);
    }
    CU_ASSERT(replaced > 0);
}

static void one_that_is_refused_for_another_reason_is_kept(void)
{
    const struct hunt_target target = {
        .seed = 1,
        .adapter = &plain,
        .overrides = {(const char *[]){"vm.frame=sp"}, .setting_count = 1}};
    SIM_AUTO struct sim_text first = {0}, given = {0}, errors = {0};

    generate_scenario(&first, target.seed, 0, target.adapter);
    CU_ASSERT_PTR_NULL(numbered_scenario(&target, 0, &given, &errors));
    CU_ASSERT_STRING_EQUAL(sim_text_string(&given), first.items);
    CU_ASSERT_PTR_NOT_NULL(strstr(sim_text_string(&errors), "did you mean 'frames'"));
}

SUITE(TEST(one_that_is_refused_for_another_reason_is_kept),
      TEST(one_that_is_past_the_limit_on_steps_is_drawn_again),
      TEST(other_shapes_of_vm_go_only_to_adapters_that_claim_them),
      TEST(an_unwinder_gets_missing_tables_in_place_of_damaged_stacks),
      TEST(all_load_and_together_use_every_verb), TEST(a_scenario_follows_from_its_seed_and_number))
