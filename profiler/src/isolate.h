/* An isolate: one code space, its threads and its clients. The modules that act on a whole isolate
 * include this one, and it includes and calls none of them.
 *
 * Locks are taken in the order `control`, `lock`, then those of the thread table and the handler's
 * installation. The handler takes none. */
#ifndef PROF_ISOLATE_H
#define PROF_ISOLATE_H

#include "callbacks.h"
#include "capture.h"
#include "code_queue.h"
#include "profile.h"
#include "resolver.h"

#include <pthread.h>

/* Bit N is set if a fault raises signal N. */
#define PROF_FAULT_SIGNALS                                                                 \
    (UINT64_C(1) << SIGSEGV | 1u << SIGBUS | 1u << SIGILL | 1u << SIGFPE | 1u << SIGTRAP | \
     1u << SIGSYS)

/* One of the profiler's own threads. */
struct prof_sender {
    struct prof_isolate *isolate;
    pthread_t id;
    bool wanted; /* once this is off, it sends nothing more */
};

struct prof_sampler {
    bool active; /* every thread has a ring, and the handler is installed */
    uint64_t deadline_ns;
    pthread_cond_t changed;       /* a sender has been dismissed */
    struct prof_sender processor; /* runs while any profile does */
    struct prof_sender log_sender;
};

struct prof_isolate {
    struct prof_options options; /* with the defaults filled in; never changed */
    struct prof_isolate *next;   /* in the list of fork.c, and under its lock */

    /* Read by handlers. */
    atomic_bool is_profiling, is_logging;
    struct prof_counters counters;

    /* Held throughout each start, stop, attach and detach. */
    pthread_mutex_t control;
    /* Guards all that follows, and the consumer's side of the rings. */
    pthread_mutex_t lock;

    /* Changed under both locks, so either will do for reading. */
    struct prof_thread *threads;
    struct prof_profile *profiles;
    prof_log_fn *log;
    void *log_data;

    struct prof_sampler sampler;
    bool deferred;
    struct prof_functions functions;
    struct prof_code_map code_map;
    struct prof_code_queue code_queue;
    struct prof_resolver resolver;
    struct prof_tick *own_tick;           /* for samples that the VM takes itself */
    struct prof_tick *walked_tick;        /* for a walk of copied stacks; only with stack_bytes */
    uint64_t replayed_ticks, replayed_ns; /* how far an offline isolate has come */
    struct prof_cache_set cache[];        /* the resolver's */
};

enum prof_error prof_isolate_new(const struct prof_options *options, struct prof_isolate **isolate);
void prof_isolate_init_condition(struct prof_isolate *isolate);
/* It must have no client and no code left. */
void prof_isolate_free(struct prof_isolate *isolate);

/* A signal on a thread that belongs to no isolate. Signal-safe. */
void prof_count_stray(void);

/* Takes both locks, and lets both go. */
void prof_isolate_take_control(struct prof_isolate *isolate);
void prof_isolate_yield_control(struct prof_isolate *isolate);

/* Otherwise a sender makes the ticks. */
static inline bool prof_isolate_has_timers(const struct prof_isolate *isolate)
{
    return isolate->options.cpu_time || isolate->options.by_timer;
}

static inline const struct prof_tick *prof_isolate_walk(struct prof_isolate *isolate,
                                                        const struct prof_tick *tick,
                                                        enum prof_walker walker)
{
    return tick->copies ? prof_walk_copies(tick, isolate->walked_tick, &isolate->options, walker,
                                           &isolate->resolver)
                        : tick;
}

static inline unsigned prof_isolate_clients(struct prof_isolate *isolate)
{
    /* Seq_cst, both: ordered after in_handler is set. A flag that is on also publishes the ring. */
    bool profiling = atomic_load_explicit(&isolate->is_profiling, memory_order_seq_cst);
    bool logging = atomic_load_explicit(&isolate->is_logging, memory_order_seq_cst);

    return (profiling ? PROF_FOR_PROFILES : 0u) | (logging ? PROF_FOR_LOG : 0u);
}

static inline void prof_isolate_announce(const struct prof_isolate *isolate,
                                         const struct prof_sample *sample)
{
    if (isolate->options.on_sample)
        PROF_CALL_BACK(isolate->options.on_sample(isolate->options.data, sample));
}

#endif
