/* A profile's list of samples is its hits, in order of time: each with the time, the node, the
 * state and the tag of a tick of its own. */
#include "run/checks/checks.h"
#include "run/stack_table.h"
#include "sim/random.h"

#include <inttypes.h>

/* What a listed sample must have, but for its time. */
struct shape {
    uint64_t handler_ns; /* how long after the tick its time may be */
    uint32_t stack;
    uint8_t state, tag;
};

/* A sample is kept in eight bytes, since a run may have millions. One of shape 0 only adds time,
 * in units of LONG_STEP_NS, so that it can span any run. */
#define LONG_STEP_NS (INT64_C(1) << 31)
struct packed {
    uint32_t shape;
    int32_t step_ns; /* since the one before */
};

struct samples {
    struct packed *items;
    size_t count, capacity;
    uint64_t last_ns;
};

struct state {
    struct stack_table stacks;
    SIM_ARRAY(struct shape) shapes; /* from 1 */
    struct sim_map shape_by_key;
    SIM_ARRAY(struct samples) by_slot;
};

static void on_recorded(struct state *state, const struct run_event *event)
{
    const struct tick *tick = event->judgement->tick;
    struct samples *samples = &state->by_slot.items[event->recording->slot];
    bool labelled = event->run->adapter->claims & PROFSIM_LABELS;
    /* A deferred sample may bear any time from its tick to its walk. */
    uint64_t time_ns = tick->time_ns - tick->delay_ns;
    struct shape shape = {tick_latest_ns(tick) - time_ns,
                          stack_table_of_sample(&state->stacks, event->run, event->judgement),
                          labelled ? tick->state : 0, labelled ? tick->tag : 0};
    uint64_t *number = sim_map_at(
        &state->shape_by_key,
        ((uint64_t)shape.stack << 32 | (unsigned)(shape.state << 16 | shape.tag << 8 | 1)) +
            (shape.handler_ns ? sim_mix(shape.handler_ns) << 1 : 0));

    if (!*number) {
        *SIM_PUSH(state->shapes) = shape;
        *number = state->shapes.count;
    }

    int64_t step_ns = (int64_t)(time_ns - samples->last_ns);
    if (step_ns / LONG_STEP_NS)
        *SIM_PUSH(*samples) = (struct packed){0, (int32_t)(step_ns / LONG_STEP_NS)};
    *SIM_PUSH(*samples) = (struct packed){(uint32_t)*number, (int32_t)(step_ns % LONG_STEP_NS)};
    samples->last_ns = time_ns;
}

/* ---- Matching ---- */

struct candidate {
    uint64_t time_ns;
    const struct shape *shape; /* NULL once it has been listed */
};

struct matching {
    const struct checker *checker;
    const struct run_event *event;
    const struct samples *samples;
    uint32_t *stacks; /* by node */
    size_t next;      /* among the samples */
    uint64_t next_ns;
    /* Those that were passed over, by time. The first `old` ended before the latest listed. */
    SIM_ARRAY(struct candidate) rest;
    size_t old;
};

static bool take_next(struct matching *matching, struct candidate *candidate)
{
    const struct state *state = matching->checker->state;

    while (matching->next < matching->samples->count) {
        struct packed packed = matching->samples->items[matching->next++];

        matching->next_ns += (uint64_t)(packed.step_ns * (packed.shape ? 1 : LONG_STEP_NS));
        if (packed.shape) {
            *candidate =
                (struct candidate){matching->next_ns, &state->shapes.items[packed.shape - 1]};
            return true;
        }
    }
    return false;
}

