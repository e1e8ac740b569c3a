/* A profile holds the samples that were taken while it ran. One that overlaps its start or its stop
 * may be in it or not. */
#include "report/profile.h"
#include "run/checks/checks.h"

#include <inttypes.h>

struct state {
    uint64_t most_dropped;     /* by any one profile, after a resource was refused */
    uint64_t most_undelivered; /* that any one profile has among its losses */
};

/* A slower profile may count each thread's ticks apart, from any phase, and declined ones too. */
static struct sim_range hits_allowed(const struct run_event *event)
{
    const struct recording *recording = event->recording;
    uint64_t certain =
        recording->enclosed_count - SIM_MIN(recording->enclosed_count, recording->handlers_at_stop);
    uint64_t threads = event->run->scenario->isolates[event->isolate->index].thread_count;
    uint64_t taken = certain / recording->every, slack = threads + recording->declined_count;

    if (recording->every == 1)
        return (struct sim_range){certain, recording->sample_count};
    return (struct sim_range){
        taken > slack ? taken - slack : 0,
        SIM_MIN(recording->sample_count, recording->sample_count / recording->every + slack)};
}

static void compare(const struct checker *checker, const struct run_event *event)
{
    const struct recording *recording = event->recording;
    struct state *state = checker->state;
    struct sim_range allowed = hits_allowed(event);
    uint64_t hits = 0;

    if (recording->profile)
        report_profile_hits(recording->profile, &hits);
    if (hits >= allowed.min && hits <= allowed.max)
        return;
    if (hits < allowed.min && event->run->resource_refused)
        state->most_dropped = SIM_MAX(state->most_dropped, allowed.min - hits);
    else if (recording->every > 1)
        check_fire_on_profile(checker, recording,
                              "has %" PRIu64 " hits, but should have one in %" PRIu64 " of %" PRIu64
                              " samples",
                              hits, recording->every, recording->sample_count);
    else
        check_fire_on_profile(checker, recording,
                              "has %" PRIu64 " hits, but %" PRIu64
                              " samples were taken while it ran",
                              hits, hits < allowed.min ? allowed.min : allowed.max);
}

/* It may also count ticks that never reached a handler, which only the counters know of. */
static void compare_losses(const struct checker *checker, const struct run_event *event)
{
    const struct recording *recording = event->recording;
    struct state *state = checker->state;
    uint64_t lost = recording_lost(event->run, recording);
    uint64_t least =
        recording->least_lost - SIM_MIN(recording->least_lost, recording->handlers_at_stop);

    if (lost < least / recording->every)
        check_fire_on_profile(checker, recording,
                              "shows %" PRIu64 " lost ticks, but %" PRIu64
                              " were lost while it ran",
                              lost, least / recording->every);
    if (lost > recording->most_lost / recording->every + (recording->every > 1))
        state->most_undelivered =
            SIM_MAX(state->most_undelivered,
                    lost - recording->most_lost / recording->every - (recording->every > 1));
}

static void on_end(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->os_result->finished &&
        state->most_dropped > counters_unreported_losses(event->run->counters))
        check_fire(checker, NULL,
                   "a profile that was refused a resource lacks %" PRIu64
                   " samples, and no " LOSS_PREFIX " counter accounts for them",
                   state->most_dropped);
    if (event->os_result->finished &&
        state->most_undelivered > counters_unreported_losses(event->run->counters))
        check_fire(checker, NULL,
                   "a profile shows %" PRIu64
                   " lost ticks more than were declined, and no " LOSS_PREFIX
                   " counter accounts for them",
                   state->most_undelivered);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    if (event->kind == EVENT_CLOSED) {
        compare(checker, event);
        compare_losses(checker, event);
    } else {
        on_end(checker, event);
    }
}

const struct check_spec profile_total_check = {EVENT_BIT(EVENT_CLOSED) | EVENT_BIT(EVENT_END),
                                               on_event, sizeof(struct state),
                                               .claims = PROFSIM_PROFILES};
