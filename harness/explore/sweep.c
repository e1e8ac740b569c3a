#include "explore/sweep.h"

#include "run/wire.h"
#include "workers/allowed.h"
#include "workers/pool.h"
#include "workers/progress.h"

#include <inttypes.h>

#define NO_STEP UINT64_MAX

/* How many steps a bounded sweep takes in full. Each costs a whole run if there are only totals. */
enum {
    DENSE_STEPS = 20000,
    DENSE_STEPS_APART = 200
};

struct sweep {
    const struct subject *subject;
    struct run_request request;
    size_t worker_count;
    struct pool pool;
    SIM_ARRAY(uint64_t) steps; /* one for each job */
    struct run_result *sum;
    struct progress_line progress;
};

static void run_step(const struct sweep *sweep, uint64_t step, struct run_result *result)
{
    struct run_request request = sweep->request;
    SIM_AUTO struct sim_text command = {0};

    subject_add_command(&command, "sweep", sweep->subject->path, sweep->subject->options);
    if (step && step != NO_STEP)
        sim_text_printf(&command, " --step %" PRIu64, step);
    request.sweep_step = step;
    (sweep->sum ? subject_run : subject_run_with_progress)(sweep->subject, request, command.items,
                                                           result);
}

/* Frees the result. */
static void add_step(struct run_result *sum, struct run_result *result, uint64_t step)
{
    verdict_counts_add(&sum->verdicts, &result->verdicts);
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (violation_merge(&sum->violations[check], &result->violations[check]))
            sum->violations[check].sweep_step = step;
    run_result_free(result);
}

static uint64_t step_of(const struct sweep *sweep, size_t job)
{
    return sweep->request.unswept_totals ? sweep->steps.items[job] : NO_STEP;
}

static void work(void *data, size_t job, struct sim_text *reply)
{
    struct run_result result;

    run_step(data, step_of(data, job), &result);
    wire_put_result(reply, &result);
    run_result_free(&result);
}

static bool collect(void *data, size_t job, const struct pool_result *ended)
{
    struct sweep *sweep = data;
    uint64_t step = step_of(sweep, job);
    struct run_result result = {0};

    if (ended->end == POOL_DONE) {
        wire_get_result(&(const char *){ended->reply.items}, &result);
    } else {
        struct violation *failure = &result.violations[CHECK_PROFILER_ERROR];

        failure->count = 1;
        sim_text_printf(&failure->message, "the sweep ends here, since a run %s", ended->how.items);
    }
    if (step == NO_STEP)
        *sweep->sum = result;
    else
        add_step(sweep->sum, &result, step);
    progress_show(&sweep->progress, "%zu of %zu steps", job + 1, sweep->pool.job_count);
    return ended->end == POOL_DONE;
}

static void sweep_apart(struct sweep *sweep, uint64_t step, struct run_result *result)
{
    *result = (struct run_result){0};
    sweep->sum = result;
    sweep->pool = (struct pool){.job_count = 1,
                                .worker_count = sweep->worker_count,
                                .share_output = true,
                                .work = work,
                                .collect = collect,
                                .data = sweep};
    sweep->request.compiler = sim_compiler_create(sweep->subject->scenario);
    pool_run(&sweep->pool);

    /* The first run's ticks cannot be told apart by step, so their verdicts are no part of it. */
    result->verdicts = (struct verdict_counts){0};
    violation_free(&result->violations[CHECK_WRONG_SAMPLE]);
    sweep->request.unswept_totals = &result->totals;

    /* The first run had a process of its own, so a thread that it left harms no other. */
    bool whole =
        result->finished || (!run_was_cut_short(result) &&
                             excused_checks(sweep->subject) & CHECK_BIT(CHECK_THREAD_LEFT));
    if (whole && step) {
        struct run_result one;

        run_step(sweep, step, &one);
        add_step(result, &one, step);
    } else if (whole && result->sweep_steps > 0) {
        for (uint64_t next = 1; next <= result->sweep_steps; next++)
            if (sweep_takes(sweep->request.sweep_dense, next))
                *SIM_PUSH(sweep->steps) = next;
        sweep->pool.job_count = sweep->steps.count;
        progress_begin(&sweep->progress, true);
        pool_run(&sweep->pool);
        progress_end(&sweep->progress);
    }
    free(sweep->steps.items);
    sim_compiler_free(sweep->request.compiler);
}

uint64_t sweep_run(const struct subject *subject, uint64_t step, bool bounded, size_t worker_count,
                   struct run_result *result)
{
    bool apart = subject->adapter->claims & PROFSIM_TOTALS;
    struct sweep sweep = {subject, .request.sweep = true, .worker_count = worker_count};
    uint64_t swept = 0;

    if (bounded)
        sweep.request.sweep_dense = apart ? DENSE_STEPS_APART : DENSE_STEPS;
    if (apart)
        sweep_apart(&sweep, step, result);
    else
        run_step(&sweep, step, result);
    for (size_t check = 0; step && check < CHECK_COUNT; check++)
        result->violations[check].sweep_step = step;
    for (uint64_t next = 1; bounded && next <= result->sweep_steps; next++)
        swept += sweep_takes(sweep.request.sweep_dense, next);
    return swept;
}
