/* Splits a hunt into jobs, and adds up their runs in order. */
#include "explore/hunt/hunt.h"

#include "explore/hunt/distinct.h"
#include "run/wire.h"
#include "workers/guard.h"
#include "workers/interrupt.h"
#include "workers/pool.h"
#include "workers/progress.h"

#include <inttypes.h>
#include <string.h>

enum {
    POINTS_PER_JOB = 1 << 21,
    POINTS_PER_SHORT_JOB = 1 << 18,
    RUNS_PER_JOB_MAX = 16384,
    GENERATED_PER_JOB = 32,
    POINTS_PER_SUBTREE = 8,
    SUBTREE_RUNS_MAX = 1 << 22,
    BUDGETED_RUNS_MIN = 10,
    JOBS_MIN = 8, /* so that a short hunt, too, has work for several workers */
};

struct hunt_state {
    const struct hunt *hunt;
    struct hunt_result *result;
    struct hunt_target target; /* which passes over each ending once that is found */
    size_t first_job; /* of the pool: a job that finds an ending is made again, to pass over it */
    bool again, ended;
    struct default_run default_run;
    uint64_t runs_wanted, runs_per_job, subtrees_per_bound, job_count;
    uint64_t deadline_ns;
    bool cut_short;
    struct distinct distinct;
    struct progress_line progress;
};

/* A reply is this, the records, the hashes, and then the schedule if a run failed. */
struct reply {
    unsigned ending;
    bool cut_short, offer_cut;
    uint64_t label;
    size_t run_count, record_count;
};

static bool is_exhaustive(const struct hunt_state *state)
{
    return state->hunt->strategy == SIM_EXHAUSTIVE;
}

/* Over all shards, job 0 is the root, and the subtrees of each bound in turn follow it. */
static uint64_t overall_job(const struct hunt_state *state, size_t job)
{
    const struct hunt *hunt = state->hunt;

    return job * hunt_shards(hunt) + hunt->shard;
}

static void do_exhaustive_job(const struct hunt_state *state, struct batch *batch, size_t job)
{
    uint64_t overall = overall_job(state, job);
    struct subtree subtree = {
        .preemptions = (overall - 1) / state->subtrees_per_bound,
        .first_point = (overall - 1) % state->subtrees_per_bound * POINTS_PER_SUBTREE,
        .point_count = POINTS_PER_SUBTREE,
    };

    batch_fork(batch, overall ? exhaustive_work : exhaustive_root_work, &subtree);
}

/* A job that would lie inside one block is left with no runs. */
static uint64_t job_start(const struct hunt_state *state, size_t job)
{
    return job < state->job_count
               ? SIM_MIN(numbered_boundary(state->hunt, job * state->runs_per_job),
                         state->runs_wanted)
               : state->runs_wanted;
}

static void do_numbered_job(const struct hunt_state *state, struct batch *batch, size_t job)
{
    struct numbered_runs runs = {state->hunt, state->default_run, job_start(state, job), 0};

    runs.count = job_start(state, job + 1) - runs.first;
    batch_fork(batch, numbered_work, &runs);
}

static void work(void *data, size_t job, struct sim_text *out)
{
    struct hunt_state *state = data;
    struct batch batch;

    distinct_free(&state->distinct); /* This is a fork, and a snapshot would copy it. */
    job += state->first_job;
    batch_init(&batch, &state->target,
               state->runs_per_job + (is_exhaustive(state) ? 0 : RUNS_PER_BLOCK),
               is_exhaustive(state) ? EXHAUSTIVE_POINTS_MAX : 0);
    batch.sums_runs = !is_exhaustive(state); /* whose last job may be counted in part */
    batch.deadline_ns = state->deadline_ns;
    (is_exhaustive(state) ? do_exhaustive_job : do_numbered_job)(state, &batch, job);

    const struct batch_shared *shared = batch.shared;
    struct reply reply = {shared->ending, shared->cut_short, shared->offer_cut,
                          shared->label,  shared->run_count, shared->record_count};
    wire_put(out, &reply, sizeof reply);
    wire_put(out, shared->records, shared->record_count * sizeof *shared->records);
    wire_put(out, shared->hashes, shared->run_count * sizeof *shared->hashes);
    if (shared->ending != ENDED_WELL)
        wire_put(out, &shared->choices.made, sizeof shared->choices.made);
    batch_free(&batch);
}

static void count_record(struct hunt_result *result, const struct run_record *record)
{
    result->runs += record->runs;
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        result->points[kind] += record->points[kind];
    for (size_t i = 0; i < SIM_COUNT(result->counters_reached); i++)
        result->counters_reached[i] |= record->counters_reached[i];
    for (check_set left = record->fired; left; left &= left - 1)
        result->runs_with[__builtin_ctzll(left)] += record->runs;
    result->ended_early += record->ended_early ? record->runs : 0;
}

