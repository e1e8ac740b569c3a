/* One run of a scenario: a profiler under test, the simulator around it, and every check. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "profsim.h"
#include "report/profile.h"
#include "run/checks/silence.h"
#include "sim/map.h"
#include "sim/memory.h"
#include "sim/vm.h"

#define RUN_VERDICTS(X)             \
    X(VERDICT_EXACT, "exact")       \
    X(VERDICT_PARTIAL, "partial")   \
    X(VERDICT_DECLINED, "declined") \
    X(VERDICT_WRONG, "wrong")

/* In the order in which they are shown. A mistake in the adapter explains any of the others. */
#define RUN_CHECKS(X)                                 \
    X(CHECK_PROFILER_ERROR, "profiler-error")         \
    X(CHECK_WRONG_SAMPLE, "wrong-sample")             \
    X(CHECK_LOST_TICK, "lost-tick")                   \
    X(CHECK_IGNORED_SIGNAL, "ignored-signal")         \
    X(CHECK_PROFILE_TOTAL, "profile-total")           \
    X(CHECK_HANDLER_LOCK, "handler-lock")             \
    X(CHECK_HANDLER_ALLOCATION, "handler-allocation") \
    X(CHECK_HANDLER_ERRNO, "handler-errno")           \
    X(CHECK_DEADLOCK, "deadlock")                     \
    X(CHECK_SPIN, "spin")                             \
    X(CHECK_DEFAULT_ACTION, "default-action")         \
    X(CHECK_DEAD_THREAD, "dead-thread")               \
    X(CHECK_HANDLER_LEFT, "handler-left")             \
    X(CHECK_THREAD_LEFT, "thread-left")               \
    X(CHECK_TIMER_LEFT, "timer-left")                 \
    X(CHECK_MEMORY_LEFT, "memory-left")               \
    X(CHECK_MISUSE, "misuse")                         \
    X(CHECK_UNMODELLED, "unmodelled")

enum verdict {
    RUN_VERDICTS(SIM_ENUMERATOR) VERDICT_COUNT
};
enum check {
    RUN_CHECKS(SIM_ENUMERATOR) CHECK_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const check_names[CHECK_COUNT];

/* One thing that happened. The strings hold only during the callback, and have no address in them.
 */
struct run_event {
    uint64_t time_ns;
    const char *thread;     /* "" for the process */
    const char *kind;       /* such as "signal-raised", "call" or "verdict" */
    const char *detail;     /* may be "" */
    struct sim_place place; /* of the thread's action; line 0 if it has none */
};

/* What a profiler that gives only totals has reported in one run. */
struct run_totals {
    struct sim_map by_stack; /* counts, by a hash of the frames */
    uint64_t losses;         /* that name no one delivery */
    uint64_t deliveries;     /* that these two had to account for */
};

struct run_request {
    const struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    uint64_t seed;
    struct sim_compiler *compiler; /* optional: one for this scenario, shared between runs */
    bool checks_only;              /* the result is to have no profiles */
    bool list_samples;             /* the output needs each sample with its time */

    bool sweep;          /* send the signal at every step while a profile runs */
    uint64_t sweep_step; /* or only at this one of those steps, counting from 1 */
    /* Optional: the totals of this run without that step's signal. They are taken off, so that the
     * one sample alone is judged. */
    const struct run_totals *baseline;

    void (*on_event)(void *data, const struct run_event *event); /* optional */
    void *data;

    /* Optional. Called now and then in a long run, with the signals delivered so far. */
    void (*on_progress)(void *data, uint64_t time_ns, uint64_t ticks);
    void *progress_data;

    const struct run_observer *observer; /* optional; see observer.h */
    void *observer_data;

    size_t (*choose)(void *chooser, const struct sim_choice *choice); /* optional */
    void *chooser;
    struct sim_tally *tally;
    bool block_points;
    uint64_t refuse_resource;
};

/* The first time that a check fired. */
struct violation {
    uint64_t count; /* of times; 0 if it never did */
    uint64_t time_ns;
    struct sim_place place;  /* line 0 if no action was running */
    uint64_t sweep_step;     /* or 0 */
    uint64_t tick;           /* the delivery that it is about, or 0 */
    struct sim_text message; /* one printable line */
    struct sim_text detail;  /* whole printable lines, or none */
};

/* All that one isolate recorded under one title. */
struct run_profile {
    struct report_profile *sampled;
    struct report_profile *truth; /* of the time for which those profiles ran */
};

struct run_counter {
    const char *name;
    uint64_t count;
};

typedef SIM_ARRAY(struct run_profile) run_profile_list;
typedef SIM_ARRAY(struct run_counter) run_counter_list;

struct run_result {
    bool finished; /* if not, this process must not run that profiler again */
    uint64_t end_ns, steps, sweep_steps, resources;

    run_profile_list profiles; /* in order of first start */
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t verdicts_by_step[SIM_STEP_KIND_COUNT][VERDICT_COUNT];
    uint64_t excused; /* wrong samples under scripted corruption, which fire no check */
    uint64_t limited; /* partial or declined because the scenario asks for a limit */

    /* The simulator's (os_raised and so on), then the adapter's; zeros too. */
    run_counter_list counters;
    struct violation violations[CHECK_COUNT];
    struct silence silence;
    struct run_totals totals;
};

void run_scenario(const struct run_request *request, struct run_result *result);
void run_result_free(struct run_result *result);

/* Says whether any check fired. */
bool run_failed(const struct run_result *result);
/* Returns the names that a result's counters will have, as an array to free. */
const char **run_counter_names(const struct profsim_adapter *adapter, size_t *count);

/* Where the current run stands, for the report of a crash or a hang. Signal-safe. */
struct sim_place run_current_place(void);

#endif
