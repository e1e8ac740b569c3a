#include "explore/survey.h"

#include "explore/shares.h"
#include "views/titles.h"
#include "workers/pool.h"

#include <inttypes.h>
#include <string.h>

enum {
    PPB_PER_PPM = 1000,
    PPM_PER_HUNDREDTH = 100
};

/* Of one stack's shares over the runs so far, in parts per billion. */
struct sums {
    uint64_t sampled, truth;
    __uint128_t sampled_squares;
};

struct tally {
    struct survey *survey;
    struct pool pool;
    struct sim_names stacks;     /* whose strings pass to the rows */
    SIM_ARRAY(struct sums) sums; /* numbered as the stacks are */
    struct sim_text *errors;
    enum status status;
};

static void add_command(struct sim_text *out, const struct subject *subject, uint64_t seed)
{
    struct subject_options options = *subject->options;

    options.seed = (struct option_number){true, seed};
    subject_add_command(out, "run", subject->path, &options);
}

static void add_repeat(struct sim_text *out, const struct subject *subject, uint64_t seed)
{
    sim_text_add(out, "  to repeat: ");
    add_command(out, subject, seed);
    sim_text_add(out, "\n");
}

/* ---- The runs ---- */

/* The reply is empty if the run has no profile with the title, which the first run reports. */
static void run_in_fork(void *data, size_t job, struct sim_text *reply)
{
    const struct survey *survey = ((const struct tally *)data)->survey;
    struct subject subject = *survey->subject;
    struct sim_text command = {0};
    struct run_result result;

    subject.seed += job;
    add_command(&command, &subject, subject.seed);
    subject_run(&subject, (struct run_request){0}, command.items, &result);

    struct sim_names titles = titles_of(&result.profiles);
    if (job > 0 || titles_include(&titles, survey->title))
        shares_pack(reply, &result, survey->title);
    sim_names_free(&titles);
    run_result_free(&result);
    sim_text_free(&command);
}

static void add_share(struct tally *tally, const char *stack, struct share share)
{
    size_t index = sim_names_find(&tally->stacks, stack);

    if (index == SIM_NO_NAME) {
        index = sim_names_add(&tally->stacks, sim_copy_string(stack));
        *SIM_PUSH(tally->sums) = (struct sums){0};
    }

    struct sums *sums = &tally->sums.items[index];
    sums->sampled += share.sampled_ppb;
    sums->truth += share.true_ppb;
    sums->sampled_squares += (__uint128_t)share.sampled_ppb * share.sampled_ppb;
}

static void add_run(struct tally *tally, uint64_t seed, const struct sim_text *reply)
{
    struct survey *survey = tally->survey;
    struct shares_heading heading = shares_heading_of(reply);
    struct share share;
    size_t offset = 0;

    if (heading.samples < survey->samples.min)
        survey->samples.min = heading.samples;
    if (heading.samples > survey->samples.max)
        survey->samples.max = heading.samples;
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        uint64_t count = heading.violations[check].count;

        if (count > 0 && survey->fired[check].runs++ == 0) {
            survey->fired[check].first_seed = seed;
            survey->fired[check].violation = shares_violation(reply, check);
        } else {
            survey->fired[check].violation.count += count;
        }
    }
    for (const char *stack; (stack = shares_next(reply, &offset, &share));)
        add_share(tally, stack, share);
}

static void describe_loss(struct tally *tally, uint64_t seed, const struct pool_result *result)
{
    const struct subject *subject = tally->survey->subject;
    struct sim_text end = {0};

    pool_describe_end(&end, &tally->pool, result);
    file_error(tally->errors, subject->path, "the run with seed %" PRIu64 " %s", seed, end.items);
    add_repeat(tally->errors, subject, seed);
    sim_text_free(&end);
}

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct tally *tally = data;
    uint64_t seed = tally->survey->subject->seed + job;

    if (result->end == POOL_DONE && result->reply.count > 0) {
        add_run(tally, seed, &result->reply);
        return true;
    }
    sim_text_add(tally->errors, sim_text_string(&result->log));
    if (result->end != POOL_DONE)
        describe_loss(tally, seed, result);
    tally->status =
        result->end == POOL_DONE || result->end == POOL_NOT_RUN ? STATUS_BAD : STATUS_FAILED;
    return false;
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
    struct tally tally = {.survey = survey, .errors = errors};

    tally.pool = (struct pool){.job_count = survey->seed_count,
                               .worker_count = survey->worker_count,
                               .work = run_in_fork,
                               .collect = collect,
                               .data = &tally};
    survey->samples.min = UINT64_MAX;
    pool_run(&tally.pool);
    for (size_t i = 0; i < tally.sums.count; i++)
        *SIM_PUSH(survey->rows) =
            row_of(tally.stacks.items[i], &tally.sums.items[i], survey->seed_count);
    if (survey->rows.count > 0)
        qsort(survey->rows.items, survey->rows.count, sizeof *survey->rows.items, by_true_share);
    sim_names_free(&tally.stacks);
    free(tally.sums.items);
    return tally.status;
}

void survey_free(struct survey *survey)
{
    SIM_EACH (row, survey->rows)
        free(row->stack);
    free(survey->rows.items);
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        sim_text_free(&survey->fired[check].violation.message);
        sim_text_free(&survey->fired[check].violation.detail);
    }
    *survey = (struct survey){0};
}

/* ---- In words ---- */

bool survey_describe_check(struct sim_text *out, const struct survey *survey, enum check check)
{
    if (survey->fired[check].runs == 0)
        return false;
    file_error(out, survey->subject->path, "%s fired with %" PRIu64 " of %" PRIu64 " seeds",
               check_names[check], survey->fired[check].runs, survey->seed_count);
    add_repeat(out, survey->subject, survey->fired[check].first_seed);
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
