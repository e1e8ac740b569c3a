/* What comes of a run. */
#ifndef HARNESS_RESULT_H
#define HARNESS_RESULT_H

#include "report/profile.h"
#include "run/checks/checks.h"

/* All that one isolate recorded under one title. */
struct run_profile {
    struct report_profile *sampled;
    struct report_profile *truth; /* of the time for which those profiles ran */
};

typedef SIM_ARRAY(struct run_profile) run_profile_list;

struct verdict_counts {
    uint64_t all[VERDICT_COUNT];
    uint64_t by_step[SIM_STEP_KIND_COUNT][VERDICT_COUNT];
    uint64_t excused; /* wrong samples under scripted corruption, which fire no check */
    uint64_t limited; /* partial or declined because the scenario asks for a limit */
    uint64_t excused_by_step[SIM_STEP_KIND_COUNT], limited_by_step[SIM_STEP_KIND_COUNT];
};

void verdict_counts_add(struct verdict_counts *sum, const struct verdict_counts *more);

/* Of the samples that were walked later than their ticks. */
struct delays {
    uint64_t samples, total_ns, max_ns;
    uint64_t displaced; /* the thread had left the stack of the tick */
};

/* What a profiler that gives only totals has reported in one run. */
struct run_totals {
    struct sim_map by_stack; /* counts, by a hash of the frames */
    uint64_t losses;         /* that name no one delivery */
    uint64_t deliveries;     /* that these two had to account for */
};

struct run_result {
    bool finished;       /* if not, this process must not run that profiler again */
    bool cpu_time;       /* the profiler measured that, and not wall time */
    bool blind_to_races; /* as in struct sim_os_result */
    uint64_t end_ns, ticks, steps, sweep_steps, resources;

    run_profile_list profiles; /* in order of first start */
    struct verdict_counts verdicts;
    struct delays delays;
    run_counter_list counters;
    struct violation violations[CHECK_COUNT];
    struct run_totals totals;
};

void run_result_free(struct run_result *result);

/* Says whether any check fired. */
bool run_failed(const struct run_result *result);

#endif
