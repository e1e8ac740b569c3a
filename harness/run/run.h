/* One run of a scenario: a profiler under test, the simulator around it, and every check. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "run/request.h"
#include "run/result.h"

void run_scenario(const struct run_request *request, struct run_result *result);

#endif
