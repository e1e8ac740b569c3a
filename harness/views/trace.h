/* A run as trace-event JSON: the true calls, the ticks and the code events of each thread. */
#ifndef HARNESS_TRACE_H
#define HARNESS_TRACE_H

#include "run/observer.h"
#include "views/trace_json.h"

/* The slices that are open on a track. */
struct trace_thread {
    struct trace_track track;
    SIM_ARRAY(struct trace_call {
        uint32_t stack;
        const char *name;
    })
    calls;             /* outermost first */
    const char *state; /* inside the innermost call, or NULL */
};

struct trace {
    struct trace_events events;
    const char *title;
    const struct sim_stacks *stacks;
    SIM_ARRAY(struct trace_thread) threads;
    struct sim_map by_script; /* their indices */
    struct sim_map recording; /* the isolates on which a profile with that title runs */
    struct sim_map waiting_times, waiting_threads; /* of ticks with no verdict yet, by number */
};

/* Its data is the trace. */
extern const struct run_observer trace_observer;

/* With a `title`, only the ticks that fall while such a profile runs are shown. */
void trace_begin(struct trace *trace, FILE *out, const struct sim_scenario *scenario,
                 const char *title);
/* Completes the file, even if the run was cut short. */
void trace_end(struct trace *trace, uint64_t end_ns);
void trace_free(struct trace *trace);

#endif
