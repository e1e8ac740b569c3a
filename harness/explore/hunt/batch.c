#include "explore/hunt/batch.h"

#include "workers/guard.h"
#include "workers/interrupt.h"
#include "workers/pool.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *ending_name(unsigned ending)
{
    if (ending < CHECK_COUNT)
        return check_names[ending];
    return ending == ENDED_IN_HANG ? "hang" : "crash";
}

void batch_init(struct batch *batch, const struct quarry *quarry, size_t record_capacity,
                size_t menu_capacity)
{
    size_t board_bytes = sizeof(struct board) + (record_capacity + 1) * sizeof(struct run_record);

    *batch = (struct batch){.mapped_bytes = board_bytes + menu_capacity * sizeof(struct menu),
                            .quarry = *quarry};
    batch->board = pool_share(batch->mapped_bytes);
    batch->board->record_capacity = record_capacity;
    batch->board->tape.menus = (struct menu *)((char *)batch->board + board_bytes);
    batch->board->tape.menu_capacity = menu_capacity;
}

void batch_free(struct batch *batch)
{
    munmap(batch->board, batch->mapped_bytes);
}

struct plan batch_plan(const struct batch *batch)
{
    return (struct plan){.blocks = batch->quarry.blocks, .faults = batch->quarry.faults};
}

void batch_set_scenario(struct batch *batch, const struct sim_scenario *scenario)
{
    sim_compiler_free(batch->compiler);
    batch->compiler = NULL;
    batch->quarry.scenario = scenario;
}

static unsigned ending_of(const struct run_result *result)
{
    unsigned first = ENDED_WELL;

    for (unsigned check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0 &&
            (first == ENDED_WELL ||
             result->violations[check].time_ns < result->violations[first].time_ns))
            first = check;
    return first;
}

static void run_here(struct batch *batch, const struct plan *plan)
{
    struct board *board = batch->board;
    struct director director;
    struct run_result result;

    if (!batch->compiler)
        batch->compiler = sim_compiler_create(batch->quarry.scenario);
    director_begin(&director, plan, &board->tape);

    struct run_request request = {.scenario = batch->quarry.scenario,
                                  .adapter = batch->quarry.adapter,
                                  .seed = batch->quarry.seed,
                                  .compiler = batch->compiler,
                                  .checks_only = true};
    director_steer(&director, &request);
    run_scenario(&request, &result);
    director_end(&director);

    for (size_t i = 0; i < result.counters.count && i < TRACKED_COUNTERS; i++)
        board->last.counters_reached[i / 64] |= (uint64_t)(result.counters.items[i].count > 0)
                                                << i % 64;
    board->last.silence = result.silence;
    board->resources = result.resources;
    board->ending = ending_of(&result);
    run_result_free(&result);
}

static void add_record(struct board *board)
{
    board->last.hash = board->tape.tally.hash;
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        board->last.points[kind] = (uint32_t)board->tape.tally.points[kind];
    board->records[board->record_count++] = board->last;
}

struct lone_run {
    struct batch *batch;
    const struct plan *plan;
};

static void run_in_fork(void *data)
{
    struct lone_run *run = data;

    guard_start("", "");
    run_here(run->batch, run->plan);
}

bool batch_rehearse(struct batch *batch, const struct plan *plan)
{
    struct board *board = batch->board;

    if (board->record_count == board->record_capacity || interrupt_seen() ||
        (batch->deadline_ns && pool_now_ns() > batch->deadline_ns)) {
        board->cut_short = true;
        return false;
    }
    board->last = (struct run_record){0};
    board->ending = ENDED_IN_CRASH; /* unless the run lives to say otherwise */
    if (batch->quarry.adapter->claims & PROFSIM_NO_STATIC_STATE)
        run_here(batch, plan);
    else
        pool_call_forked(run_in_fork, &(struct lone_run){batch, plan});
    return board->ending == ENDED_WELL;
}

bool batch_run(struct batch *batch, const struct plan *plan)
{
    if (!batch_rehearse(batch, plan))
        return false;
    add_record(batch->board);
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
    guard_hush();
    guard_flag_hang(&forked->batch->board->hung);
    if (forked->batch->patience_ns)
        guard_set_patience(forked->batch->patience_ns);
    guard_start("", "");
    forked->work(forked->batch, forked->data);
}

unsigned batch_fork(struct batch *batch, void (*work)(struct batch *batch, void *data), void *data)
{
    struct board *board = batch->board;

    board->record_count = 0;
    board->cut_short = board->menu_cut = board->hung = false;
    board->ending = ENDED_WELL;
    if (!pool_call_forked(work_quietly, &(struct forked_work){batch, work, data}) &&
        board->ending == ENDED_WELL)
        board->ending = ENDED_IN_CRASH; /* between runs, as when one has damaged the heap */
    if (board->hung)
        board->ending = ENDED_IN_HANG;
    if (board->ending != ENDED_WELL)
        add_record(board);
    return board->ending;
}
