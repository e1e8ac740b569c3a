/* A sample against the truth. Nothing here has state. */
#ifndef HARNESS_JUDGE_H
#define HARNESS_JUDGE_H

#include "profsim.h"
#include "sim/os.h"
#include "sim/truth.h"

#define RUN_VERDICTS(X)             \
    X(VERDICT_EXACT, "exact")       \
    X(VERDICT_PARTIAL, "partial")   \
    X(VERDICT_DECLINED, "declined") \
    X(VERDICT_WRONG, "wrong")

enum verdict {
    RUN_VERDICTS(SIM_ENUMERATOR) VERDICT_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];

struct judge_rules {
    const struct sim_stacks *stacks;
    unsigned claims;
    enum profsim_walker walker;
    bool caller_lines; /* are asked for */
};

enum verdict judge(const struct judge_rules *rules, const struct sim_truth *truth,
                   const struct profsim_sample *sample);

/* Returns the innermost part of a true stack that begins with a frame that the profiler claims. */
uint32_t judge_skip_unclaimed(const struct judge_rules *rules, uint32_t stack);

#endif
