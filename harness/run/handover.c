#include "run/handover.h"

#include "run/checks/checks.h"
#include "run/functions.h"

#include <inttypes.h>

/* Each isolate stops one profile at a time. */
struct arriving {
    struct report_profile *profile;
    SIM_ARRAY(uint32_t) ids; /* of the adapter's nodes, in that profile */
    uint64_t last_ns;
    bool announced; /* a profile has been, even if it was refused */
};

/* The adapter's reports have no context to be handed. */
static struct handover {
    const struct run *run;
    struct arriving *isolates;
    struct function_index functions;
} handover;

static void on_end(void *data, const struct run_event *event)
{
    (void)data;
    for (uint32_t i = 0; i < event->run->scenario->isolate_count; i++) {
        report_profile_free(handover.isolates[i].profile);
        free(handover.isolates[i].ids.items);
    }
    function_index_free(&handover.functions);
}

void handover_begin(const struct run *run, struct sim_arena *arena)
{
    handover =
        (struct handover){run, .isolates = sim_arena_alloc(arena, run->scenario->isolate_count *
                                                                      sizeof(struct arriving))};
    events_listen((struct run_listener){EVENT_BIT(EVENT_END), on_end, NULL});
}

static void join(struct recording *recording, struct report_profile *part)
{
    struct report_profile *earlier = recording->profile;

    if (part->start_ns != earlier->end_ns)
        check_fire_on_profile(
            checker_of(CHECK_WRONG_PROFILE), recording, "was taken up to %s, but goes on from %s",
            sim_duration(earlier->end_ns).text, sim_duration(part->start_ns).text);
    report_profile_merge(earlier, part, true);
    report_profile_free(part);
}

/* Adds what has arrived to the recording. Returns false if nothing has. */
static bool receive(const struct run_isolate *isolate)
{
    struct arriving *arriving = &handover.isolates[isolate->index];
    struct recording *recording = isolate->stopping;
    struct report_profile *part = arriving->profile;
    uint64_t hits;

    if (!part)
        return false;
    if (part->failed)
        sim_out_of_memory();
    arriving->profile = NULL;
    arriving->announced = false;
    report_profile_hits(part, &hits);
    recording->listable += SIM_MIN(hits, recording->max_samples);
    if (recording->profile)
        join(recording, part);
    else
        recording->profile = part;
    if (recording->profile->failed)
        sim_out_of_memory();
    return true;
}

void handover_end(const struct run_isolate *isolate)
{
    receive(isolate);
    if (isolate->stopping->profile)
        EMIT(EVENT_PROFILE, .isolate = isolate, .recording = isolate->stopping);
}

struct part handover_begin_part(const struct run_isolate *isolate, struct sim_place place)
{
    const struct recording *recording = isolate->stopping;
    struct part part = {place, .began_ns = sim_now()};

    /* A sample that another thread has reported from its handler may not have been stored yet. */
    uint64_t others = handover.run->scenario->isolates[isolate->index].thread_count - 1;

    if (recording && recording->every == 1)
        part.least_hits = recording->enclosed_count - SIM_MIN(recording->enclosed_count, others);
    return part;
}

void handover_end_part(const struct run_isolate *isolate, const struct part *part)
{
    struct recording *recording = isolate->stopping;
    uint64_t hits = 0;

    recording->stop_place = part->place;
    if (!receive(isolate)) {
        if (part->taken)
            check_fire_on_profile(checker_of(CHECK_PROFILE_TOTAL), recording,
                                  "was taken, but nothing was handed over");
        return;
    }
    recording->taken = true;
    report_profile_hits(recording->profile, &hits);
    if (hits < part->least_hits && !handover.run->resource_refused)
        check_fire_on_profile(checker_of(CHECK_PROFILE_TOTAL), recording,
                              "has handed over %" PRIu64 " hits, but %" PRIu64
                              " samples came before it was taken",
                              hits, part->least_hits);
    if (recording->profile->end_ns < part->began_ns || recording->profile->end_ns > sim_now())
        check_fire_on_profile(checker_of(CHECK_WRONG_PROFILE), recording,
                              "was taken at %s, but ends at %s", sim_duration(sim_now()).text,
                              sim_duration(recording->profile->end_ns).text);
}

static bool refuse(const char *what)
{
    check_fire(checker_of(CHECK_PROFILER_ERROR), sim_thread_self(), "the adapter handed over %s",
               what);
    return false;
}

void profsim_report_profile(struct profsim_isolate *isolate, const struct profsim_profile *profile)
{
    bool was_guest = sim_host_enter();
    const struct run_isolate *stopped = (struct run_isolate *)isolate;
    struct arriving *arriving = &handover.isolates[stopped->index];

    arriving->announced = true;
    if (!(handover.run->adapter->claims & PROFSIM_PROFILES)) {
        check_fire_unclaimed("a profile", "PROFSIM_PROFILES");
    } else if (!stopped->stopping) {
        check_fire(checker_of(CHECK_PROFILE_TOTAL), sim_thread_self(),
                   "the profiler stopped a profile that was not running");
    } else if (arriving->profile) {
        refuse("a second profile in one stop");
    } else {
        arriving->profile =
            sim_allocated(report_profile_create(stopped->stopping->title, isolate->name));
        arriving->profile->start_ns = profile->start_ns;
        arriving->profile->end_ns = profile->end_ns;
        arriving->profile->interval_ns = profile->interval_ns;
        arriving->profile->lost = profile->lost;
        arriving->ids.count = arriving->last_ns = 0;
        *SIM_PUSH(arriving->ids) = REPORT_ROOT;
    }
    sim_host_leave(was_guest);
}

