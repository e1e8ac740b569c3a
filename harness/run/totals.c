/* Judges a profiler that says how often it saw each stack, but not when. */
#include "run/checks/checks.h"

#include <inttypes.h>
#include <string.h>

#define LOSS_PREFIX "lost_"

static uint64_t hash_of(const struct profsim_sample *sample)
{
    uint64_t hash = 1 + (uint64_t)sample->incomplete;

    for (size_t i = 0; i < sample->depth; i++) {
        hash ^= sim_hash_string(sample->frames[i].name) + (uint32_t)sample->frames[i].line;
        hash *= 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash ? hash : 1;
}

/* Keeps a copy of each stack that is new. Counts are read from the map when all are in. */
static void add_total(struct session *session, struct profsim_sample sample, uint64_t count)
{
    uint64_t *sum = sim_map_at(&session->result->totals.by_stack, hash_of(&sample));

    if (*sum == 0) {
        struct profsim_frame *frames =
            sim_arena_alloc(&session->arena, (sample.depth + 1) * sizeof *frames);

        for (size_t i = 0; i < sample.depth; i++) {
            frames[i].name = sim_arena_string(&session->arena, sample.frames[i].name);
            frames[i].line = sample.frames[i].line;
        }
        sample.frames = frames;
        *SIM_PUSH(session->totals) = (struct total){.sample = sample};
    }
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = UINT64_MAX;
}

void profsim_report_total(const struct profsim_sample *sample, uint64_t count)
{
    bool was_guest = sim_host_enter();
    struct session *session = current_session;

    if (!(session->adapter->claims & PROFSIM_TOTALS))
        violation(session, CHECK_PROFILER_ERROR, sim_thread_self(),
                  "the adapter reported a total, but does not claim PROFSIM_TOTALS");
    else if (count > 0)
        add_total(session, ticks_name(session, sample, CODE_LATEST), count);
    sim_host_leave(was_guest);
}

static uint64_t excess(uint64_t count, uint64_t over)
{
    return count > over ? count - over : 0;
}

static void count_stacks(struct session *session)
{
    const struct run_totals *baseline = session->request->baseline;

    SIM_EACH (total, session->totals) {
        uint64_t hash = hash_of(&total->sample);
        const uint64_t *usual = baseline ? sim_map_find(&baseline->by_stack, hash) : NULL;

        total->count =
            excess(*sim_map_at(&session->result->totals.by_stack, hash), usual ? *usual : 0);
    }
}

/* A loss that gave a counter as its reason is not counted again. */
static uint64_t count_losses(struct session *session)
{
    const struct run_totals *baseline = session->request->baseline;
    struct run_result *result = session->result;

    for (size_t i = 0; i < result->counters.count; i++)
        if (strncmp(result->counters.items[i].name, LOSS_PREFIX, strlen(LOSS_PREFIX)) == 0)
            result->totals.losses +=
                excess(result->counters.items[i].count, session->losses.items[i]);
    return excess(result->totals.losses, baseline ? baseline->losses : 0);
}

static void keep_only_swept(struct session *session)
{
    /* If it merged with a tick that was on its way, it may have added nothing to the totals. */
    bool merged = session->untallied.count <= session->request->baseline->deliveries;

    SIM_EACH (each, session->untallied) {
        if (each->tick.sweep_step) {
            each->optional |= merged;
            session->untallied.items[0] = *each;
            session->untallied.count = 1;
            return;
        }
    }
    session->untallied.count = 0;
}

/* Stacks that are true of no delivery go to deliveries that have none, in order. */
static void pair_wrong(struct session *session, bool optional)
{
    size_t next = 0;

    SIM_EACH (each, session->untallied) {
        if (each->total || each->optional != optional || !each->thread)
            continue;
        while (next < session->totals.count && session->totals.items[next].count == 0)
            next++;
        if (next == session->totals.count)
            return;
        session->totals.items[next].count--;
        each->total = &session->totals.items[next];
        each->verdict = VERDICT_WRONG;
    }
}

static void report_surplus(struct session *session, const struct total *total)
{
    session->result->verdicts[VERDICT_WRONG] += total->count;
    violation(session, CHECK_WRONG_SAMPLE, NULL,
              "the totals hold more samples than there were ticks: %" PRIu64 " too many in '%s'",
              total->count, total->sample.depth ? total->sample.frames[0].name : "(program)");
}

static void report_missing(struct session *session, const struct untallied *missing)
{
    struct violation *first =
        violation(session, CHECK_LOST_TICK, NULL,
                  "the totals lack a tick that reached '%s', and no loss or " LOSS_PREFIX
                  " counter accounts for it",
                  missing->thread->shown.name);

    if (first) {
        first->time_ns = missing->tick.time_ns;
        first->place = missing->tick.place;
    }
}

static void record(struct session *session, const struct untallied *each, uint64_t *losses)
{
    if (!each->thread) {
        session->result->verdicts[each->total ? each->verdict : VERDICT_DECLINED]++;
    } else if (each->total) {
        ticks_record(session, each->thread, &each->tick, each->verdict, &each->total->sample, NULL);
    } else if (each->optional || *losses > 0) {
        *losses -= !each->optional;
        ticks_record(session, each->thread, &each->tick, VERDICT_DECLINED, NULL,
                     each->optional ? "no profile was running" : "counted as lost");
    } else {
        report_missing(session, each);
    }
}

void totals_judge(struct session *session)
{
    struct violation *wrong = &session->result->violations[CHECK_WRONG_SAMPLE];
    uint64_t losses = count_losses(session), wrong_before = wrong->count;

    session->result->totals.deliveries = session->untallied.count;
    count_stacks(session);
    if (session->request->baseline) {
        keep_only_swept(session);
        if (session->untallied.count == 0) /* it was blocked, or the handler gave its loss */
            return;
    }
    pair_totals(session);
    pair_wrong(session, false);
    pair_wrong(session, true);
    SIM_EACH (each, session->untallied)
        record(session, each, &losses);
    if (!wrong_before && wrong->count && session->untallied.count > 1)
        sim_text_add(&wrong->detail, "Totals do not say which tick gave a stack: these two were "
                                     "left over. A sweep tells.\n");
    SIM_EACH (total, session->totals)
        if (total->count > 0)
            report_surplus(session, total);
}
