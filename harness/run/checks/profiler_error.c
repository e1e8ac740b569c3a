/* The adapter's callbacks succeed, and it reports only what it has declared. */
#include "run/checks/checks.h"

void check_fire_unclaimed(const char *reported, const char *claim)
{
    check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(),
               "the adapter reported %s, but does not claim %s", reported, claim);
}

/* It needs no event: the parts that call the adapter and take its reports fire it. */
const struct check_spec profiler_error_check = {0};