/* Returns how many of the job's runs were wanted. */
static size_t count_runs(struct hunt_state *state, size_t job, const struct reply *reply,
                         const char *at)
{
    const char *hashes = at + reply->record_count * sizeof(struct run_record);
    size_t counted = 0;

    while (counted < reply->run_count && state->result->runs < state->runs_wanted) {
        struct run_record record;

        wire_get(&at, &record, sizeof record);
        count_record(state->result, &record);
        counted += record.runs;
    }
    for (size_t i = 0; i < counted; i++) {
        uint64_t hash, scenario = (job * state->runs_per_job + i) / RUNS_PER_GENERATED;

        wire_get(&hashes, &hash, sizeof hash);
        distinct_add(&state->distinct, hash + sim_mix(state->hunt->target.scenario ? 0 : scenario));
    }
    return counted;
}

static void count_distinct(struct hunt_state *state)
{
    distinct_update(&state->distinct);
    state->result->distinct = state->distinct.count;
    state->result->distinct_is_floor = state->distinct.is_floor;
}

static void keep_finding(struct hunt_state *state, const struct reply *reply, const char *records)
{
    struct finding *finding = sim_alloc(1, sizeof *finding), **last = &state->result->finding;

    while (*last)
        last = &(*last)->next;
    *last = finding;
    if (reply->ending == ENDED_IN_HANG)
        guard_set_hang_timeout(KNOWN_HANG_NS);
    finding->ending = reply->ending;
    finding->passed_over = state->target.passed_over;
    finding->run = state->result->runs + reply->run_count;
    memcpy(&finding->schedule,
           records + reply->record_count * sizeof(struct run_record) +
               reply->run_count * sizeof(uint64_t),
           sizeof finding->schedule);
    if (!state->hunt->target.scenario)
        sim_scenario_free(numbered_scenario(&state->hunt->target, reply->label / RUNS_PER_GENERATED,
                                            &finding->generated, NULL));
}

static void note_bounds_done(struct hunt_state *state, size_t job)
{
    struct hunt_result *result = state->result;

    if (!is_exhaustive(state) || state->cut_short || result->offer_cut || state->ended)
        return;
    result->complete = job + 1 == state->job_count;
    result->bounds_done = result->complete
                              ? state->hunt->bound + 1
                              : (overall_job(state, job + 1) - 1) / state->subtrees_per_bound;
}

static bool is_overdue(const struct hunt_state *state)
{
    return state->deadline_ns && pool_now_ns() > state->deadline_ns;
}

/* The jobs that have started see the same, and end by themselves. One may hold a failure. */
static bool is_closed(void *state)
{
    return is_overdue(state) || interrupt_seen();
}

static bool collect(void *data, size_t job, const struct pool_result *done)
{
    struct hunt_state *state = data;
    struct hunt_result *result = state->result;
    struct reply reply;

    if (done->end != POOL_DONE) {
        result->trouble = done->end == POOL_NOT_RUN ? strerror(done->code) : "one was killed";
        return false;
    }
    const char *at = done->reply.items;

    job += state->first_job;
    wire_get(&at, &reply, sizeof reply);
    if (reply.ending != ENDED_WELL && reply.run_count <= state->runs_wanted - result->runs) {
        /* Only a crash between runs can come again. */
        bool is_new = !(state->target.passed_over & CHECK_BIT(reply.ending));

        if (is_new)
            keep_finding(state, &reply, at);
        state->again = is_new && state->hunt->keep_going &&
                       !(state->target.last_resort & CHECK_BIT(reply.ending)) && !is_closed(state);
        state->ended = !state->again;
        if (state->again) {
            state->target.passed_over |= CHECK_BIT(reply.ending);
            state->first_job = job;
            return false;
        }
    }
    state->cut_short |= count_runs(state, job, &reply, at) < reply.run_count || reply.cut_short;
    result->offer_cut |= reply.offer_cut;
    note_bounds_done(state, job);
    if (state->progress.enabled)
        count_distinct(state);

    progress_show(&state->progress, "%" PRIu64 " runs, %" PRIu64 " distinct schedules",
                  result->runs, result->distinct);
    return !state->ended &&
           (result->runs < state->runs_wanted || (is_exhaustive(state) && !state->cut_short));
}

static void measure_work(struct batch *batch, void *default_run)
{
    batch->is_last_run = true;
    default_run_measure(batch, default_run);
}

