#include "explore/hunt/batch.h"

#include "adapters/adapters.h"
#include "workers/guard.h"
#include "workers/interrupt.h"
#include "workers/pool.h"
#include "workers/program.h"
#include "workers/snapshot.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RECORDS_AHEAD = 512
};

const char *ending_name(unsigned ending)
{
    if (ending < CHECK_COUNT)
        return check_names[ending];
    return ending == ENDED_IN_HANG ? "hang" : "crash";
}

static enum isolation isolation_for(const struct hunt_target *target)
{
    if (target->passed_over & (CHECK_BIT(ENDED_IN_CRASH) | CHECK_BIT(ENDED_IN_HANG)))
        return BY_FORK;
    return target->adapter->claims & PROFSIM_NO_STATIC_STATE ? BY_CLAIM : BY_SNAPSHOT;
}

void batch_init(struct batch *batch, const struct hunt_target *target, size_t run_capacity,
                size_t offer_capacity)
{
    size_t hashes_at = sizeof(struct batch_shared) + (run_capacity + 1) * sizeof(struct run_record);
    size_t offers_at = hashes_at + (run_capacity + 1) * sizeof(uint64_t);

    *batch =
        (struct batch){.mapped_bytes = offers_at + offer_capacity * sizeof(struct alternatives),
                       .target = *target,
                       .isolation = isolation_for(target)};
    batch->shared = pool_share(batch->mapped_bytes);
    batch->shared->run_capacity = run_capacity;
    batch->shared->hashes = (uint64_t *)((char *)batch->shared + hashes_at);
    batch->shared->choices.offers = (struct alternatives *)((char *)batch->shared + offers_at);
    batch->shared->choices.offer_capacity = offer_capacity;
}

void batch_free(struct batch *batch)
{
    munmap(batch->shared, batch->mapped_bytes);
}

struct plan batch_plan(const struct batch *batch)
{
    return (struct plan){.blocks = batch->target.blocks,
                         .injects = batch->target.injects,
                         .weak_memory = batch->target.weak_memory};
}

void batch_set_scenario(struct batch *batch, const struct sim_scenario *scenario)
{
    sim_compiler_free(batch->compiler);
    batch->compiler = NULL;
    batch->target.scenario = scenario;
}

static unsigned ending_of(const struct run_result *result, check_set fired,
                          const struct hunt_target *target)
{
    check_set counted = fired & ~target->passed_over;
    unsigned first = ENDED_WELL;

    if (counted & ~target->last_resort)
        counted &= ~target->last_resort;
    for (unsigned check = 0; counted >> check; check++)
        if (counted & CHECK_BIT(check) &&
            (first == ENDED_WELL ||
             result->violations[check].time_ns < result->violations[first].time_ns))
            first = check;
    return first;
}

static void run_here(struct batch *batch, const struct plan *plan)
{
    struct batch_shared *shared = batch->shared;
    struct chooser chooser;
    struct run_result result;

    chooser_begin(&chooser, plan, &shared->choices);

    struct run_request request = {.scenario = batch->target.scenario,
                                  .adapter = instrumented_adapter(batch->target.adapter),
                                  .resets_signal = program_resets_signal_for(batch->target.adapter),
                                  .seed = batch->target.seed,
                                  .compiler = batch->compiler,
                                  .checks_only = true};
    chooser_steer(&chooser, &request);
    run_scenario(&request, &result);
    chooser_end(&chooser);

    for (size_t i = 0; i < result.counters.count && i < TRACKED_COUNTERS; i++)
        shared->last.counters_reached[i / 64] |= (uint64_t)(result.counters.items[i].count > 0)
                                                 << i % 64;
    shared->resources = result.resources;
    shared->last.fired = fired_checks(&result);
    shared->last.ended_early = run_was_cut_short(&result);
    shared->ending = ending_of(&result, shared->last.fired, &batch->target);
    shared->spoiled = !result.finished && batch->isolation == BY_CLAIM && !batch->is_last_run &&
                      shared->ending == ENDED_WELL;
    run_result_free(&result);
}

static struct run_record *record_for_last(const struct batch *batch)
{
    struct batch_shared *shared = batch->shared;
    struct run_record *next = &shared->records[shared->record_count];

    if (batch->sums_runs && shared->record_count > 0 && next[-1].fired == shared->last.fired &&
        next[-1].ended_early == shared->last.ended_early)
        return next - 1;
    /* Each page fault makes a snapshot look at all memory again, so these come in bunches. */
    if (shared->record_count % RECORDS_AHEAD == RECORDS_AHEAD / 16)
        memset(next, 0,
               SIM_MIN(RECORDS_AHEAD, shared->run_capacity - shared->record_count) * sizeof *next);
    shared->record_count++;
    *next =
        (struct run_record){.fired = shared->last.fired, .ended_early = shared->last.ended_early};
    return next;
}

