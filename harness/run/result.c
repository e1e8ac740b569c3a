#include "run/result.h"

bool run_failed(const struct run_result *result)
{
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0)
            return true;
    return false;
}

void run_result_free(struct run_result *result)
{
    SIM_EACH (profile, result->profiles) {
        report_profile_free(profile->sampled);
        report_profile_free(profile->truth);
    }
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0)
            violation_free(&result->violations[check]);
    free(result->profiles.items);
    free(result->counters.items);
    sim_map_free(&result->totals.by_stack);
}
