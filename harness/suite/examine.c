#include "suite/examine.h"

#include "explore/hunt/saved.h"
#include "suite/diff.h"
#include "suite/discover.h"
#include "suite/event_log.h"
#include "suite/expect.h"
#include "suite/golden.h"
#include "suite/load.h"
#include "suite/over_seeds.h"
#include "views/event_text.h"
#include "views/violation.h"

#include <inttypes.h>

struct examination {
    const struct check_options *options;
    struct subject subject;
    struct sim_text repeat_command;
    struct event_log events;
    struct outcome *outcome;
};

static void fail_on_log(const struct examination *exam, struct outcome *outcome)
{
    file_error(&outcome->errors, exam->subject.path,
               "cannot keep the run's events in a temporary file (see TMPDIR): %s",
               strerror(exam->events.error));
    outcome_fail(outcome, STATUS_BAD, "no temporary file");
}

/* A scenario's own profiler is always held to what the scenario says. */
static bool is_taken_as_is(const struct examination *exam)
{
    return exam->options->as_is &&
           strcmp(exam->subject.adapter->name, subject_own_profiler(&exam->subject)) != 0;
}

/* ---- In a fork: the runs ---- */

static void run_once(struct examination *exam, void (*on_event)(void *, const struct run_event *),
                     struct run_result *result, struct sim_text *golden)
{
    struct run_request request = {
        .list_samples = expect_needs_samples(exam->subject.scenario),
        .listener = {EVENTS_IN_WORDS, on_event, &exam->events},
    };

    subject_run(&exam->subject, request, exam->repeat_command.items, result);
    golden_add_run(golden, exam->subject.adapter->name, result);
}

/* Says whether this process may run the profiler again. */
static bool run_first(struct examination *exam, struct outcome *outcome)
{
    const struct subject *subject = &exam->subject;
    struct run_result result;

    run_once(exam, event_log_record, &result, &outcome->golden);
    if (!event_log_end_first(&exam->events, outcome->golden.items))
        fail_on_log(exam, outcome);
    if (!is_taken_as_is(exam)) {
        violations_describe(&outcome->failures, subject, &result, exam->repeat_command.items);
        outcome_judge(outcome, subject, &result);
    }
    if (!is_taken_as_is(exam) && !expect_evaluate(subject, &result, &outcome->failures))
        outcome_fail(outcome, STATUS_FAILED, "expect");

    bool reusable = result.finished && (subject->adapter->claims & PROFSIM_NO_STATIC_STATE);
    run_result_free(&result);
    return reusable;
}

static void add_event(struct sim_text *out, const char *label, const char *line,
                      struct sim_place place)
{
    sim_text_add(out, label);
    sim_text_add_printable(out, *line ? line : "had ended");
    if (place.line)
        sim_text_printf(out, " (line %" PRIu32 ")", place.line);
    sim_text_add(out, "\n");
}

static void describe_differing_event(const struct examination *exam, struct sim_text *out)
{
    const struct event_log *log = &exam->events;
    SIM_AUTO struct sim_text heading = {0};

    if (log->event_count > EVENTS_KEPT) {
        file_error(out, exam->subject.path,
                   "two runs differ, first in the %d events up to event %" PRIu64, EVENTS_IN_BLOCK,
                   log->event_count);
        sim_text_printf(out, "  to list them: %s --events\n", exam->repeat_command.items);
        return;
    }
    sim_text_printf(&heading, "two runs differ, first at event %" PRIu64, log->event_count);
    subject_add_error(out, &exam->subject, log->first.place.line ? log->first.place : log->place,
                      heading.items);
    add_event(out, "  first run:  ", log->first.line, log->first.place);
    add_event(out, "  second run: ", sim_text_string(&log->line), log->place);
}

static void run_second(struct examination *exam, struct outcome *outcome)
{
    SIM_AUTO struct sim_text first = {0}, second = {0};
    struct run_result result;

    if (event_log_begin_second(&exam->events)) {
        run_once(exam, event_log_compare, &result, &second);
        run_result_free(&result);
    }
    if (!event_log_end_second(&exam->events, &first)) {
        fail_on_log(exam, outcome);
    } else if (exam->events.differs) {
        describe_differing_event(exam, &outcome->failures);
        outcome_fail(outcome, STATUS_FAILED, "runs differ");
    } else if (strcmp(sim_text_string(&first), sim_text_string(&second)) != 0) {
        file_error(&outcome->failures, exam->subject.path,
                   "two runs have the same events, but the second has another result");
        diff_unified(&outcome->failures, NULL, sim_text_string(&first), sim_text_string(&second));
        outcome_fail(outcome, STATUS_FAILED, "runs differ");
    }
}

/* Job 0 is the first run, and the second too if it can be. The reply ends with a byte that says
 * whether job 1 is still needed. */
static void run_in_fork(void *data, size_t job, struct sim_text *reply)
{
    struct outcome outcome = {0};
    bool second_here = job == 1 || run_first(data, &outcome);

    if (second_here && outcome.status != STATUS_BAD)
        run_second(data, &outcome);
    outcome_pack(&outcome, reply);
    sim_text_add(reply, second_here || outcome.status == STATUS_BAD ? "n" : "y");
    outcome_free(&outcome);
}

/* ---- In the worker ---- */

