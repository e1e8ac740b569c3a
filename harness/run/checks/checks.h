/* The checks that every run gets. Each listens to the run's events, and never changes what happens.
 * A new one is a row here, and a file that defines its struct check_spec. */
#ifndef HARNESS_CHECKS_H
#define HARNESS_CHECKS_H

#include "run/event.h"

/* In the order in which they are shown. A mistake in the adapter explains any of the others. */
#define RUN_CHECKS(X)                                                           \
    X(CHECK_PROFILER_ERROR, "profiler-error", profiler_error_check)             \
    X(CHECK_HEAP_OVERRUN, "heap-overrun", heap_overrun_check)                   \
    X(CHECK_DATA_RACE, "data-race", data_race_check)                            \
    X(CHECK_WRONG_SAMPLE, "wrong-sample", wrong_sample_check)                   \
    X(CHECK_LOST_TICK, "lost-tick", lost_tick_check)                            \
    X(CHECK_IGNORED_SIGNAL, "ignored-signal", ignored_signal_check)             \
    X(CHECK_PROFILE_TOTAL, "profile-total", profile_total_check)                \
    X(CHECK_WRONG_PROFILE, "wrong-profile", wrong_profile_check)                \
    X(CHECK_WRONG_LIST, "wrong-list", wrong_list_check)                         \
    X(CHECK_WRONG_LOG, "wrong-log", wrong_log_check)                            \
    X(CHECK_TICK_RATE, "tick-rate", tick_rate_check)                            \
    X(CHECK_NEVER_SAMPLED, "never-sampled", never_sampled_check)                \
    X(CHECK_HANDLER_LOCK, "handler-lock", handler_lock_check)                   \
    X(CHECK_HANDLER_ALLOCATION, "handler-allocation", handler_allocation_check) \
    X(CHECK_HANDLER_UNSAFE, "handler-unsafe", handler_unsafe_check)             \
    X(CHECK_HANDLER_ERRNO, "handler-errno", handler_errno_check)                \
    X(CHECK_HANDLER_ACTION, "handler-action", handler_action_check)             \
    X(CHECK_THREAD_MASK, "thread-mask", thread_mask_check)                      \
    X(CHECK_UNKNOWN_TIMER, "unknown-timer", unknown_timer_check)                \
    X(CHECK_DEADLOCK, "deadlock", deadlock_check)                               \
    X(CHECK_SPIN, "spin", spin_check)                                           \
    X(CHECK_LIVELOCK, "livelock", livelock_check)                               \
    X(CHECK_DEFAULT_ACTION, "default-action", default_action_check)             \
    X(CHECK_DEAD_THREAD, "dead-thread", dead_thread_check)                      \
    X(CHECK_HANDLER_LEFT, "handler-left", handler_left_check)                   \
    X(CHECK_THREAD_LEFT, "thread-left", thread_left_check)                      \
    X(CHECK_TIMER_LEFT, "timer-left", timer_left_check)                         \
    X(CHECK_MEMORY_LEFT, "memory-left", memory_left_check)                      \
    X(CHECK_MISUSE, "misuse", misuse_check)                                     \
    X(CHECK_UNMODELLED, "unmodelled", unmodelled_check)

enum check {
    RUN_CHECKS(SIM_ENUMERATOR) CHECK_COUNT
};

extern const char *const check_names[CHECK_COUNT];

/* The first time that a check fired. */
struct violation {
    uint64_t count; /* of times; 0 if it never did */
    uint64_t time_ns;
    struct sim_place place;  /* line 0 if no action was running */
    uint64_t sweep_step;     /* or 0 */
    uint64_t tick;           /* the delivery that it is about, or 0 */
    struct sim_text message; /* one printable line */
    struct sim_text detail;  /* whole printable lines, or none */

    /* Calls in the profiler. To name one takes a process, so that waits until it is shown. */
    struct violation_site {
        const char *label;          /* a literal, which holds across a fork as the address does */
        const void *return_address; /* or NULL */
    } sites[2];
};

void violation_free(struct violation *violation);

/* Adds the count of `more`. If `sum` had none, it takes the rest over too, and this returns true.
 */
bool violation_merge(struct violation *sum, struct violation *more);

/* Makes each check that applies listen to the run that is about to begin. */
void checks_listen(const struct run *run, struct violation violations[CHECK_COUNT]);

/* ---- For a check ---- */

struct checker {
    enum check check;
    void *state; /* its own, and zeros at first */
    struct violation *violation;
};

struct check_spec {
    uint64_t kinds; /* an EVENT_BIT for each that it wants */
    void (*on_event)(const struct checker *checker, const struct run_event *event);
    size_t state_size;
    unsigned claims; /* it applies only to a profiler that makes all of these */
};

#define CHECK_DECLARATION(constant, name, spec) extern const struct check_spec spec;
RUN_CHECKS(CHECK_DECLARATION)

/* For the parts that take the adapter's reports. They refuse one that breaks a rule of profsim.h,
 * so it never becomes an event, and they fire the check themselves. */
const struct checker *checker_of(enum check check);
void check_fire_unclaimed(const char *reported, const char *claim);

/* Spares a check, for the rest of the run, a kind of event that can no longer matter to it. */
void check_ignore(const struct checker *checker, unsigned kind);

/* Counts a violation, now and where `os` stands; `os` may be NULL. Returns its record if it is the
 * check's first, for the caller to add to, and otherwise NULL. */
struct violation *check_fire(const struct checker *checker, struct sim_thread *os,
                             const char *format, ...) SIM_PRINTF(3, 4);

/* The same, where the profile was stopped. The message goes on from "the profile 'TITLE' ". */
void check_fire_on_profile(const struct checker *checker, const struct recording *recording,
                           const char *format, ...) SIM_PRINTF(3, 4);

/* Adds " in the state 'NAME'" or " under the tag 'NAME'" to a message. */
void check_describe_label(struct sim_text *out, const struct run *run, bool is_state,
                          uint8_t label);

/* Moves a violation, which may be NULL, to the time and place of the tick that it is about. */
void violation_set_tick(struct violation *violation, const struct tick *tick);

#endif
