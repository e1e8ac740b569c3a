#include "explore/survey.h"

#include "report/stacks.h"
#include "run/wire.h"
#include "views/titles.h"
#include "workers/allowed.h"
#include "workers/pool.h"

#include <inttypes.h>
#include <string.h>

enum {
    RUNS_PER_JOB_MAX = 32,
    JOBS_MIN = 16, /* so that a few long runs still go to several workers */
    PPB_PER_PPM = 1000,
    PPM_PER_HUNDREDTH = 100
};

/* Of one stack in one run, in parts per billion. */
struct share {
    uint64_t sampled_ppb, true_ppb;
};

/* Of one stack's shares over the runs so far, in parts per billion. */
struct sums {
    uint64_t sampled, truth;
    __uint128_t sampled_squares;
};

struct surveying {
    struct survey *survey;
    struct sim_names stacks;     /* whose strings pass to the rows */
    SIM_ARRAY(struct sums) sums; /* numbered as the stacks are */
    struct sim_text *errors;
    enum status status;
    uint64_t runs_done;               /* whose figures have been added */
    uint64_t first_run, runs_per_job; /* of the pool */
};

static void add_command(struct sim_text *out, const struct subject *subject, uint64_t seed)
{
    struct subject_options options = *subject->options;

    options.seed = (struct option_number){true, seed};
    subject_add_command(out, "run", subject->path, &options);
}

/* ---- The runs ---- */

static uint64_t ppb_of(uint64_t part, uint64_t whole)
{
    return whole ? (uint64_t)(((__uint128_t)part * 1000000000 + whole / 2) / whole) : 0;
}

/* Puts the number of samples, and then each stack that has hits or time of its own. */
static void put_shares(struct sim_text *reply, const run_profile_list *profiles, const char *title,
                       bool under_titles)
{
    struct run_profile sum = titles_sum(profiles, title, under_titles);
    struct report_stacks *stacks = sim_allocated(report_stacks_create(sum.sampled, sum.truth));

    wire_put(reply, &stacks->items[REPORT_ROOT].total, sizeof(uint64_t));
    for (uint32_t id = REPORT_ROOT + 1; id < stacks->count; id++) {
        const struct report_stack *stack = &stacks->items[id], *whole = stack;

        if (!stack->self && !stack->true_self_ns)
            continue;

        SIM_AUTO char *path = sim_allocated(report_stacks_path(stacks, stack));

        while (whole->depth > (under_titles ? 1 : 0))
            whole = &stacks->items[whole->parent];
        wire_put(reply,
                 &(struct share){ppb_of(stack->self, whole->total),
                                 ppb_of(stack->true_self_ns, whole->true_total_ns)},
                 sizeof(struct share));
        wire_put_string(reply, path);
    }
    report_stacks_free(stacks);
    titles_free_sum(&sum);
}

/* Puts an error if the first run has no profile with the title, or else "", and then the figures.
 * Says whether the process may run the profiler again. */
static bool put_run(const struct survey *survey, uint64_t run, struct sim_text *reply)
{
    struct subject subject = *survey->subject;
    SIM_AUTO struct sim_text command = {0}, errors = {0};
    struct run_result result;
    struct sim_names titles;

    subject.seed += run;
    add_command(&command, &subject, subject.seed);
    subject_run(&subject, (struct run_request){0}, command.items, &result);

    bool finished = result.finished;

    titles_select(&result.profiles, survey->title, &titles, "profsim", &errors);
    wire_put_string(reply, run == 0 ? sim_text_string(&errors) : "");
    wire_put_result(reply, &result);
    put_shares(reply, &result.profiles, survey->title, titles.count > 1);
    sim_names_free(&titles);
    run_result_free(&result);
    return finished;
}

/* The reply has each run's part, after its length. */
static void run_in_fork(void *data, size_t job, struct sim_text *reply)
{
    const struct surveying *state = data;
    uint64_t run = state->first_run + job * state->runs_per_job;
    uint64_t end = SIM_MIN(run + state->runs_per_job, state->survey->seed_count);

    for (bool reusable = true; reusable && run < end; run++) {
        SIM_AUTO struct sim_text part = {0};

        reusable = put_run(state->survey, run, &part);
        wire_put(reply, &part.count, sizeof part.count);
        wire_put(reply, part.items, part.count);
    }
}

static void add_share(struct surveying *state, const char *stack, struct share share)
{
    size_t index = sim_names_find(&state->stacks, stack);

    if (index == SIM_NO_NAME) {
        index = sim_names_add(&state->stacks, sim_copy_string(stack));
        *SIM_PUSH(state->sums) = (struct sums){0};
    }

    struct sums *sums = &state->sums.items[index];
    sums->sampled += share.sampled_ppb;
    sums->truth += share.true_ppb;
    sums->sampled_squares += (__uint128_t)share.sampled_ppb * share.sampled_ppb;
}

static void add_run(struct surveying *state, uint64_t seed, const char *at, const char *end)
{
    struct survey *survey = state->survey;
    struct run_result result;
    struct share share;
    uint64_t samples;

    wire_get_result(&at, &result);
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        survey->runs_with[check] += result.violations[check].count > 0;
        if (violation_merge(&survey->violations[check], &result.violations[check]))
            survey->first_seeds[check] = seed;
    }
    run_result_free(&result);
    wire_get(&at, &samples, sizeof samples);
    survey->samples.min = SIM_MIN(survey->samples.min, samples);
    survey->samples.max = SIM_MAX(survey->samples.max, samples);
    while (at < end) {
        wire_get(&at, &share, sizeof share);
        add_share(state, wire_get_string(&at), share);
    }
}

