#include "run/totals.h"

#include "run/pairing.h"

#include <inttypes.h>

struct totals {
    const struct run *run;
    const struct run_totals *unswept;
    struct run_result *result;
    struct ledger *ledger;
    struct sim_arena *arena;
    total_list stacks;
    awaited_list awaited;
};

static void on_end(void *data, const struct run_event *event)
{
    struct totals *totals = data;

    (void)event;
    free(totals->stacks.items);
    free(totals->awaited.items);
}

struct totals *totals_create(const struct run *run, const struct run_totals *unswept,
                             struct run_result *result, struct ledger *ledger,
                             struct sim_arena *arena)
{
    struct totals *totals = sim_arena_alloc(arena, sizeof *totals);

    *totals = (struct totals){run, unswept, result, ledger, .arena = arena};
    events_listen((struct run_listener){EVENT_BIT(EVENT_END), on_end, totals});
    return totals;
}

void totals_await(struct totals *totals, const struct run_thread *thread)
{
    struct awaited *awaited = SIM_PUSH(totals->awaited);

    *awaited = (struct awaited){.thread = thread, .optional = true};
    if (!thread)
        return;
    awaited->tick = ledger_take_newest(totals->ledger, thread);
    awaited->optional = thread->isolate->running_count == 0 || thread->isolate->stopping;
}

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
void totals_add(struct totals *totals, struct profsim_sample sample, uint64_t count)
{
    uint64_t *sum = sim_map_at(&totals->result->totals.by_stack, hash_of(&sample));

    if (*sum == 0) {
        struct profsim_frame *frames =
            sim_arena_alloc(totals->arena, (sample.depth + 1) * sizeof *frames);

        for (size_t i = 0; i < sample.depth; i++) {
            frames[i].name = sim_arena_string(totals->arena, sample.frames[i].name);
            frames[i].line = sample.frames[i].line;
        }
        sample.frames = frames;
        *SIM_PUSH(totals->stacks) = (struct total){.sample = sample};
    }
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = UINT64_MAX;
}

void totals_add_loss(struct totals *totals)
{
    totals->result->totals.losses++;
}

static uint64_t excess(uint64_t count, uint64_t over)
{
    return count > over ? count - over : 0;
}

static void count_stacks(struct totals *totals)
{
    SIM_EACH (total, totals->stacks) {
        uint64_t hash = hash_of(&total->sample);
        const uint64_t *usual =
            totals->unswept ? sim_map_find(&totals->unswept->by_stack, hash) : NULL;

        total->count =
            excess(*sim_map_at(&totals->result->totals.by_stack, hash), usual ? *usual : 0);
    }
}

static uint64_t count_losses(struct totals *totals)
{
    uint64_t *losses = &totals->result->totals.losses;

    *losses += counters_unreported_losses(totals->run->counters);
    return excess(*losses, totals->unswept ? totals->unswept->losses : 0);
}

static void keep_only_swept(struct totals *totals)
{
    /* If it merged with a tick that was on its way, it may have added nothing to the totals. */
    bool merged = totals->awaited.count <= totals->unswept->deliveries;

    SIM_EACH (each, totals->awaited) {
        if (each->tick.sweep_step) {
            each->optional |= merged;
            totals->awaited.items[0] = *each;
            totals->awaited.count = 1;
            return;
        }
    }
    totals->awaited.count = 0;
}

/* Stacks that are true of no delivery go to deliveries that have none, in order. */
static void pair_wrong(struct totals *totals, bool optional)
{
    size_t next = 0;

    SIM_EACH (each, totals->awaited) {
        if (each->total || each->optional != optional || !each->thread)
            continue;
        while (next < totals->stacks.count && totals->stacks.items[next].count == 0)
            next++;
        if (next == totals->stacks.count)
            return;
        totals->stacks.items[next].count--;
        each->total = &totals->stacks.items[next];
        each->verdict = VERDICT_WRONG;
    }
}

/* A wrong stack may happen to be true of a delivery that needed none. So while the totals have
 * enough stacks, a delivery that needs one takes it from there, and is wrong rather than lost. */
static void take_from_optional(struct totals *totals, uint64_t losses)
{
    struct awaited *giver = totals->awaited.items;

    SIM_EACH (each, totals->awaited) {
        if (each->total || each->optional)
            continue;
        if (losses > 0) {
            losses--;
            continue;
        }
        for (; !(giver->optional && giver->total); giver++)
            if (giver == SIM_LAST(totals->awaited))
                return;
        each->total = giver->total;
        each->verdict = VERDICT_WRONG;
        giver->total = NULL;
    }
}

static void record(struct totals *totals, const struct awaited *each, uint64_t *losses)
{
    struct judgement judgement = {&each->tick, each->total ? each->verdict : VERDICT_DECLINED,
                                  .guessed = totals->awaited.count > 1};

    if (!each->thread) {
        totals->result->verdicts.all[judgement.verdict]++;
    } else if (each->total) {
        judgement.sample = &each->total->sample;
        ledger_record(totals->ledger, each->thread, &judgement);
    } else if (each->optional || *losses > 0) {
        *losses -= !each->optional;
        judgement.reason = each->optional ? "no profile was running" : "counted as lost";
        ledger_record(totals->ledger, each->thread, &judgement);
    } else {
        violation_set_tick(
            check_fire(checker_of(CHECK_LOST_TICK), NULL,
                       "the totals lack a tick that reached '%s', and no loss or " LOSS_PREFIX
                       " counter accounts for it",
                       each->thread->shown.name),
            &each->tick);
    }
}

void totals_judge(struct totals *totals)
{
    uint64_t losses = count_losses(totals);

    totals->result->totals.deliveries = totals->awaited.count;
    count_stacks(totals);
    if (totals->unswept) {
        keep_only_swept(totals);
        if (totals->awaited.count == 0) /* it was blocked, or the handler gave its loss */
            return;
    }
    pair_totals(&totals->run->rules, &totals->stacks, &totals->awaited);
    pair_wrong(totals, false);
    take_from_optional(totals, losses);
    pair_wrong(totals, true);
    SIM_EACH (each, totals->awaited)
        record(totals, each, &losses);
    SIM_EACH (total, totals->stacks) {
        totals->result->verdicts.all[VERDICT_WRONG] += total->count;
        if (total->count > 0)
            check_fire(
                checker_of(CHECK_WRONG_SAMPLE), NULL,
                "the totals hold more samples than there were ticks: %" PRIu64 " too many in '%s'",
                total->count, total->sample.depth ? total->sample.frames[0].name : "(program)");
    }
}
