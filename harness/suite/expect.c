#include "suite/expect.h"

#include "sim/keys.h"
#include "suite/diff.h"
#include "suite/measure.h"

#include <inttypes.h>
#include <string.h>

/* Returns the first key that asks for its subject, such as "self". */
static const char *noun_of(const struct sim_expectation *expectation)
{
    const struct sim_subject_rule *rule = sim_subjects;

    while (rule->subject != expectation->subject)
        rule++;
    return rule->key.name;
}

/* ---- Names ---- */

/* `message` may be NULL. */
static bool is_among(const struct sim_expectation *expectation, const char *const *names,
                     size_t count, struct sim_text *message)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(expectation->name, names[i]) == 0)
            return true;
    if (message)
        sim_text_add_unknown(message, noun_of(expectation), expectation->name, names, count);
    return false;
}

static bool has_known_name(const struct subject *subject, const struct sim_expectation *expectation,
                           struct sim_text *message)
{
    if (expectation->subject == SIM_EXPECT_VERDICT)
        return is_among(expectation, verdict_names, VERDICT_COUNT, message);
    if (expectation->subject == SIM_EXPECT_CHECK)
        return is_among(expectation, check_names, CHECK_COUNT, message);
    if (expectation->subject != SIM_EXPECT_COUNTER)
        return true;

    SIM_AUTO run_counter_list counters = counters_create(subject->adapter);
    SIM_AUTO word_list names = {0};

    SIM_EACH (counter, counters)
        *SIM_PUSH(names) = counter->name;

    return is_among(expectation, names.items, names.count, message);
}

/* A profiler that stands in for the scenario's own need not have the same counters. */
static bool is_skipped(const struct subject *subject, const struct sim_expectation *expectation)
{
    return expectation->subject == SIM_EXPECT_COUNTER &&
           strcmp(subject->adapter->name, subject_own_profiler(subject)) != 0 &&
           !has_known_name(subject, expectation, NULL);
}

bool expect_validate(const struct subject *subject, struct sim_text *errors)
{
    bool valid = true;

    for (uint32_t i = 0; i < subject->scenario->expectation_count; i++) {
        const struct sim_expectation *expectation = &subject->scenario->expectations[i];
        SIM_AUTO struct sim_text message = {0};

        if (!is_skipped(subject, expectation) && !has_known_name(subject, expectation, &message)) {
            subject_add_error(errors, subject, expectation->name_place, sim_text_string(&message));
            valid = false;
        }
    }
    return valid;
}

bool expect_needs_samples(const struct sim_scenario *scenario)
{
    for (uint32_t i = 0; i < scenario->expectation_count; i++)
        if (scenario->expectations[i].subject == SIM_EXPECT_SAMPLES)
            return true;
    return false;
}

/* ---- Failures ---- */

static void add_part(struct sim_text *out, const char *before, const char *text)
{
    if (!text)
        return;
    sim_text_printf(out, "%s '", before);
    sim_text_add_printable(out, text);
    sim_text_add(out, "'");
}

void expect_add_subject(struct sim_text *out, const struct sim_expectation *expectation)
{
    sim_text_add(out, noun_of(expectation));
    add_part(out, "", expectation->name);
    add_part(out, " of", expectation->stack);
    add_part(out, " at", expectation->frames);
    if (expectation->line)
        sim_text_printf(out, " at line %" PRId32, expectation->line);
    if (expectation->call_line)
        sim_text_printf(out, " called from line %" PRId32, expectation->call_line);
    add_part(out, " in profile", expectation->profile);
}

/* Adds a line such as "self of 'main;parse' at line 3: 2..4". */
static void add_expectation(struct sim_text *out, const struct sim_expectation *expectation,
                            struct sim_range count)
{
    expect_add_subject(out, expectation);
    sim_text_printf(out, ": %" PRIu64, count.min);
    if (count.max == UINT64_MAX)
        sim_text_add(out, " or more");
    else if (count.max != count.min)
        sim_text_printf(out, "..%" PRIu64, count.max);
    sim_text_add(out, "\n");
}

static bool evaluate(const struct subject *subject, struct measurer *measurer,
                     const struct sim_expectation *expectation, struct sim_text *failures)
{
    struct measurement found = measurer_measure(measurer, expectation);
    SIM_AUTO struct sim_text expected = {0}, actual = {0};

    if (found.count >= expectation->count.min && found.count <= expectation->count.max)
        return true;
    subject_add_error(failures, subject, expectation->place,
                      found.stack_missing ? "this expectation fails: the run has no such stack"
                                          : "this expectation fails");
    add_expectation(&expected, expectation, expectation->count);
    add_expectation(&actual, expectation, (struct sim_range){found.count, found.count});
    diff_unified(failures, NULL, expected.items, actual.items);
    return false;
}

bool expect_evaluate(const struct subject *subject, const struct run_result *result,
                     struct sim_text *failures)
{
    struct measurer measurer;
    bool held = true;

    measurer_init(&measurer, result);
    for (uint32_t i = 0; i < subject->scenario->expectation_count; i++) {
        const struct sim_expectation *expectation = &subject->scenario->expectations[i];

        if (!expectation->seeds && !is_skipped(subject, expectation))
            held &= evaluate(subject, &measurer, expectation, failures);
    }
    measurer_free(&measurer);
    return held;
}
