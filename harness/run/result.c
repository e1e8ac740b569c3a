#include "run/result.h"

bool run_failed(const struct run_result *result)
{
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0)
            return true;
    return false;
}

void verdict_counts_add(struct verdict_counts *sum, const struct verdict_counts *more)
{
    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++) {
        for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
            sum->by_step[kind][verdict] += more->by_step[kind][verdict];
        sum->excused_by_step[kind] += more->excused_by_step[kind];
        sum->limited_by_step[kind] += more->limited_by_step[kind];
    }
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sum->all[verdict] += more->all[verdict];
    sum->excused += more->excused;
    sum->limited += more->limited;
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