/* A default schedule that fails is the first run of the first shard, which will say so. */
static void measure(struct hunt_state *state)
{
    struct batch batch;

    batch_init(&batch, &state->hunt->target, 1, 0);
    if (batch_fork(&batch, measure_work, &state->default_run) == ENDED_IN_HANG)
        guard_set_hang_timeout(KNOWN_HANG_NS);
    default_run_read(&state->default_run, batch.shared);
    batch_free(&batch);
}

static uint64_t count_runs_wanted(const struct hunt_state *state)
{
    struct hunt hunt = *state->hunt;
    uint64_t affordable = hunt.point_budget / (state->default_run.point_count + 1);

    if (hunt.point_budget)
        hunt.runs = SIM_MIN(hunt.runs, SIM_MAX(affordable, BUDGETED_RUNS_MIN));
    return numbered_runs_in_shard(&hunt);
}

static void divide_exhaustive(struct hunt_state *state)
{
    const struct hunt *hunt = state->hunt;
    uint64_t shards = hunt_shards(hunt);

    state->runs_per_job = SIM_MIN(state->runs_wanted, SUBTREE_RUNS_MAX - 1) + 1;
    state->subtrees_per_bound = state->default_run.point_count / POINTS_PER_SUBTREE + 1;

    uint64_t jobs = 1 + (hunt->bound + 1) * state->subtrees_per_bound;
    state->job_count = jobs / shards + (hunt->shard < jobs % shards);
    state->result->complete = state->job_count == 0;
}

static void divide_numbered(struct hunt_state *state)
{
    uint64_t points = state->default_run.point_count + 1;
    uint64_t most = state->hunt->target.scenario
                        ? SIM_MIN(POINTS_PER_JOB / points + 1, RUNS_PER_JOB_MAX)
                        : (uint64_t)GENERATED_PER_JOB * RUNS_PER_GENERATED;
    uint64_t share = state->runs_wanted / JOBS_MIN;

    /* A job's two forks cost as much as dozens of runs that need no undoing. */
    if (state->hunt->target.scenario &&
        state->hunt->target.adapter->claims & PROFSIM_NO_STATIC_STATE)
        share = SIM_MAX(share, POINTS_PER_SHORT_JOB / points);
    state->runs_per_job = SIM_MIN(most, (share / RUNS_PER_GENERATED + 1) * RUNS_PER_GENERATED);
    state->job_count =
        state->runs_wanted / state->runs_per_job + (state->runs_wanted % state->runs_per_job != 0);
}

void hunt_aim(struct hunt *hunt, const struct subject *subject)
{
    struct hunt_target *target = &hunt->target;
    check_set excused = excused_checks(subject);

    target->scenario = subject->scenario;
    target->adapter = subject->adapter;
    target->seed = hunt->schedule_seed = subject->seed;
    target->overrides =
        (struct sim_load_options){.settings = subject->options->settings.items,
                                  .setting_count = subject->options->settings.count};
    /* A scenario that must fire a check shows a known bug, and its hunt ends when that is seen. */
    target->last_resort = excused & required_checks(subject->scenario) & ~allowed_checks(subject);
    target->passed_over = excused & ~target->last_resort;
}

void hunt_run(const struct hunt *hunt, struct hunt_result *result)
{
    struct hunt_state state = {
        .hunt = hunt,
        .result = result,
        .target = hunt->target,
        .deadline_ns = hunt->time_ns ? pool_now_ns() + hunt->time_ns : 0,
    };

    *result = (struct hunt_result){0};
    progress_begin(&state.progress, hunt->progress);
    if (hunt->target.scenario)
        measure(&state);
    state.runs_wanted = count_runs_wanted(&state);
    (is_exhaustive(&state) ? divide_exhaustive : divide_numbered)(&state);
    for (state.again = state.job_count > 0; state.again;) {
        state.again = false;
        pool_run(&(struct pool){.job_count = state.job_count - state.first_job,
                                .worker_count = hunt->workers,
                                .work = work,
                                .collect = collect,
                                .is_closed = is_closed,
                                .data = &state});
    }
    result->out_of_time =
        is_overdue(&state) && result->runs < state.runs_wanted && !result->complete;
    progress_end(&state.progress);
    count_distinct(&state);
    distinct_free(&state.distinct);
}

void hunt_result_free(struct hunt_result *result)
{
    for (struct finding *finding = result->finding, *next; finding; finding = next) {
        next = finding->next;
        sim_text_free(&finding->generated);
        free(finding);
    }
}

size_t hunt_finding_count(const struct hunt_result *result)
{
    size_t count = 0;

    for (const struct finding *finding = result->finding; finding; finding = finding->next)
        count++;
    return count;
}

uint64_t hunt_point_count(const struct hunt_result *result)
{
    uint64_t points = 0;

    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        points += result->points[kind];
    return points;
}
