#include "explore/sweep.h"

#include "workers/pool.h"
#include "workers/progress.h"
#include "workers/wire.h"

#include <inttypes.h>
#include <string.h>

#define NO_STEP UINT64_MAX

struct sweep {
    const struct subject *subject;
    struct run_request request;
    struct pool pool;
    struct run_result *sum;
    struct progress_line progress;
};

void sweep_add_command(struct sim_text *out, const struct subject *subject, uint64_t step)
{
    subject_add_command(out, "sweep", subject->path, subject->options);
    if (step && step != NO_STEP)
        sim_text_printf(out, " --step %" PRIu64, step);
}

static void run_step(const struct sweep *sweep, uint64_t step, struct run_result *result)
{
    struct run_request request = sweep->request;
    SIM_AUTO struct sim_text command = {0};

    sweep_add_command(&command, sweep->subject, step);
    request.sweep_step = step;
    (sweep->sum ? subject_run : subject_run_with_progress)(sweep->subject, request, command.items,
                                                           result);
}

/* Frees the result. */
static void add_step(struct run_result *sum, struct run_result *result, uint64_t step)
{
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        sum->verdicts.all[verdict] += result->verdicts.all[verdict];
        for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
            sum->verdicts.by_step[kind][verdict] += result->verdicts.by_step[kind][verdict];
    }
    sum->verdicts.excused += result->verdicts.excused;
    sum->verdicts.limited += result->verdicts.limited;
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (violation_merge(&sum->violations[check], &result->violations[check]))
            sum->violations[check].sweep_step = step;
    run_result_free(result);
}

static uint64_t step_of(const struct sweep *sweep, size_t job)
{
    return sweep->request.unswept_totals ? job + 1 : NO_STEP;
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
        sim_text_add(&failure->message, "the sweep ends here, since a run ");
        pool_describe_end(&failure->message, &sweep->pool, ended);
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
    sweep->pool = (struct pool){
        .job_count = 1, .share_output = true, .work = work, .collect = collect, .data = sweep};
    sweep->request.compiler = sim_compiler_create(sweep->subject->scenario);
    pool_run(&sweep->pool);

    /* The first run's ticks cannot be told apart by step, so their verdicts are no part of it. */
    result->verdicts = (struct verdict_counts){0};
    violation_free(&result->violations[CHECK_WRONG_SAMPLE]);
    sweep->request.unswept_totals = &result->totals;
    if (result->finished && step) {
        struct run_result one;

        run_step(sweep, step, &one);
        add_step(result, &one, step);
    } else if (result->finished && result->sweep_steps > 0) {
        sweep->pool.job_count = result->sweep_steps;
        progress_begin(&sweep->progress, true);
        pool_run(&sweep->pool);
        progress_end(&sweep->progress);
    }
    sim_compiler_free(sweep->request.compiler);
}

void sweep_run(const struct subject *subject, uint64_t step, struct run_result *result)
{
    struct sweep sweep = {subject, .request.sweep = true};

    if (subject->adapter->claims & PROFSIM_TOTALS)
        sweep_apart(&sweep, step, result);
    else
        run_step(&sweep, step, result);
}