static bool collect_run(void *data, size_t job, const struct pool_result *result)
{
    struct examination *exam = data;

    (void)job;
    return outcome_collect(exam->outcome, result, exam->subject.path, exam->repeat_command.items) &&
           *SIM_LAST(result->reply) == 'y';
}

static void run_twice(struct examination *exam)
{
    struct pool forks = {
        .job_count = 2,
        .worker_count = 1,
        .share_output = true,
        .work = run_in_fork,
        .collect = collect_run,
        .data = exam,
    };

    if (event_log_open(&exam->events))
        pool_run(&forks);
    else
        fail_on_log(exam, exam->outcome);
    event_log_close(&exam->events);
}

/* Leaves out the diff's heading and its context, which differ between scenarios. */
static void add_changed_lines(struct sim_text *out, const char *diff)
{
    for (const char *line = strstr(diff, "\n@@"); line; line = strchr(line + 1, '\n'))
        if (line[1] == '-' || line[1] == '+')
            sim_text_append(out, line, 1 + strcspn(line + 1, "\n"));
}

/* Changes to counters are alike if they are to the same counters, whose counts are bound to differ.
 */
static void describe_change(struct outcome *outcome, const char *path, const char *stored)
{
    SIM_AUTO struct sim_text change = {0}, diff = {0};
    bool counters_only = golden_sum_up(&change, stored, outcome->golden.items);

    diff_unified(&diff, path, stored, outcome->golden.items);
    file_error(&outcome->failures, path, "the run differs from this golden");
    sim_text_add(&outcome->failures, sim_text_string(&diff));
    outcome_remark(outcome, "%s", change.items);
    if (!counters_only)
        add_changed_lines(&change, sim_text_string(&diff));
    if (outcome->status == STATUS_OK)
        sim_text_add(&outcome->change, change.items);
}

static void describe_mismatch(const struct examination *exam, const char *path, const char *stored)
{
    struct outcome *outcome = exam->outcome;
    bool proposed = exam->options->review && outcome->status == STATUS_OK;

    if (stored)
        describe_change(outcome, path, stored);
    else
        file_error(&outcome->failures, path, "this golden is missing");
    if (proposed && !stored)
        diff_unified(&outcome->failures, path, "", outcome->golden.items);
    if (proposed)
        sim_text_add(&outcome->accepted, path);
    sim_text_add(&outcome->failures, outcome->status == STATUS_OK
                                         ? "  to accept: "
                                         : "  to accept, once all else holds: ");
    subject_add_command(&outcome->failures, "check", exam->subject.path, exam->subject.options);
    sim_text_add(&outcome->failures, is_taken_as_is(exam) ? " --as-is --update\n" : " --update\n");
    outcome_fail(outcome, STATUS_FAILED, stored ? "golden differs" : "golden missing");
}

static void settle_golden(const struct examination *exam)
{
    struct outcome *outcome = exam->outcome;
    SIM_AUTO struct sim_text path = {0}, stored = {0}, errors = {0};

    golden_add_path(&path, &exam->subject);

    enum golden_state state = golden_read(path.items, &stored, &errors);
    if (exam->options->keeps_goldens && state == GOLDEN_SOUND)
        sim_text_add(&outcome->stored, stored.items);
    if (exam->options->update && outcome->status == STATUS_OK && state != GOLDEN_UNREADABLE) {
        if (state != GOLDEN_SOUND || strcmp(stored.items, outcome->golden.items) != 0)
            sim_text_add(&outcome->accepted, path.items);
    } else if (errors.count > 0) {
        sim_text_add(&outcome->errors, errors.items);
        outcome_fail(outcome, STATUS_BAD, "bad golden");
    } else if (state == GOLDEN_MISSING || !golden_matches(stored.items, outcome->golden.items)) {
        describe_mismatch(exam, path.items, stored.items);
    }
}

static bool load(struct examination *exam, const char *path)
{
    struct sim_text *errors = &exam->outcome->errors;
    const char *extension = strrchr(path, '.');

    if (extension && strcmp(extension, ".golden") == 0) {
        file_error(errors, path, "this is a golden; name the scenario beside it");
        return false;
    }
    if (discover_has_twin(path)) {
        file_error(errors, path, "the .yaml file of the same name has the same golden; rename one");
        return false;
    }
    return subject_load(&exam->subject, path, exam->options->subject, errors) &&
           expect_validate(&exam->subject, errors) && saved_validate(&exam->subject, errors);
}

void examine(const struct check_options *options, const char *path, struct outcome *outcome)
{
    struct examination exam = {.options = options, .outcome = outcome};

    subject_add_command(&exam.repeat_command, "run", path, options->subject);
    if (load(&exam, path))
        run_twice(&exam);
    else
        outcome_fail(outcome, STATUS_BAD, "bad scenario");
    if (outcome->status == STATUS_OK && !is_taken_as_is(&exam))
        outcome_fail(outcome, over_seeds_evaluate(&exam.subject, &outcome->failures),
                     "expect over seeds");
    if (outcome->status == STATUS_OK && exam.subject.scenario->hunt.runs > 0 &&
        !is_taken_as_is(&exam))
        outcome_fail(outcome, saved_check(&exam.subject, &outcome->failures), "hunt");
    if (outcome->golden.count > 0)
        settle_golden(&exam);
    if (outcome->accepted.count == 0 && !options->keeps_goldens)
        sim_text_clear(&outcome->golden);
    subject_free(&exam.subject);
    sim_text_free(&exam.repeat_command);
}
