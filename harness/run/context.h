/* What every part of a run may look at. Events hand it out as const, and each field that changes
 * has one writer, which its comment names. */
#ifndef HARNESS_CONTEXT_H
#define HARNESS_CONTEXT_H

#include "report/profile.h"
#include "run/counters.h"
#include "run/judge.h"
#include "sim/vm.h"

/* Moments order what happens within one instant of virtual time. */
#define NOT_YET UINT64_MAX

enum {
    EVIDENCE_WORDS = 12
};

/* One delivery of the signal to a thread of the VM, or one call of profsim_report_tick, and what
 * was true then. A deferred sample moves it to the time of the walk. */
struct tick {
    uint64_t number; /* from 1, over all threads; 0 for a stack that a thread took of itself */
    uint64_t time_ns, left_ns, sweep_step;
    uint64_t delay_ns;      /* by which it was moved */
    uint64_t entered, left; /* moments */
    struct sim_truth truth;
    enum sim_step_kind step;
    struct sim_place place;
    uint8_t state, tag;
    bool corrupted, reported;
    bool wanted;      /* a profile or the log ran */
    bool for_program; /* which raised it for its own use */

    /* What the profiler had to go on. */
    struct sim_registers registers;
    uintptr_t words[EVIDENCE_WORDS]; /* from sp upwards */
    uint32_t word_count;
};

/* The latest time that a profiler can have read in the handler. */
static inline uint64_t tick_latest_ns(const struct tick *tick)
{
    return tick->left == NOT_YET ? sim_now() : tick->left_ns;
}

/* One profile, from its start until no tick of its time waits any more. Written by recordings.c. */
struct recording {
    const char *title;
    size_t title_index; /* numbers the titles of all isolates, in order of first start */
    size_t slot;        /* small, and no other open recording has it: an index for private state */
    uint64_t start_called, start_returned, stop_called, stop_returned; /* moments */
    uint64_t interval_ns;      /* that was asked for, or 0 */
    uint64_t every;            /* it takes one tick in this many */
    uint64_t max_samples;      /* to list */
    uint64_t sample_count;     /* that were taken while it ran, or overlap its start or its stop */
    uint64_t enclosed_count;   /* of those, the ones that lie wholly within it */
    uint64_t declined_count;   /* of ticks, counted as the samples are */
    uint64_t least_lost;       /* of those, the ones that the profile must count */
    uint64_t most_lost;        /* those, and older ticks that were declined while it ran */
    uint64_t handlers_at_stop; /* that were running when the stop was called */
    struct sim_place stop_place;
    bool abandoned;                     /* its isolate was destroyed while it ran */
    struct sim_range start_ns, stop_ns; /* from each call to its return */

    /* Written by handover.c. A profile that is taken stays one recording, whose parts add up. */
    struct report_profile *profile; /* that the adapter has handed over */
    bool taken;
    uint64_t listable; /* the hits of each part, up to max_samples */
};

/* A sample that overlaps the start or the stop may be in the profile or not. One that is reported
 * from its handler is taken not to, and `handlers_at_stop` allows for those that turn out to. */
static inline bool recording_encloses(const struct recording *recording, const struct tick *tick)
{
    return tick->entered > recording->start_returned &&
           (tick->left < recording->stop_called || recording->stop_called == NOT_YET);
}

/* Written by driver.c. */
struct run_thread {
    struct profsim_thread shown; /* first, so that the two convert */
    size_t index;                /* among the threads of all isolates, in the scenario's order */
    const struct sim_thread_script *script;
    struct run_isolate *isolate;
    struct sim_vm_thread *vm; /* NULL until it begins */
    bool attached;            /* the adapter has accepted it */
    bool detaching;
    bool waiting;            /* it has announced a wait, */
    uint64_t wait_began_ns;  /* at this time */
    bool ended;              /* and has been told that it ends */
    uint64_t sweep_step;     /* that it stands at, or 0 */
    uint64_t last_safepoint; /* the moment at which the adapter was last told of one */
};

struct run_isolate {
    struct profsim_isolate shown; /* first, so that the two convert */
    size_t index;
    struct run_thread *threads;

    size_t ticks_waiting; /* for their verdict. Written by ledger.c. */

    /* Written by driver.c. */
    size_t occasions_waiting; /* for the adapter's callback to return */
    bool logging;
    uint64_t log_changed;      /* the moment; NOT_YET while it changes */
    uint64_t drain_resumed_ns; /* the end of the latest pause, or 0; NOT_YET during one */

    /* Written by recordings.c. */
    SIM_ARRAY(struct recording *) recordings; /* the open ones */
    size_t running_count;
    struct recording *stopping; /* or being taken, and then written by driver.c */
};

struct run {
    const struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    struct profsim_settings settings;
    int signal; /* the one that samples */
    struct judge_rules rules;
    const run_counter_list *counters;
    uint64_t tick_count; /* so far. Written by ledger.c. */
    /* Written by run.c, in the child of a fork. */
    bool in_child;
    uint64_t parent_ticks, parent_steps;
    bool drain_was_paused;    /* Written by driver.c. */
    unsigned signal_meddlers; /* displacements and execs under way. Written by sharing.c. */
    bool resource_refused;    /* so far, to the profiler. Written by run.c. */

    struct run_isolate *isolates;
    struct run_thread *threads;
    size_t thread_count;
};

static inline bool run_hides_natives(const struct sim_scenario *scenario, unsigned claims)
{
    return scenario->vm.unannounced_natives && claims & PROFSIM_FINDS_NATIVES;
}

/* How much of the stack a tick must copy to show so many frames, if it is to be copied at all. */
static inline uint32_t run_stack_bytes_for(const struct sim_scenario *scenario, uint32_t depth)
{
    enum {
        BYTES_PER_FRAME = 256 /* with any stubs, and a record of each coroutine */
    };
    bool asked = scenario->profiler.stack_bytes > 0 && scenario->profiler.stack_bytes != UINT64_MAX;

    return asked || scenario->vm.interpreter || scenario->vm.no_frame_pointer
               ? (depth + 2) * BYTES_PER_FRAME
               : 0;
}

/* Says whether the scenario itself keeps any profiler from an exact sample of this tick. */
static inline bool tick_is_limited(const struct run *run, const struct tick *tick)
{
    uint32_t depth = run->rules.stacks->items[tick->truth.stack].depth;

    return depth > run->settings.max_depth || tick->corrupted || tick->for_program ||
           run->settings.walker == PROFSIM_WALKER_PC_ONLY ||
           run->settings.stack_bytes < run_stack_bytes_for(run->scenario, depth);
}

/* How many of its ticks a profile that has stopped shows as lost. */
static inline uint64_t recording_lost(const struct run *run, const struct recording *recording)
{
    return recording->profile && run->adapter->claims & PROFSIM_DOES_NO_HARM
               ? recording->profile->lost
               : recording->declined_count / recording->every;
}

/* Returns NULL for a thread that runs no script, or has not begun to. */
static inline struct run_thread *run_thread_of(struct sim_thread *os)
{
    const struct sim_vm_thread *vm = sim_vm_thread_of(os);

    return vm ? vm->data : NULL;
}

/* Where a thread stands in the scenario; for one that runs no script, nowhere. Signal-safe. */
static inline struct sim_place run_place_of(struct sim_thread *os)
{
    const struct sim_vm_thread *vm = sim_vm_thread_of(os);

    return vm && vm->action ? vm->action->place : (struct sim_place){0};
}

#endif
