/* A profile holds the samples that were taken while it ran. One that overlaps its start or its stop
 * may be in it or not. */
#include "run/checks/checks.h"
#include "run/own_profiles.h"

#include <inttypes.h>

struct counts {
    uint64_t certain; /* samples taken wholly between the start and the stop */
    uint64_t hits;    /* in the profile that the profiler handed over */
};

struct state {
    SIM_ARRAY(struct counts) by_slot;
    bool resource_refused;
};

static void compare(const struct checker *checker, const struct recording *recording,
                    struct counts counts)
{
    const struct state *state = checker->state;
    /* Which ticks a slower profile takes is the profiler's affair, and a tree that could not grow
     * has counted what it left out. */
    uint64_t least = recording->every > 1 || state->resource_refused ? 0 : counts.certain;

    if (counts.hits >= least && counts.hits <= recording->sample_count)
        return;

    struct violation *first = check_fire(
        checker, NULL,
        "the profile '%s' has %" PRIu64 " hits, but %" PRIu64 " samples were taken while it ran",
        recording->title, counts.hits, counts.hits < least ? least : recording->sample_count);

    if (first)
        first->place = recording->stop_place;
}

static void on_recording(const struct checker *checker, const struct run_event *event)
{
    const struct recording *recording = event->recording;
    struct counts *counts = SIM_AT(((struct state *)checker->state)->by_slot, recording->slot);

    if (event->kind == EVENT_STARTING)
        *counts = (struct counts){0};
    else if (event->kind == EVENT_RECORDED)
        counts->certain += event->judgement->tick->entered > recording->start_returned &&
                           event->judgement->tick->left < recording->stop_called;
    else if (event->kind == EVENT_PROFILE)
        counts->hits = prof_profile_info(event->profile)->hit_count;
    else
        compare(checker, recording, *counts);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->recording && event->run->adapter->claims & PROFSIM_OWN_PROFILES)
        on_recording(checker, event);
    else if (event->kind == SIM_RESOURCE_REFUSED)
        state->resource_refused = true;
    else if (event->kind == EVENT_MISTAKE && event->mistake->kind == MISTAKE_PROFILE_NOT_RUNNING)
        check_fire(checker, event->os, "the profiler stopped a profile that was not running");
    else if (event->kind == EVENT_END)
        free(state->by_slot.items);
}

const struct check_spec profile_total_check = {
    EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_RECORDED) | EVENT_BIT(EVENT_PROFILE) |
        EVENT_BIT(EVENT_CLOSED) | EVENT_BIT(SIM_RESOURCE_REFUSED) | EVENT_BIT(EVENT_MISTAKE) |
        EVENT_BIT(EVENT_END),
    on_event, sizeof(struct state)};
