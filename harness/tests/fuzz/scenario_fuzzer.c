/* Any bytes are refused with a cause, or give a scenario on which the core passes every check. */
#include "adapters/adapters.h"
#include "fuzzer.h"
#include "run/run.h"

static void run_on_the_core(const struct sim_scenario *scenario)
{
    struct run_request request = {
        .scenario = scenario, .adapter = &core_adapter, .seed = scenario->seed};
    struct run_result result;

    run_scenario(&request, &result);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (result.violations[i].count)
            fprintf(stderr, "%s: %s\n", check_names[i],
                    sim_text_string(&result.violations[i].message));
    REQUIRE(result.finished && !run_failed(&result));
    run_result_free(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct sim_load_options small = {.max_steps = 10000, .max_ticks = 1000};
    struct sim_text errors = {0};
    struct sim_scenario *scenario =
        sim_scenario_parse("s", (const char *)data, size, &small, &errors);

    REQUIRE((scenario == NULL) == (errors.count > 0));
    if (scenario)
        run_on_the_core(scenario);
    sim_scenario_free(scenario);
    sim_text_free(&errors);
    return 0;
}
