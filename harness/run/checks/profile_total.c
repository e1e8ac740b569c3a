/* A profile holds the samples that were taken while it ran. One that overlaps its start or its stop
 * may be in it or not. */
#include "report/profile.h"
#include "run/checks/checks.h"

#include <inttypes.h>

/* By slot: the samples that the profile must have. */
typedef SIM_ARRAY(uint64_t) certain_counts;

static void compare(const struct checker *checker, const struct run_event *event, uint64_t certain)
{
    const struct recording *recording = event->recording;
    /* A tree that could not grow has counted what it left out. */
    uint64_t least = event->run->resource_refused ? 0 : certain, hits = 0;

    if (recording->profile)
        report_profile_hits(recording->profile, &hits);
    if (hits < least || hits > recording->sample_count)
        check_fire_on_profile(checker, recording,
                              "has %" PRIu64 " hits, but %" PRIu64
                              " samples were taken while it ran",
                              hits, hits < least ? least : recording->sample_count);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    certain_counts *certain = checker->state;

    if (event->kind == EVENT_RECORDED)
        certain->items[event->recording->slot] +=
            recording_must_have(event->recording, event->judgement->tick);
    else if (event->kind == EVENT_STARTING)
        *SIM_AT(*certain, event->recording->slot) = 0;
    else if (event->kind == EVENT_CLOSED)
        compare(checker, event, certain->items[event->recording->slot]);
    else if (event->kind == EVENT_END)
        free(certain->items);
    else if (event->mistake->kind == MISTAKE_PROFILE_NOT_RUNNING)
        check_fire(checker, event->os, "the profiler stopped a profile that was not running");
}

const struct check_spec profile_total_check = {
    EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_RECORDED) | EVENT_BIT(EVENT_CLOSED) |
        EVENT_BIT(EVENT_MISTAKE) | EVENT_BIT(EVENT_END),
    on_event, sizeof(certain_counts), .claims = PROFSIM_PROFILES};