static int by_time(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static bool is_over(struct candidate candidate, uint64_t time_ns)
{
    return !candidate.shape || candidate.time_ns + candidate.shape->handler_ns < time_ns;
}

/* With `raised`, the listed time may have been raised from an earlier one. */
static bool fits(const struct matching *matching, struct candidate candidate,
                 const struct report_sample *listed, bool raised)
{
    bool labelled = matching->event->run->adapter->claims & PROFSIM_LABELS;

    return candidate.shape && candidate.shape->stack == matching->stacks[listed->node] &&
           (!labelled ||
            (candidate.shape->state == listed->state && candidate.shape->tag == listed->tag)) &&
           candidate.time_ns <= listed->time_ns && (raised || !is_over(candidate, listed->time_ns));
}

/* Of the ticks that fit, returns the one whose handler ended first, or NULL. Taking that one leaves
 * the most for the rest of the list. */
static struct candidate *find_among_rest(struct matching *matching,
                                         const struct report_sample *listed, bool raised)
{
    struct candidate *rest = matching->rest.items, *best = NULL;

    while (matching->old < matching->rest.count && is_over(rest[matching->old], listed->time_ns))
        matching->old++;
    for (size_t i = raised ? 0 : matching->old;
         i < matching->rest.count && rest[i].time_ns <= listed->time_ns; i++)
        if (fits(matching, rest[i], listed, raised) &&
            (!best || is_over(rest[i], best->time_ns + best->shape->handler_ns)))
            best = &rest[i];
    return best;
}

/* Nearly always the list is the samples in the order of their reports, which needs no memory. */
static bool match(struct matching *matching, const struct report_sample *listed, bool raised)
{
    struct candidate next;

    if (matching->rest.count == 0 && take_next(matching, &next)) {
        if (next.shape->handler_ns == 0 && fits(matching, next, listed, false))
            return true;
        do
            *SIM_PUSH(matching->rest) = next;
        while (take_next(matching, &next));
        SIM_SORT(matching->rest, by_time);
    }

    struct candidate *best = find_among_rest(matching, listed, false);

    /* The search among the old is slow, and gains nothing over a tick that is about to be one. */
    if (raised && (!best || !is_over(*best, listed->time_ns + 1)))
        best = find_among_rest(matching, listed, true);
    if (best)
        best->shape = NULL;
    return best;
}

static void fire(const struct matching *matching, const char *before, struct report_sample sample,
                 uint32_t stack, const char *after)
{
    const struct run *run = matching->event->run;
    SIM_AUTO struct sim_text text = {0};

    sim_text_add(&text, "'");
    stack_table_describe(&text, &((struct state *)matching->checker->state)->stacks, stack);
    sim_text_add(&text, "'");
    if (run->adapter->claims & PROFSIM_LABELS) {
        check_describe_label(&text, run, true, sample.state);
        check_describe_label(&text, run, false, sample.tag);
    }
    check_fire_on_profile(matching->checker, matching->event->recording, "%s at %s in %s%s", before,
                          sim_duration(sample.time_ns).text, text.items, after);
}

/* Returns false, having fired, at the first that is no tick of its own. */
static bool match_listed(struct matching *matching, const struct report_profile *profile)
{
    SIM_AUTO uint64_t *listed = sim_alloc(profile->node_count, sizeof *listed);
    uint64_t last_ns = profile->start_ns;
    /* One thread's ticks come in order, so only the start or a take can raise their times. */
    bool several =
        matching->event->run->scenario->isolates[matching->event->isolate->index].thread_count > 1;

    for (struct report_cursor at = {0}; report_profile_next(profile, &at);
         last_ns = at.sample.time_ns) {
        const char *problem = NULL;

        if (at.sample.time_ns < profile->start_ns || at.sample.time_ns > profile->end_ns)
            problem = ", which is outside its own span";
        else if (!match(matching, &at.sample,
                        matching->event->recording->taken ||
                            at.sample.time_ns == (several ? last_ns : profile->start_ns)))
            problem = ", but no such tick was sampled";
        else if (++listed[at.sample.node] > profile->nodes[at.sample.node].self)
            problem = ", which is one more than that node's hits";
        if (problem) {
            fire(matching, "lists a sample", at.sample, matching->stacks[at.sample.node], problem);
            return false;
        }
    }
    return true;
}

static void on_closed(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;
    const struct recording *recording = event->recording;
    const struct report_profile *profile = recording->profile;
    SIM_AUTO uint32_t *stacks = stack_table_of_profile(&state->stacks, profile);
    struct matching matching = {checker, event, &state->by_slot.items[recording->slot],
                                .stacks = stacks};
    uint64_t wanted = recording->listable;
    /* A list may have had no memory to grow. */
    bool complete =
        event->run->adapter->claims & PROFSIM_SAMPLE_LIST && !event->run->resource_refused;

    if (match_listed(&matching, profile) &&
        (profile->listed_count > wanted || (profile->listed_count < wanted && complete)))
        check_fire_on_profile(checker, recording,
                              "lists %" PRIu64 " samples, but should list %" PRIu64,
                              profile->listed_count, wanted);
    free(matching.rest.items);
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->kind == EVENT_RECORDED) {
        on_recorded(state, event);
    } else if (event->kind == EVENT_STARTING) {
        struct samples *samples = SIM_AT(state->by_slot, event->recording->slot);

        samples->count = samples->last_ns = 0;
    } else if (event->kind == EVENT_CLOSED && event->recording->profile) {
        on_closed(checker, event);
    } else if (event->kind == EVENT_END) {
        SIM_EACH (samples, state->by_slot)
            free(samples->items);
        free(state->by_slot.items);
        free(state->shapes.items);
        sim_map_free(&state->shape_by_key);
        stack_table_free(&state->stacks);
    }
}

const struct check_spec wrong_list_check = {EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_RECORDED) |
                                                EVENT_BIT(EVENT_CLOSED) | EVENT_BIT(EVENT_END),
                                            on_event, sizeof(struct state),
                                            .claims = PROFSIM_PROFILES};
