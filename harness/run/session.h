/* A run in progress, and what the files that make it up ask of each other. */
#ifndef HARNESS_SESSION_H
#define HARNESS_SESSION_H

#include "run/code_history.h"
#include "run/observer.h"

#include <pthread.h>

struct session_thread {
    struct profsim_thread shown; /* first, so that the two convert */
    struct sim_vm_thread *vm;
    struct session_isolate *isolate;
    bool attached; /* the adapter has accepted it */
    /* Ticks that wait for their report, from `oldest` on. */
    SIM_ARRAY(struct tick) ticks;
    size_t oldest;
    uint64_t profiled_since, profiled_ns; /* its time since that moment of its isolate's */
};

/* All that one isolate records under one title. */
struct title {
    const char *name;
    size_t profile;         /* its index in the result */
    struct sim_map true_ns; /* by stack and state */
    struct recording *running;
};

/* One profile, from its start until no tick of its time waits any more. */
struct recording {
    struct title *title;
    uint64_t start_called, start_returned, stop_called, stop_returned; /* moments */
    uint64_t every;       /* it takes one tick in this many */
    uint64_t listed_left; /* of its cap on listed samples */
    /* Samples taken wholly between its start and stop, and those that overlap either too. */
    uint64_t certain, possible;
    uint64_t hits; /* in the profile that the profiler handed over, if it does that */
    struct sim_place stop_place;
};

struct session_isolate {
    struct profsim_isolate shown; /* first, so that the two convert */
    struct sim_vm_isolate *vm;
    bool accepted; /* by the adapter */
    bool logging;
    struct sim_names title_names;
    SIM_ARRAY(struct title *) titles;
    SIM_ARRAY(struct recording *) recordings;
    size_t running_count;
    uint64_t profiled_since; /* the moment since which some profile has always run */
    uint64_t slowest_every;  /* among those */
    size_t ticks_waiting;
    struct recording *stopping;
    pthread_mutex_t control; /* a simulated one, which keeps starts and stops apart */
};

/* A handler that is running on some thread, of the VM or not. */
struct delivery {
    bool active, reported;
};

/* A stack that the profiler has counted, and a delivery that its totals have to account for. */
struct total {
    struct profsim_sample sample;
    uint64_t count;
};

struct untallied {
    struct session_thread *thread; /* NULL for one that runs no script */
    struct tick tick;
    bool optional; /* no profile was sure to be running */
    const struct total *total;
    enum verdict verdict;
};

struct session {
    const struct run_request *request;
    const struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    struct run_result *result;
    struct profsim_settings settings;
    int signal;
    int other_signal; /* the latest that was handled though it is not that one, or 0 */

    struct sim_vm *vm;
    struct sim_arena arena;
    SIM_ARRAY(struct session_isolate *) isolates;
    SIM_ARRAY(struct session_thread *) threads;
    SIM_ARRAY(struct delivery) deliveries; /* by thread id */
    struct sim_names routine_names;        /* filled when first needed */
    SIM_ARRAY(const struct sim_routine *) named_routines;
    SIM_ARRAY(uint64_t) losses; /* by counter: reports that gave it as their reason */

    struct code_history code_history; /* under PROFSIM_ADDRESSES */
    SIM_ARRAY(struct total) totals;   /* these two under PROFSIM_TOTALS */
    SIM_ARRAY(struct untallied) untallied;

    uint64_t moment, current_sweep_step, scripted_signals;
    unsigned beats;
    bool set_up, sampling_began, resource_refused;
};

/* The adapter's reports have no context to be handed, and a process has one run at a time. */
extern struct session *current_session;

void session_tell_progress(const struct session *session);

/* Marks a little work done. So few of these reach on_progress that it may read a clock. */
static inline void session_beat(struct session *session)
{
    if (++session->beats % 4096 == 0)
        session_tell_progress(session);
}

enum os_counter {
    OS_RAISED,
    OS_MERGED,
    OS_DISCARDED,
    OS_DELIVERED,
    OS_COUNTER_COUNT
};

/* ---- run.c ---- */