static void add_record(const struct batch *batch)
{
    struct batch_shared *shared = batch->shared;
    struct run_record *record = record_for_last(batch);

    record->runs++;
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        record->points[kind] += shared->choices.tally.points[kind];
    for (size_t i = 0; i < SIM_COUNT(record->counters_reached); i++)
        record->counters_reached[i] |= shared->last.counters_reached[i];
    shared->hashes[shared->run_count++] = shared->choices.tally.hash;
}

struct lone_run {
    struct batch *batch;
    const struct plan *plan;
};

static void run_lone(void *data)
{
    struct lone_run *run = data;

    run_here(run->batch, run->plan);
}

static void run_in_fork(void *data)
{
    guard_start("", "");
    run_lone(data);
}

static void run_apart(struct batch *batch, const struct plan *plan)
{
    struct batch_shared *shared = batch->shared;

    pool_call_forked(run_in_fork, &(struct lone_run){batch, plan});
    if (shared->hung)
        shared->ending = ENDED_IN_HANG;
    if (shared->ending != ENDED_WELL && batch->target.passed_over & CHECK_BIT(shared->ending)) {
        shared->last.fired |= CHECK_BIT(shared->ending);
        shared->ending = ENDED_WELL;
        shared->hung = false;
    }
}

static void run_in_snapshot(struct batch *batch, const struct plan *plan)
{
    enum snapshot_end end = snapshot_call(run_lone, &(struct lone_run){batch, plan});

    if (end == SNAPSHOT_SPOILED) {
        batch->shared->spoiled = true;
        _exit(0);
    }
    if (end == SNAPSHOT_UNAVAILABLE)
        run_apart(batch, plan);
}

bool batch_run_uncounted(struct batch *batch, const struct plan *plan)
{
    struct batch_shared *shared = batch->shared;

    if (shared->run_count == shared->run_capacity || interrupt_seen() ||
        (batch->deadline_ns && pool_now_ns() > batch->deadline_ns)) {
        shared->cut_short = true;
        return false;
    }
    shared->last = (struct run_record){0};
    shared->ending = ENDED_IN_CRASH; /* unless the run lives to say otherwise */
    if (!batch->compiler)
        batch->compiler = sim_compiler_create(batch->target.scenario);
    if (batch->isolation == BY_FORK)
        run_apart(batch, plan);
    else if (batch->isolation == BY_SNAPSHOT && !batch->is_last_run)
        run_in_snapshot(batch, plan);
    else
        run_here(batch, plan);
    return shared->ending == ENDED_WELL && !shared->spoiled;
}

bool batch_run(struct batch *batch, const struct plan *plan)
{
    if (!batch_run_uncounted(batch, plan))
        return false;
    add_record(batch);
    return true;
}

struct forked_work {
    struct batch *batch;
    void (*work)(struct batch *batch, void *data);
    void *data;
};

static void work_quietly(void *data)
{
    struct forked_work *forked = data;
    int null = open("/dev/null", O_WRONLY);

    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
    if (null > STDERR_FILENO)
        close(null);
    guard_skip_reports();
    guard_flag_hang(&forked->batch->shared->hung);
    if (forked->batch->hang_timeout_ns)
        guard_set_hang_timeout(forked->batch->hang_timeout_ns);
    guard_start("", "");
    if (forked->batch->isolation == BY_SNAPSHOT)
        snapshot_prepare_heap();
    forked->work(forked->batch, forked->data);
}

static void fork_once(struct batch *batch, void (*work)(struct batch *batch, void *data),
                      void *data)
{
    struct batch_shared *shared = batch->shared;

    shared->run_count = shared->record_count = 0;
    shared->cut_short = shared->offer_cut = shared->hung = shared->spoiled = false;
    shared->ending = ENDED_WELL;
    if (batch->isolation == BY_SNAPSHOT)
        snapshot_prepare();
    if (!pool_call_forked(work_quietly, &(struct forked_work){batch, work, data}) &&
        shared->ending == ENDED_WELL)
        shared->ending = ENDED_IN_CRASH; /* between runs, as when one has damaged the heap */
}

unsigned batch_fork(struct batch *batch, void (*work)(struct batch *batch, void *data), void *data)
{
    struct batch_shared *shared = batch->shared;

    fork_once(batch, work, data);
    while (shared->spoiled && batch->isolation < BY_FORK) {
        batch->isolation++;
        fork_once(batch, work, data);
    }
    if (shared->hung)
        shared->ending = ENDED_IN_HANG;
    if (shared->ending != ENDED_WELL)
        add_record(batch);
    return shared->ending;
}
