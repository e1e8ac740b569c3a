/* The one stream of a run's events, which the checks, the views and a hunt's story all read.
 *
 * A listener runs as the host, between two steps, and sim_now() gives the time. It changes nothing
 * but its own state. What an event points to holds only until the listener returns, but for the
 * run, its threads and isolates, and whatever is the scenario's. By EVENT_END no recording is open.
 */
#ifndef HARNESS_EVENT_H
#define HARNESS_EVENT_H

#include "run/context.h"

/* The kinds below these are those of the simulated OS, and have `os_event`. */
enum run_event_kind {
    EVENT_BEGIN = SIM_OS_EVENT_COUNT,
    EVENT_END, /* os_result. Time has stopped, and no thread runs. */

    /* The VM */
    EVENT_CODE,   /* code, before the profiler hears of it */
    EVENT_C_CODE, /* code: it is the VM's or the embedder's, and no profiler hears of it */
    EVENT_TRUTH,  /* the thread has another stack or state; a change of line alone is not told */
    EVENT_TIME_SPENT,      /* ns, with its present truth, of the time that the profiler measures */
    EVENT_START_ASKED,     /* title. The script asks, whether or not that will change anything. */
    EVENT_STOP_ASKED,      /* title */
    EVENT_SCRIPTED_SIGNAL, /* the script or a sweep is about to raise the profiler's signal */

    /* The adapter's callbacks */
    EVENT_ATTACHED,            /* it has accepted the thread */
    EVENT_DETACHING,           /* it is about to hear that the thread ends */
    EVENT_SAMPLING_MAY_CHANGE, /* it is about to be called to start, to stop or to switch the log */
    EVENT_SAMPLING_SETTLED,    /* that call has returned */
    EVENT_OCCASION,            /* occasion, which it has just been told of */

    /* A recording. Each has `recording` and `isolate`. */
    EVENT_STARTING, /* the adapter is about to be called */
    EVENT_STARTED,
    EVENT_START_FAILED,
    EVENT_PROFILE, /* the adapter has handed its profile over */
    EVENT_STOPPED,
    EVENT_RECORDED, /* judgement: of a sample that belongs to it, maybe long after its stop */
    EVENT_CLOSED,   /* no more will */

    /* A tick */
    EVENT_TICK,         /* tick. The machine is as the handler is about to find it. */
    EVENT_FLAGGED,      /* just before that, if no signal brings it */
    EVENT_WALKED,       /* tick, moved to the present by a deferred sample whose verdict follows */
    EVENT_WRONG_SAMPLE, /* judgement: also of a stack that a thread took of itself */
    EVENT_VERDICT,      /* judgement: of a tick, which the profiler may report long after it */
    EVENT_LOGGED,       /* logged */
    EVENT_OWN_STACK,    /* judgement: of a stack that a thread took of itself */

    EVENT_VIOLATION, /* violation; not told after the end */
    EVENT_KIND_COUNT
};

#define EVENT_BIT(kind) (UINT64_C(1) << (kind))
#define EVENTS_OF_OS (EVENT_BIT(SIM_OS_EVENT_COUNT) - 1)
#define EVENTS_OF_SIGNALS                                               \
    (EVENT_BIT(SIM_SIGNAL_RAISED) | EVENT_BIT(SIM_SIGNAL_MERGED) |      \
     EVENT_BIT(SIM_SIGNAL_DISCARDED) | EVENT_BIT(SIM_SIGNAL_ACCEPTED) | \
     EVENT_BIT(SIM_HANDLER_ENTERED) | EVENT_BIT(SIM_HANDLER_LEFT))

/* Of `sample` and `reason`, under which the tick was lost, one is NULL. */
struct judgement {
    const struct tick *tick;
    enum verdict verdict;
    const struct profsim_sample *sample;
    const char *reason;
    bool guessed;  /* the sample is a total that was left over, and may be of another tick */
    bool mistimed; /* the sample has a time that is not in the handler */
};

/* Something other than a tick that a profile may count: a deopt if it has a point, or else an
 * allocation if it has a name, or else a request for a sample. */
struct occasion {
    uint64_t began;   /* the moment before the adapter was told */
    const char *name; /* the reason, or the class */
    uint64_t bytes;
    const struct sim_code *code;
    const struct sim_deopt_point *point;
    bool accepted; /* the callback did not fail */
};

struct run_event {
    unsigned kind; /* an enum sim_os_event_kind or an enum run_event_kind */
    const struct run *run;
    struct sim_thread *os;           /* whom it befell; NULL for the process */
    const struct run_thread *thread; /* the same, or NULL if it runs no script */
    const struct run_isolate *isolate;
    const struct recording *recording;
    union {
        const struct sim_os_event *os_event;
        const struct sim_os_result *os_result;
        const struct sim_code_event *code;
        uint64_t ns;
        const char *title;
        const struct occasion *occasion;
        const struct logged {
            const struct profsim_raw_tick *raw;
            const struct tick *tick;
        } * logged;
        const struct tick *tick;
        const struct judgement *judgement;
        const struct violation_notice {
            const char *check, *message;
        } * violation;
    };
};

struct run_listener {
    uint64_t kinds; /* an EVENT_BIT for each that it wants */
    void (*on_event)(void *data, const struct run_event *event);
    void *data;
};

/* ---- For the parts of a run. A process has one run at a time, and so one stream. ---- */

/* Empties the list of listeners. */
void events_begin(const struct run *run);

/* Listeners hear an event in the order in which they were added. Returns its number, by which it
 * can give up a kind. */
size_t events_listen(struct run_listener listener);
void events_ignore(size_t listener, unsigned kind);

/* For each kind, a bit for each listener that wants it. */
extern uint32_t events_listeners[EVENT_KIND_COUNT] __attribute__((visibility("hidden")));

void events_deliver(struct run_event *event);

/* Fills in whichever of `os`, `thread` and `isolate` follow from the others. */
static inline void events_emit(struct run_event *event)
{
    if (event->thread)
        event->os = event->thread->vm->os;
    else
        event->thread = run_thread_of(event->os);
    if (event->thread)
        event->isolate = event->thread->isolate;
    events_deliver(event);
}

/* Takes a kind and then the fields. An event that nobody wants is not even built. */
#define EMIT(event_kind, ...)                                                  \
    (events_listeners[event_kind]                                              \
         ? events_emit(&(struct run_event){.kind = (event_kind), __VA_ARGS__}) \
         : (void)0)

uint64_t events_next_moment(void);

#endif
