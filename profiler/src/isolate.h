/* An isolate: one code space, its threads and its clients.
 *
 * Locks are taken in the order `control`, `lock`, then those of the thread table and the handler's
 * installation. The handler takes none. */
#ifndef PROF_ISOLATE_H
#define PROF_ISOLATE_H

#include "code_queue.h"
#include "profile.h"
#include "resolver.h"
#include "sampler.h"

struct prof_isolate {
    struct prof_options options; /* with the defaults filled in; never changed */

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
    uint64_t replayed_ticks, replayed_ns; /* how far an offline isolate has come */
};

/* Takes both locks, and lets both go. */
void prof_isolate_take_control(struct prof_isolate *isolate);
void prof_isolate_yield_control(struct prof_isolate *isolate);

static inline void prof_isolate_announce(const struct prof_isolate *isolate,
                                         const struct prof_sample *sample)
{
    if (isolate->options.on_sample)
        isolate->options.on_sample(isolate->options.data, sample);
}

#endif