/* Returns NULL unless a profile is arriving, and has the node. */
static struct arriving *arriving_at(const struct profsim_isolate *isolate, uint32_t node)
{
    const struct run_isolate *stopped = (const struct run_isolate *)isolate;
    struct arriving *arriving = &handover.isolates[stopped->index];

    if (arriving->profile && node < arriving->ids.count)
        return arriving;
    if (arriving->profile)
        refuse("a profile that refers to a node before it has reported it");
    else if (stopped->stopping || !arriving->announced)
        refuse("part of a profile before profsim_report_profile");
    return NULL;
}

static void note_twin(const struct report_profile *profile, uint32_t id, const char *what)
{
    if (handover.run->adapter->claims & PROFSIM_NO_TWINS && !profile->failed)
        check_fire(checker_of(CHECK_WRONG_PROFILE), sim_thread_self(),
                   "the profile '%s' has %s '%s', though the adapter claims PROFSIM_NO_TWINS",
                   profile->title, what, profile->functions[profile->nodes[id].function].name);
}

void profsim_report_node(struct profsim_isolate *isolate, const struct profsim_node *node)
{
    bool was_guest = sim_host_enter();
    struct arriving *arriving = arriving_at(isolate, node->parent);

    if (arriving && (node->function.name || refuse("a node with no name"))) {
        struct prof_function function =
            node->function.script
                ? function_of_report(&node->function)
                : function_named(&handover.functions, handover.run->scenario, node->function.name);
        uint32_t known = arriving->profile->node_count;
        uint32_t id = report_profile_child(arriving->profile, arriving->ids.items[node->parent],
                                           &function, node->call_line);

        if (id < known)
            note_twin(arriving->profile, id, "two nodes for one call of");
        report_profile_add(arriving->profile, id,
                           &(struct prof_node){.hits = node->hits, .inlined = node->inlined});
        *SIM_PUSH(arriving->ids) = id;
    }
    sim_host_leave(was_guest);
}

/* Returns false if it makes no sense. */
static bool add_count(struct report_profile *profile, uint32_t id,
                      const struct profsim_count *count)
{
    struct prof_line_hits line = {count->line, .hits = count->count};
    struct prof_tag_hits tag = {count->line, count->label, .hits = count->count};
    struct prof_allocations allocations = {count->name, count->count, .bytes = count->bytes};
    struct prof_deopt deopt = {count->name, (const struct prof_position *)count->frames,
                               count->depth, .count = count->count};

    if (count->kind == PROFSIM_COUNT_STATE && count->label < SIM_COUNT(profile->state_hits))
        profile->state_hits[count->label] += count->count;
    else if (count->kind == PROFSIM_COUNT_TAG)
        profile->tag_hits[count->label] += count->count;
    else if ((unsigned)count->kind > PROFSIM_COUNT_DEOPTS || (count->depth && !count->frames))
        return false;
    else
        report_profile_add(profile, id,
                           &(struct prof_node){
                               .requests = count->kind == PROFSIM_COUNT_REQUESTS ? count->count : 0,
                               .lines = &line,
                               .line_count = count->kind == PROFSIM_COUNT_LINE,
                               .tags = &tag,
                               .tag_count = count->kind == PROFSIM_COUNT_TAGGED_LINE,
                               .allocations = &allocations,
                               .allocation_count = count->kind == PROFSIM_COUNT_ALLOCATIONS,
                               .deopts = &deopt,
                               .deopt_count = count->kind == PROFSIM_COUNT_DEOPTS});
    return true;
}

static uint32_t entries_of(const struct report_node *node)
{
    return node->line_count + node->tag_count + node->allocation_count + node->deopt_count +
           (node->requests > 0);
}

void profsim_report_count(struct profsim_isolate *isolate, const struct profsim_count *count)
{
    bool was_guest = sim_host_enter();
    struct arriving *arriving = arriving_at(isolate, count->node);

    if (arriving) {
        struct report_profile *profile = arriving->profile;
        uint32_t id = arriving->ids.items[count->node], entries = entries_of(&profile->nodes[id]);

        if (!add_count(profile, id, count))
            refuse("a count with an unknown kind or state, or with a depth and no frames");
        else if (count->kind <= PROFSIM_COUNT_DEOPTS && entries_of(&profile->nodes[id]) == entries)
            note_twin(profile, id, "a count that is empty, or repeats another, at");
    }
    sim_host_leave(was_guest);
}

void profsim_report_listed(struct profsim_isolate *isolate, const struct profsim_listed *listed)
{
    bool was_guest = sim_host_enter();
    struct arriving *arriving = arriving_at(isolate, listed->node);

    if (arriving) {
        if (listed->time_ns < arriving->last_ns)
            check_fire(checker_of(CHECK_WRONG_LIST), sim_thread_self(),
                       "the profile '%s' lists a sample at %" PRIu64 "ns after a later one",
                       arriving->profile->title, listed->time_ns);
        arriving->last_ns = listed->time_ns;
        report_profile_list(arriving->profile,
                            &(struct report_sample){listed->time_ns,
                                                    arriving->ids.items[listed->node],
                                                    listed->state, listed->tag});
    }
    sim_host_leave(was_guest);
}
