/* Splits a hunt into jobs, and adds up their runs in order. */
#include "explore/hunt/hunt.h"

#include "workers/guard.h"
#include "workers/interrupt.h"
#include "workers/pool.h"
#include "workers/progress.h"

#include <inttypes.h>
#include <string.h>

enum {
    STEPS_PER_JOB = 1 << 21,
    RUNS_PER_JOB_MAX = 4096,
    GENERATED_PER_JOB = 32,
    STEPS_PER_SUBTREE = 8,
    SUBTREE_RUNS_MAX = 1 << 22,
    REMEMBERED_MAX = 1 << 24,
};

struct campaign {
    const struct hunt *hunt;
    struct hunt_result *result;
    struct baseline baseline;
    uint64_t runs_wanted, runs_per_job, subtrees_per_bound, job_count;
    uint64_t deadline_ns;
    bool cut_short;
    struct sim_map seen;
    struct progress_line progress;
};

/* A reply is this, then the records, then the schedule if a run failed. */
struct reply {
    unsigned ending;
    bool cut_short, menu_cut;
    uint64_t label;
    size_t record_count;
};

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

static bool is_exhaustive(const struct campaign *campaign)
{
    return campaign->hunt->strategy == SIM_EXHAUSTIVE;
}

/* Over all shards, job 0 is the root, and the subtrees of each bound in turn follow it. */
static uint64_t overall_job(const struct campaign *campaign, size_t job)
{
    const struct hunt *hunt = campaign->hunt;

    return job * (hunt->shard_count ? hunt->shard_count : 1) + hunt->shard;
}

static void do_exhaustive_job(const struct campaign *campaign, struct batch *batch, size_t job)
{
    uint64_t overall = overall_job(campaign, job);
    struct subtree subtree = {
        .preemptions = (overall - 1) / campaign->subtrees_per_bound,
        .first_step = (overall - 1) % campaign->subtrees_per_bound * STEPS_PER_SUBTREE,
        .step_count = STEPS_PER_SUBTREE,
    };

    batch_fork(batch, overall ? exhaustive_work : exhaustive_root_work, &subtree);
}

static void do_numbered_job(const struct campaign *campaign, struct batch *batch, size_t job)
{
    struct numbered_runs runs = {campaign->hunt, campaign->baseline, job * campaign->runs_per_job,
                                 0};

    runs.count = at_most(campaign->runs_per_job, campaign->runs_wanted - runs.first);
    batch_fork(batch, numbered_work, &runs);
}

static void work(void *data, size_t job, struct sim_text *out)
{
    const struct campaign *campaign = data;
    struct batch batch;

    batch_init(&batch, &campaign->hunt->quarry, campaign->runs_per_job,
               is_exhaustive(campaign) ? EXHAUSTIVE_STEPS_MAX : 0);
    batch.deadline_ns = campaign->deadline_ns;
    (is_exhaustive(campaign) ? do_exhaustive_job : do_numbered_job)(campaign, &batch, job);

    const struct board *board = batch.board;
    struct reply reply = {board->ending, board->cut_short, board->menu_cut, board->label,
                          board->record_count};
    sim_text_append(out, (const char *)&reply, sizeof reply);
    sim_text_append(out, (const char *)board->records,
                    board->record_count * sizeof *board->records);
    if (board->ending != ENDED_WELL)
        sim_text_append(out, (const char *)&board->tape.made, sizeof board->tape.made);
    batch_free(&batch);
}

static void count_run(struct campaign *campaign, const struct run_record *record, uint64_t scenario)
{
    struct hunt_result *result = campaign->result;

    result->runs++;
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        result->points[kind] += record->points[kind];
    for (size_t i = 0; i < SIM_COUNT(result->counters_reached); i++)
        result->counters_reached[i] |= record->counters_reached[i];
    result->silence.tick_due |= record->silence.tick_due;
    result->silence.tick_raised |= record->silence.tick_raised;
    if (campaign->seen.count < REMEMBERED_MAX)
        sim_map_at(&campaign->seen, (record->hash + sim_mix(scenario)) | 1);
    else
        result->distinct_is_floor = true;
    result->distinct = campaign->seen.count;
}

static void keep_finding(struct campaign *campaign, const struct reply *reply, const char *schedule)
{
    struct finding *finding = campaign->result->finding = sim_alloc(1, sizeof *finding);

    if (reply->ending == ENDED_IN_HANG)
        guard_set_patience(KNOWN_HANG_NS);
    finding->ending = reply->ending;
    finding->run = campaign->result->runs;
    memcpy(&finding->schedule, schedule, sizeof finding->schedule);
    if (!campaign->hunt->quarry.scenario)
        generate_scenario(&finding->generated, campaign->hunt->quarry.seed,
                          reply->label / RUNS_PER_GENERATED);
}

static void note_bounds_done(struct campaign *campaign, size_t job)
{
    struct hunt_result *result = campaign->result;

    if (!is_exhaustive(campaign) || campaign->cut_short || result->menu_cut || result->finding)
        return;
    result->complete = job + 1 == campaign->job_count;
    result->bounds_done = result->complete
                              ? campaign->hunt->bound + 1
                              : (overall_job(campaign, job + 1) - 1) / campaign->subtrees_per_bound;
}

