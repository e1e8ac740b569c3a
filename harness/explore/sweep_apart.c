#include "explore/sweep_apart.h"

#include "workers/pool.h"
#include "workers/progress.h"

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

static void run_step(const struct sweep *sweep, uint64_t step, struct run_result *result)
{
    struct run_request request = sweep->request;
    struct sim_text command = {0};

    subject_add_command(&command, "sweep", sweep->subject->path, sweep->subject->options);
    if (step != NO_STEP)
        sim_text_printf(&command, " --step %" PRIu64, step);
    request.sweep_step = step;
    subject_run(sweep->subject, request, command.items, result);
    sim_text_free(&command);
}

/* ---- A result crosses the pipe as its bytes, and then what they point to ---- */

static void pack(const struct run_result *result, struct sim_text *reply)
{
    const struct sim_map *stacks = &result->totals.by_stack;

    sim_text_append(reply, (const char *)result, sizeof *result);
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        const struct violation *violation = &result->violations[check];

        sim_text_append(reply, sim_text_string(&violation->message), violation->message.count);
        sim_text_append(reply, sim_text_string(&violation->detail), violation->detail.count);
    }
    /* A counter's name is static, and so stands at the same address on both sides. */
    SIM_EACH (counter, result->counters)
        sim_text_append(reply, (const char *)counter, sizeof *counter);
    for (size_t i = 0; i < stacks->capacity; i++)
        sim_text_append(reply, (const char *)&stacks->slots[i], sizeof stacks->slots[i]);
}

static void *take(const char **at, size_t bytes)
{
    void *copy = bytes ? memcpy(sim_alloc(bytes + 1, 1), *at, bytes) : NULL;

    *at += bytes;
    return copy;
}

static void take_text(const char **at, struct sim_text *text)
{
    text->items = take(at, text->count);
    text->capacity = text->count;
}

static void unpack(const char *at, struct run_result *result)
{
    struct sim_map *stacks = &result->totals.by_stack;

    memcpy(result, at, sizeof *result);
    at += sizeof *result;
    memset(&result->profiles, 0, sizeof result->profiles);
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        take_text(&at, &result->violations[check].message);
        take_text(&at, &result->violations[check].detail);
    }
    result->counters.items = take(&at, result->counters.count * sizeof *result->counters.items);
    result->counters.capacity = result->counters.count;
    stacks->slots = take(&at, stacks->capacity * sizeof *stacks->slots);
}

/* ---- Summing ---- */

static void add_violation(struct violation *sum, struct violation *more, uint64_t step)
{
    if (sum->count > 0 || more->count == 0) {
        sum->count += more->count;
        return;
    }
    *sum = *more;
    sum->sweep_step = step;
    *more = (struct violation){0};
}

/* Frees the result. */
static void add_step(struct run_result *sum, struct run_result *result, uint64_t step)
{
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        sum->verdicts[verdict] += result->verdicts[verdict];
        for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
            sum->verdicts_by_step[kind][verdict] += result->verdicts_by_step[kind][verdict];
    }
    sum->excused += result->excused;
    sum->limited += result->limited;
    for (size_t check = 0; check < CHECK_COUNT; check++)
        add_violation(&sum->violations[check], &result->violations[check], step);
    run_result_free(result);
}

/* The first run's ticks cannot be told apart by step, so their verdicts are no part of the sweep.
 */
static void forget_verdicts(struct run_result *result)
{
    struct violation *wrong = &result->violations[CHECK_WRONG_SAMPLE];

    memset(result->verdicts, 0, sizeof result->verdicts);
    memset(result->verdicts_by_step, 0, sizeof result->verdicts_by_step);
    result->excused = result->limited = 0;
    sim_text_free(&wrong->message);
    sim_text_free(&wrong->detail);
    *wrong = (struct violation){0};
}

/* ---- The forks ---- */

static uint64_t step_of(const struct sweep *sweep, size_t job)
{
    return sweep->request.baseline ? job + 1 : NO_STEP;
}

static void work(void *data, size_t job, struct sim_text *reply)
{
    struct run_result result;

    run_step(data, step_of(data, job), &result);
    pack(&result, reply);
    run_result_free(&result);
}

static bool collect(void *data, size_t job, const struct pool_result *ended)
{
    struct sweep *sweep = data;
    uint64_t step = step_of(sweep, job);
    struct run_result result = {0};

    if (ended->end == POOL_DONE) {
        unpack(ended->reply.items, &result);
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

void sweep_apart(const struct subject *subject, struct run_request request,
                 struct run_result *result)
{
    struct sweep sweep = {
        .subject = subject,
        .request = request,
        .pool = {.job_count = 1,
                 .share_output = true,
                 .work = work,
                 .collect = collect,
                 .data = &sweep},
        .sum = result,
    };

    *result = (struct run_result){0};
    sweep.request.compiler = sim_compiler_create(subject->scenario);
    pool_run(&sweep.pool);
    forget_verdicts(result);
    sweep.request.baseline = &result->totals;
    if (result->finished && request.sweep_step) {
        struct run_result one;

        run_step(&sweep, request.sweep_step, &one);
        add_step(result, &one, request.sweep_step);
    } else if (result->finished && result->sweep_steps > 0) {
        sweep.pool.job_count = result->sweep_steps;
        progress_begin(&sweep.progress, true);
        pool_run(&sweep.pool);
        progress_end(&sweep.progress);
    }
    sim_compiler_free(sweep.request.compiler);
}
