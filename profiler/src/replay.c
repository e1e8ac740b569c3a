/* Recorded ticks and deopts. An offline isolate has no sampler, so its code events never wait. */
#include "isolate.h"
#include "valid.h"

#define STATE_COUNT 64

static void count_sample(struct prof_counters *counters, const struct prof_resolution *resolution)
{
    prof_count(counters, resolution->leaf_unresolved ? PROF_LOST_UNRESOLVED : PROF_RESOLVED);
    prof_count_many(counters, PROF_CUT_UNRESOLVED, resolution->skipped_frames);
    prof_count_many(counters, PROF_CUT_DEPTH, resolution->sample.truncated);
}

static enum prof_error replay_tick(struct prof_isolate *isolate, const struct prof_raw_tick *tick)
{
    struct prof_resolution resolution;
    struct prof_sample *sample = &resolution.sample;
    uint64_t number = ++isolate->replayed_ticks;

    if (tick->time_ns > isolate->replayed_ns)
        isolate->replayed_ns = tick->time_ns;
    prof_count(&isolate->counters, PROF_QUEUED);
    prof_resolve_recorded(&isolate->resolver, tick, isolate->options.gc_states >> tick->state & 1,
                          &resolution);
    if (prof_profiles_add_hit(isolate->profiles, sample, resolution.overlap, number,
                              &isolate->counters)) {
        prof_profiles_meet(isolate->profiles, sample, number);
        count_sample(&isolate->counters, &resolution);
    } else {
        sample->depth = 0;
        sample->truncated = false;
        sample->lost_to = PROF_LOST_NO_MEMORY;
        prof_count(&isolate->counters, PROF_LOST_NO_MEMORY);
    }
    prof_isolate_announce(isolate, sample);
    return sample->depth > 0 ? PROF_OK : PROF_NO_MEMORY;
}

static bool takes_recordings(const struct prof_isolate *isolate)
{
    return GIVEN(isolate) && REQUIRE(isolate->options.offline, "isolate is not offline");
}

enum prof_error prof_replay_tick(struct prof_isolate *isolate, const struct prof_raw_tick *tick)
{
    if (!takes_recordings(isolate) || !GIVEN(tick) ||
        (tick->count > 0 && !GIVEN(tick->addresses)) || !AT_MOST(tick->state, STATE_COUNT - 1))
        return PROF_INVALID;

    pthread_mutex_lock(&isolate->lock);
    enum prof_error error = replay_tick(isolate, tick);
    pthread_mutex_unlock(&isolate->lock);
    return error;
}

static enum prof_error replay_deopt(struct prof_isolate *isolate, const struct prof_symbol *symbol,
                                    const struct prof_deopt_point *point, const char *reason)
{
    struct prof_frame own = {.function = &symbol->function};
    struct prof_sample alone = {.frames = &own, .depth = 1, .truncated = true};
    enum prof_error error = PROF_OK;

    prof_count(&isolate->counters, PROF_DEOPTS);
    for (struct prof_profile *profile = isolate->profiles; profile; profile = profile->next) {
        struct prof_tree_node *node = prof_call_tree_last_met(&profile->tree, symbol);

        if (!node)
            node = prof_call_tree_add_path(&profile->tree, &alone, (struct prof_overlap){0});
        if (!node || !prof_marks_add_deopt(&profile->tree.marks, node, reason, point))
            error = PROF_NO_MEMORY;
    }
    return error;
}

enum prof_error prof_replay_deopt(struct prof_isolate *isolate, uintptr_t start,
                                  const struct prof_deopt_point *point, const char *reason)
{
    if (!takes_recordings(isolate) || !GIVEN(point) || !GIVEN(point->frames) || !GIVEN(reason))
        return PROF_INVALID;

    pthread_mutex_lock(&isolate->lock);
    const struct prof_code_range *code = prof_code_map_starting_at(&isolate->code_map, start);
    enum prof_error error =
        REQUIRE(code, "start is not that of any code")
            ? replay_deopt(isolate, code->tables->inlinees[0].symbol, point, reason)
            : PROF_INVALID;
    pthread_mutex_unlock(&isolate->lock);
    return error;
}
