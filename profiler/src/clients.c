/* Starting and stopping the sampler's two kinds of client: profiles and the tick log. Also
 * creating an isolate, and destroying one, which stops them all. */
#include "clock.h"
#include "code_space.h"
#include "drain.h"
#include "fork.h"
#include "isolate.h"
#include "own_samples.h"
#include "sampler.h"
#include "thread.h"
#include "valid.h"

#include <string.h>

/* The link that points to the profile with this title, or else the end of the list. */
static struct prof_profile **link_to(struct prof_isolate *isolate, const char *title, size_t *index)
{
    struct prof_profile **link = &isolate->profiles;

    for (*index = 0; *link && strcmp((*link)->title, title) != 0; ++*index)
        link = &(*link)->next;
    return link;
}

static uint64_t now_ns(const struct prof_isolate *isolate)
{
    return isolate->options.offline ? isolate->replayed_ns : prof_now_ns();
}

/* An offline isolate shows what it cannot resolve as hits. */
static uint64_t ticks_lost(const struct prof_isolate *isolate)
{
    static const enum prof_counter losses[] = {PROF_LOST_UNANSWERED, PROF_LOST_RING_FULL,
                                               PROF_LOST_UNWALKABLE, PROF_LOST_UNRESOLVED,
                                               PROF_LOST_NO_MEMORY};
    uint64_t sum = 0;

    for (size_t i = 0; i < sizeof losses / sizeof *losses; i++)
        sum += prof_counter(isolate, losses[i]);
    return isolate->options.offline ? 0 : sum;
}

static void finish(const struct prof_isolate *isolate, struct prof_profile *profile,
                   uint64_t end_ns)
{
    profile->info.lost_count = (ticks_lost(isolate) - profile->lost_before) / profile->every;
    prof_profile_finish(profile, end_ns);
}

static enum prof_error launch(struct prof_isolate *isolate, struct prof_profile *profile,
                              const struct prof_profile_options *options)
{
    struct prof_resolution start = {0};

    profile->info.start_ns = now_ns(isolate);
    profile->lost_before = ticks_lost(isolate);
    if (options->thread) {
        prof_take_own_sample(options->thread, options->registers, PROF_BY_START, &start);
        if (!prof_call_tree_add_path(&profile->tree, &start.sample, start.overlap))
            return PROF_NO_MEMORY;
    }
    enum prof_error error = PROF_OK;
    if (!isolate->profiles && !isolate->options.offline)
        error = prof_sampler_add_client(isolate, PROF_FOR_PROFILES, profile->info.start_ns);
    if (!error && options->thread)
        prof_isolate_announce(isolate, &start.sample);
    return error;
}

static enum prof_error start_profile(struct prof_isolate *isolate, const char *title,
                                     const struct prof_profile_options *options)
{
    size_t index;
    struct prof_profile **link = link_to(isolate, title, &index);

    if (*link || index == PROF_PROFILES_MAX) {
        prof_count(&isolate->counters, PROF_STARTS_REFUSED);
        return *link ? PROF_ALREADY_STARTED : PROF_TOO_MANY;
    }
    /* The ticks that wait are from before its time. */
    prof_drain(isolate);

    struct prof_profile *profile =
        prof_profile_create(&isolate->functions, title, &isolate->options, options);
    enum prof_error error = profile ? launch(isolate, profile, options) : PROF_NO_MEMORY;
    if (error)
        prof_profile_free(profile);
    else
        *link = profile;
    return error;
}

enum prof_error prof_profile_start(struct prof_isolate *isolate, const char *title,
                                   const struct prof_profile_options *options)
{
    static const struct prof_profile_options defaults;

    if (!options)
        options = &defaults;
    if (!GIVEN(isolate) || !GIVEN(title) || !AT_MOST(options->interval_ns, PROF_INTERVAL_MAX_NS) ||
        !REQUIRE(!options->thread || options->thread->isolate == isolate,
                 "options->thread belongs to another isolate"))
        return PROF_INVALID;

    prof_isolate_take_control(isolate);
    enum prof_error error = start_profile(isolate, title, options);
    prof_isolate_yield_control(isolate);
    return error;
}

static struct prof_profile *stop_profile(struct prof_isolate *isolate, const char *title)
{
    size_t index;
    struct prof_profile **link = link_to(isolate, title, &index), *profile = *link;