static void describe_loss(struct surveying *state, uint64_t seed, const struct pool_result *result)
{
    const struct subject *subject = state->survey->subject;
    SIM_AUTO struct sim_text what = {0}, command = {0};

    sim_text_add(state->errors, sim_text_string(&result->log));
    sim_text_printf(&what, "the run with seed %" PRIu64, seed);
    add_command(&command, subject, seed);
    pool_describe_loss(state->errors, result, subject->path, what.items, command.items);
}

/* Stops the pool, with no change of status, at a job of several runs that did not make them all. */
static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct surveying *state = data;
    uint64_t first_seed = state->survey->subject->seed;
    const char *at = result->reply.items;

    if (result->end != POOL_DONE) {
        if (state->runs_per_job == 1) {
            describe_loss(state, first_seed + state->runs_done, result);
            state->status = result->end == POOL_NOT_RUN ? STATUS_BAD : STATUS_FAILED;
        }
        return false;
    }
    for (size_t length; at < result->reply.items + result->reply.count; at += length) {
        wire_get(&at, &length, sizeof length);
        if (*at) {
            sim_text_add(state->errors, at);
            state->status = STATUS_BAD;
            return false;
        }
        add_run(state, first_seed + state->runs_done++, at + 1, at + length);
    }
    return state->runs_done == state->first_run + (job + 1) * state->runs_per_job;
}

static void make_remaining_runs(struct surveying *state, uint64_t runs_per_job)
{
    uint64_t left = state->survey->seed_count - state->runs_done;

    state->first_run = state->runs_done;
    state->runs_per_job = runs_per_job;
    if (left > 0 && state->status == STATUS_OK)
        pool_run(&(struct pool){.job_count = (left - 1) / runs_per_job + 1,
                                .worker_count = state->survey->worker_count,
                                .work = run_in_fork,
                                .collect = collect,
                                .data = state});
}

/* ---- The figures ---- */

/* To the nearest, with halves away from zero. */
static int64_t divide(int64_t value, int64_t by)
{
    return (value + (value < 0 ? -by : by) / 2) / by;
}

static int64_t square_root(uint64_t value)
{
    uint64_t root = 0;

    for (uint64_t bit = 1U << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= value)
            root |= bit;
    return (int64_t)root;
}

static struct survey_row row_of(const char *stack, const struct sums *sums, uint64_t runs)
{
    int64_t sampled = (int64_t)sums->sampled, truth = (int64_t)sums->truth;
    int64_t divisor = (int64_t)runs * PPB_PER_PPM;
    __uint128_t scatter = sums->sampled_squares * runs - (__uint128_t)sums->sampled * sums->sampled;
    uint64_t variance = (uint64_t)(scatter / runs / (runs - 1));

    return (struct survey_row){.stack = (char *)stack,
                               .true_ppm = divide(truth, divisor),
                               .share_ppm = divide(sampled, divisor),
                               .bias_ppm = divide(sampled - truth, divisor),
                               .spread_ppm = divide(square_root(variance), PPB_PER_PPM)};
}

static int by_true_share(const void *left, const void *right)
{
    const struct survey_row *a = left, *b = right;

    if (a->true_ppm != b->true_ppm)
        return a->true_ppm > b->true_ppm ? -1 : 1;
    return strcmp(a->stack, b->stack);
}

enum status survey_run(struct survey *survey, struct sim_text *errors)
{
    struct surveying state = {.survey = survey, .errors = errors};

    survey->samples.min = UINT64_MAX;
    /* A fork costs more than a short run, so runs share one until that goes wrong. */
    if (survey->subject->adapter->claims & PROFSIM_NO_STATIC_STATE)
        make_remaining_runs(&state, SIM_MIN(survey->seed_count / JOBS_MIN + 1, RUNS_PER_JOB_MAX));
    make_remaining_runs(&state, 1);
    for (size_t i = 0; i < state.sums.count; i++)
        *SIM_PUSH(survey->rows) =
            row_of(state.stacks.items[i], &state.sums.items[i], survey->seed_count);
    SIM_SORT(survey->rows, by_true_share);
    sim_names_free(&state.stacks);
    free(state.sums.items);
    return state.status;
}

void survey_free(struct survey *survey)
{
    SIM_EACH (row, survey->rows)
        free(row->stack);
    free(survey->rows.items);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        violation_free(&survey->violations[check]);
    *survey = (struct survey){0};
}

/* ---- In words ---- */

bool survey_describe_check(struct sim_text *out, const struct survey *survey, enum check check)
{
    if (survey->runs_with[check] == 0 || excused_checks(survey->subject) & CHECK_BIT(check))
        return false;
    file_error(out, survey->subject->path, "%s fired with %" PRIu64 " of %" PRIu64 " seeds",
               check_names[check], survey->runs_with[check], survey->seed_count);
    sim_text_add(out, "  to repeat: ");
    add_command(out, survey->subject, survey->first_seeds[check]);
    sim_text_add(out, "\n");
    return true;
}

int32_t survey_round(int64_t ppm)
{
    return (int32_t)divide(ppm, PPM_PER_HUNDREDTH);
}

void survey_add_percent(struct sim_text *out, int32_t hundredths)
{
    sim_text_printf(out, "%s%d.%02d%%", hundredths < 0 ? "-" : "", abs(hundredths) / 100,
                    abs(hundredths) % 100);
}
