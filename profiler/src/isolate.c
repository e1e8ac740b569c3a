#include "isolate.h"

#include "clock.h"
#include "cpu.h"
#include "valid.h"

#include <signal.h>
#include <stdlib.h>

#define DEFAULT_INTERVAL_NS 1000000
#define DEFAULT_MAX_DEPTH 1024
#define DEFAULT_RING_TICKS 64
#define CACHE_SETS 64
/* A recording brings its ticks as fast as they can be resolved, so more memory pays. */
#define OFFLINE_CACHE_SETS 2048
/* Of max_depth and ring_ticks, so that no size overflows. */
#define COUNT_MAX (1u << 24)

static _Atomic uint64_t strays;
_Thread_local unsigned prof_callbacks_running;

#define ALIGNED(offset) \
    REQUIRE((offset) % (int32_t)sizeof(uintptr_t) == 0, #offset " is not a multiple of 8")

static bool options_are_valid(const struct prof_options *options)
{
    return ALIGNED(options->layout.caller_fp) && ALIGNED(options->layout.return_address) &&
           ALIGNED(options->layout.exit_callee) && ALIGNED(options->layout.saved_exit_fp) &&
           ALIGNED(options->layout.saved_entry_fp) && ALIGNED(options->layout.bytecode) &&
           ALIGNED(options->layout.bytecode_offset) &&
           AT_MOST(options->interval_ns, PROF_INTERVAL_MAX_NS) &&
           AT_MOST(options->walker, PROF_WALKER_PC_ONLY) &&
           AT_MOST(options->max_depth, COUNT_MAX) && AT_MOST(options->ring_ticks, COUNT_MAX) &&
           AT_MOST(options->signal, NSIG - 1) &&
           REQUIRE(!(PROF_FAULT_SIGNALS >> options->signal % 64 & 1),
                   "options->signal is that of a fault") &&
           REQUIRE(options->signal != SIGKILL && options->signal != SIGSTOP,
                   "options->signal cannot be caught") &&
           AT_MOST(options->stack_bytes, INT32_MAX);
}

static struct prof_options with_defaults(struct prof_options options)
{
    if (options.layout.return_address == 0 && options.layout.caller_fp == 0)
        options.layout.return_address = PROF_CPU_RETURN_ADDRESS;
    if (options.interval_ns == 0)
        options.interval_ns = DEFAULT_INTERVAL_NS;
    if (options.signal == 0)
        options.signal = SIGPROF;
    if (options.max_depth == 0)
        options.max_depth = DEFAULT_MAX_DEPTH;
    if (options.ring_ticks == 0)
        options.ring_ticks = DEFAULT_RING_TICKS;
    options.stack_bytes += -options.stack_bytes % (uint32_t)sizeof(uintptr_t);
    return options;
}

/* Taken now, so that resolving never needs memory. A dump may ask for any walker. */
static bool allocate_buffers(struct prof_isolate *isolate)
{
    uint32_t max_depth = isolate->options.max_depth;

    isolate->resolver.map = &isolate->code_map;
    isolate->resolver.functions = &isolate->functions;
    isolate->resolver.max_depth = max_depth;
    isolate->resolver.frames = malloc(2 * sizeof(struct prof_frame) * max_depth);
    if (isolate->resolver.frames)
        isolate->resolver.named = isolate->resolver.frames + max_depth;
    isolate->own_tick = malloc(prof_capture_bytes(&isolate->options, PROF_WALKER_NATIVE));
    if (isolate->options.stack_bytes)
        isolate->walked_tick =
            malloc(prof_tick_bytes(prof_walk_capacity(&isolate->options, PROF_WALKER_NATIVE)));
    return isolate->resolver.frames && isolate->own_tick &&
           (isolate->walked_tick || !isolate->options.stack_bytes);
}

static void free_memory(struct prof_isolate *isolate)
{
    free(isolate->resolver.frames);
    free(isolate->own_tick);
    free(isolate->walked_tick);
    free(isolate);
}

/* On Linux none of these calls can fail. */
void prof_isolate_init_condition(struct prof_isolate *isolate)
{
    pthread_condattr_t attributes;

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&isolate->sampler.changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

enum prof_error prof_isolate_new(const struct prof_options *options, struct prof_isolate **isolate)
{
    if (!GIVEN(options) || !options_are_valid(options))
        return PROF_INVALID;

    size_t cache_sets = options->offline ? OFFLINE_CACHE_SETS : CACHE_SETS;
    struct prof_isolate *made = calloc(1, sizeof *made + cache_sets * sizeof *made->cache);
    if (!made)
        return PROF_NO_MEMORY;
    made->resolver.cache = made->cache;
    made->resolver.cache_sets = cache_sets;
    made->options = with_defaults(*options);
    if (!allocate_buffers(made)) {
        free_memory(made);
        return PROF_NO_MEMORY;
    }
    prof_functions_init(&made->functions);
    prof_natives_init(&made->resolver.natives, &made->options, &made->functions);
    pthread_mutex_init(&made->control, NULL);
    pthread_mutex_init(&made->lock, NULL);
    prof_isolate_init_condition(made);
    *isolate = made;
    return PROF_OK;
}

void prof_isolate_free(struct prof_isolate *isolate)
{
    prof_resolver_forget_names(&isolate->resolver);
    prof_natives_destroy(&isolate->resolver.natives);
    prof_functions_destroy(&isolate->functions);
    pthread_cond_destroy(&isolate->sampler.changed);
    pthread_mutex_destroy(&isolate->lock);
    pthread_mutex_destroy(&isolate->control);
    free_memory(isolate);
}

void prof_isolate_take_control(struct prof_isolate *isolate)
{
    pthread_mutex_lock(&isolate->control);
    pthread_mutex_lock(&isolate->lock);
}

void prof_isolate_yield_control(struct prof_isolate *isolate)
{
    pthread_mutex_unlock(&isolate->lock);
    pthread_mutex_unlock(&isolate->control);
}

void prof_count_stray(void)
{
    /* Relaxed: a count publishes nothing. */
    atomic_fetch_add_explicit(&strays, 1, memory_order_relaxed);
}

uint64_t prof_counter(const struct prof_isolate *isolate, enum prof_counter counter)
{
    /* Relaxed, both: a count publishes nothing. */
    if (counter == PROF_LOST_STRAY)
        return atomic_load_explicit(&strays, memory_order_relaxed);
    if (!isolate || (unsigned)counter >= PROF_COUNTER_COUNT)
        return 0;
    return atomic_load_explicit(&isolate->counters.values[counter], memory_order_relaxed);
}