/* Returns an index into the result's counters, or SIM_NO_NAME. */
size_t session_counter(const struct session *session, const char *name);
/* Where a thread stands in the scenario; for one that runs no script, nowhere. */
struct sim_place session_place(struct sim_thread *thread);

/* ---- driver.c: passes what the VM does on to the adapter ---- */

struct sim_vm_hooks driver_hooks(const struct run_request *request);
void driver_main(void *data); /* the session */

/* ---- ticks.c ---- */

void ticks_on_os_event(struct session *session, const struct sim_os_event *event);
/* Returns the sample with its addresses named as of a moment. It holds until the next call. */
struct profsim_sample ticks_name(struct session *session, const struct profsim_sample *sample,
                                 uint64_t moment);
/* Counts a tick's verdict. It has a sample or a reason, and the other is NULL. */
void ticks_record(struct session *session, struct session_thread *thread, const struct tick *tick,
                  enum verdict verdict, const struct profsim_sample *sample, const char *reason);

/* ---- totals.c ---- */

/* Judges all that was reported as totals. Call it when the adapter has been torn down. */
void totals_judge(struct session *session);

/* ---- pairing.c ---- */

/* Gives as many deliveries as can be a total that is true of them, and takes each off its count. */
void pair_totals(struct session *session);

/* ---- judge.c ---- */

/* Returns the innermost part of a true stack that begins with a frame that the profiler claims. */
uint32_t judge_skip_unclaimed(const struct session *session, uint32_t stack);
enum verdict judge(const struct session *session, const struct sim_truth *truth,
                   const struct profsim_sample *sample);
/* Says whether the scenario itself keeps this tick from being exact. `reason` may be NULL. */
bool judge_is_limited(const struct session *session, const struct tick *tick, const char *reason);

/* ---- recordings.c ---- */

struct recording *recording_find(struct session_isolate *isolate, const char *title);
struct recording *recording_begin(struct session *session, struct session_isolate *isolate,
                                  const struct profsim_start *start);
/* Each is called when the adapter has returned. */
void recording_started(struct session *session, struct session_isolate *isolate,
                       struct recording *recording, bool succeeded);
void recording_stopped(struct session *session, struct session_isolate *isolate,
                       struct recording *recording);
void recordings_add_sample(struct session *session, struct session_isolate *isolate,
                           const struct tick *tick, const struct profsim_sample *sample);
/* Closes those that have stopped, if no tick waits or the run is over. */
void recordings_retire(struct session *session, struct session_isolate *isolate, bool run_over);
void recordings_free(struct session_isolate *isolate);

/* ---- profiles.c ---- */

void profiles_add_title(struct session *session, const struct session_isolate *isolate,
                        struct title *title);
void profiles_add_sample(struct session *session, struct recording *recording,
                         const struct tick *tick, const struct profsim_sample *sample);
void profiles_add_own(struct session *session, const struct recording *recording,
                      const struct prof_profile *own);
void profiles_stop(struct session *session, const struct recording *recording);

/* ---- true_time.c ---- */

void true_time_add(struct session_isolate *isolate, const struct sim_truth *truth, uint64_t ns);
void true_time_to_profile(const struct session *session, const struct title *title,
                          struct report_profile *profile);
struct prof_function report_function_of(const struct sim_routine *routine);
uint32_t report_synthetic_child(struct report_profile *profile, const char *name);

/* ---- events.c ---- */

void event_emit(const struct session *session, struct sim_thread *thread, const char *kind,
                const char *format, ...) SIM_PRINTF(4, 5);
void events_on_os_event(struct session *session, const struct sim_os_event *event);
void events_on_truth(struct sim_vm_thread *thread);
void events_on_code(const struct session *session, struct sim_vm_thread *thread,
                    const struct sim_code_event *event);

/* Building an event's text costs more than most events do. */
#define EVENT(session, ...) \
    ((session)->request->on_event ? event_emit(session, __VA_ARGS__) : (void)0)

/* Calls one of the observer's callbacks, if there is one and it has it. */
#define OBSERVE(session, callback, ...)                                                           \
    ((session)->request->observer && (session)->request->observer->callback                       \
         ? (session)->request->observer->callback((session)->request->observer_data, __VA_ARGS__) \
         : (void)0)

#endif