static bool collect(void *data, size_t job, const struct pool_result *done)
{
    struct campaign *campaign = data;
    struct hunt_result *result = campaign->result;
    struct reply reply;
    size_t counted = 0;

    if (done->end != POOL_DONE) {
        result->trouble = done->end == POOL_NOT_RUN ? strerror(done->code) : "one was killed";
        return false;
    }
    memcpy(&reply, done->reply.items, sizeof reply);

    const char *at = done->reply.items + sizeof reply;
    for (; counted < reply.record_count && result->runs < campaign->runs_wanted; counted++) {
        struct run_record record;

        memcpy(&record, at, sizeof record);
        at += sizeof record;
        count_run(campaign, &record,
                  campaign->hunt->quarry.scenario
                      ? 0
                      : (job * campaign->runs_per_job + counted) / RUNS_PER_GENERATED);
    }
    if (reply.ending != ENDED_WELL && counted == reply.record_count)
        keep_finding(campaign, &reply, at);
    campaign->cut_short |= reply.cut_short || counted < reply.record_count;
    result->menu_cut |= reply.menu_cut;
    note_bounds_done(campaign, job);

    progress_show(&campaign->progress, "%" PRIu64 " runs, %" PRIu64 " distinct schedules",
                  result->runs, result->distinct);
    return !result->finding && (result->runs < campaign->runs_wanted ||
                                (is_exhaustive(campaign) && !campaign->cut_short));
}

static bool is_overdue(const struct campaign *campaign)
{
    return campaign->deadline_ns && pool_now_ns() > campaign->deadline_ns;
}

/* The jobs that have started see the same, and end by themselves. One may hold a failure. */
static bool is_closed(void *campaign)
{
    return is_overdue(campaign) || interrupt_seen();
}

static void measure_work(struct batch *batch, void *baseline)
{
    baseline_measure(batch, baseline);
}

/* A default schedule that fails is the first run of the first shard, which will say so. */
static void measure(struct campaign *campaign)
{
    struct batch batch;

    batch_init(&batch, &campaign->hunt->quarry, 1, 0);
    if (batch_fork(&batch, measure_work, &campaign->baseline) == ENDED_IN_HANG)
        guard_set_patience(KNOWN_HANG_NS);
    memcpy(campaign->baseline.points, batch.board->tape.tally.points,
           sizeof campaign->baseline.points);
    campaign->baseline.steps = batch.board->tape.tally.step;
    campaign->baseline.resources = batch.board->resources;
    batch_free(&batch);
}

static void divide_exhaustive(struct campaign *campaign)
{
    const struct hunt *hunt = campaign->hunt;
    uint64_t shards = hunt->shard_count ? hunt->shard_count : 1;

    campaign->runs_per_job = at_most(campaign->runs_wanted, SUBTREE_RUNS_MAX - 1) + 1;
    campaign->subtrees_per_bound = campaign->baseline.steps / STEPS_PER_SUBTREE + 1;

    uint64_t jobs = 1 + (hunt->bound + 1) * campaign->subtrees_per_bound;
    campaign->job_count = jobs / shards + (hunt->shard < jobs % shards);
    campaign->result->complete = campaign->job_count == 0;
}

static void divide_numbered(struct campaign *campaign)
{
    uint64_t runs =
        campaign->hunt->quarry.scenario
            ? at_most(STEPS_PER_JOB / (campaign->baseline.steps + 1) + 1, RUNS_PER_JOB_MAX)
            : (uint64_t)GENERATED_PER_JOB * RUNS_PER_GENERATED;

    /* A short hunt, too, has work for several workers. */
    campaign->runs_per_job =
        at_most(runs, (campaign->runs_wanted / 16 / RUNS_PER_GENERATED + 1) * RUNS_PER_GENERATED);
    campaign->job_count = campaign->runs_wanted / campaign->runs_per_job +
                          (campaign->runs_wanted % campaign->runs_per_job != 0);
}

void hunt_run(const struct hunt *hunt, struct hunt_result *result)
{
    struct campaign campaign = {
        .hunt = hunt,
        .result = result,
        .runs_wanted = numbered_runs_in_shard(hunt),
        .deadline_ns = hunt->time_ns ? pool_now_ns() + hunt->time_ns : 0,
    };

    *result = (struct hunt_result){0};
    progress_begin(&campaign.progress, hunt->progress);
    if (hunt->quarry.scenario)
        measure(&campaign);
    (is_exhaustive(&campaign) ? divide_exhaustive : divide_numbered)(&campaign);
    if (campaign.job_count > 0)
        pool_run(&(struct pool){.job_count = campaign.job_count,
                                .worker_count = hunt->workers,
                                .work = work,
                                .collect = collect,
                                .is_closed = is_closed,
                                .data = &campaign});
    result->out_of_time =
        is_overdue(&campaign) && result->runs < campaign.runs_wanted && !result->complete;
    progress_end(&campaign.progress);
    sim_map_free(&campaign.seen);
}

void hunt_result_free(struct hunt_result *result)
{
    if (result->finding)
        sim_text_free(&result->finding->generated);
    free(result->finding);
}

uint64_t hunt_steps(const struct hunt_result *result)
{
    uint64_t steps = 0;

    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        steps += result->points[kind];
    return steps;
}