    if (!profile)
        return NULL;
    if (index == 0 && !profile->next && !isolate->options.offline)
        prof_sampler_remove_client(isolate, PROF_FOR_PROFILES);
    else
        prof_drain(isolate);
    *link = profile->next;
    finish(isolate, profile, now_ns(isolate));
    return profile;
}

enum prof_error prof_profile_stop(struct prof_isolate *isolate, const char *title,
                                  struct prof_profile **profile)
{
    if (!GIVEN(isolate) || !GIVEN(title) || !GIVEN(profile))
        return PROF_INVALID;

    prof_isolate_take_control(isolate);
    struct prof_profile *stopped = stop_profile(isolate, title);
    prof_isolate_yield_control(isolate);
    if (!stopped)
        return PROF_NOT_STARTED;
    *profile = stopped;
    return PROF_OK;
}

static enum prof_error take_profile(struct prof_isolate *isolate, const char *title,
                                    struct prof_profile **taken)
{
    size_t index;
    struct prof_profile **link = link_to(isolate, title, &index), *profile = *link;

    if (!profile)
        return PROF_NOT_STARTED;

    struct prof_profile_options options = {.interval_ns = profile->info.interval_ns,
                                           .max_samples = profile->max_samples,
                                           .caller_lines = profile->caller_lines};
    struct prof_profile *next =
        prof_profile_create(&isolate->functions, title, &isolate->options, &options);
    if (!next)
        return PROF_NO_MEMORY;
    prof_drain(isolate);
    next->info.start_ns = now_ns(isolate);
    next->next = profile->next;
    *link = next;
    finish(isolate, profile, next->info.start_ns);
    next->lost_before = profile->lost_before + profile->info.lost_count * profile->every;
    *taken = profile;
    return PROF_OK;
}

enum prof_error prof_profile_take(struct prof_isolate *isolate, const char *title,
                                  struct prof_profile **profile)
{
    if (!GIVEN(isolate) || !GIVEN(title) || !GIVEN(profile))
        return PROF_INVALID;

    prof_isolate_take_control(isolate);
    enum prof_error error = take_profile(isolate, title, profile);
    prof_isolate_yield_control(isolate);
    return error;
}

enum prof_error prof_log_start(struct prof_isolate *isolate, prof_log_fn *log, void *data)
{
    enum prof_error error = PROF_ALREADY_STARTED;

    if (!GIVEN(isolate) || !GIVEN(log) || !REQUIRE(!isolate->options.offline, "isolate is offline"))
        return PROF_INVALID;
    prof_isolate_take_control(isolate);
    if (!isolate->log) {
        prof_drain(isolate);
        error = prof_sampler_add_client(isolate, PROF_FOR_LOG, now_ns(isolate));
    }
    if (!error) {
        isolate->log = log;
        isolate->log_data = data;
    }
    prof_isolate_yield_control(isolate);
    return error;
}

enum prof_error prof_log_stop(struct prof_isolate *isolate)
{
    if (!GIVEN(isolate))
        return PROF_INVALID;

    prof_isolate_take_control(isolate);
    bool running = isolate->log != NULL;
    if (running)
        prof_sampler_remove_client(isolate, PROF_FOR_LOG);
    isolate->log = NULL;
    prof_isolate_yield_control(isolate);
    return running ? PROF_OK : PROF_NOT_STARTED;
}

enum prof_error prof_isolate_create(const struct prof_options *options,
                                    struct prof_isolate **isolate)
{
    struct prof_isolate *made;
    enum prof_error error = GIVEN(isolate) ? prof_isolate_new(options, &made) : PROF_INVALID;

    if (error)
        return error;
    if (!prof_fork_watch(made)) {
        prof_isolate_free(made);
        return PROF_NO_MEMORY;
    }
    *isolate = made;
    return PROF_OK;
}

void prof_isolate_destroy(struct prof_isolate *isolate)
{
    if (!isolate)
        return;
    if (isolate->log)
        prof_log_stop(isolate);
    while (isolate->profiles) {
        struct prof_profile *profile = NULL;

        prof_profile_stop(isolate, isolate->profiles->title, &profile);
        prof_profile_free(profile);
    }
    prof_fork_unwatch(isolate);
    prof_code_space_clear(isolate);
    prof_isolate_free(isolate);
}
