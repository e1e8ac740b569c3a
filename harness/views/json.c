#include "views/json.h"

#include "report/write.h"
#include "views/formats.h"
#include "views/titles.h"

#include <float.h>
#include <inttypes.h>

json_t *format_json_number(uint64_t value)
{
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_sprintf("%" PRIu64, value);
}

json_t *format_json_verdicts(const uint64_t verdicts[VERDICT_COUNT])
{
    json_t *object = json_object();

    for (size_t i = 0; i < VERDICT_COUNT; i++)
        json_object_set_new(object, verdict_names[i], format_json_number(verdicts[i]));
    return object;
}

static json_t *counters(const run_counter_list *list)
{
    json_t *object = json_object();

    SIM_EACH (counter, *list)
        json_object_set_new(object, counter->name, format_json_number(counter->count));
    return object;
}

json_t *format_json_violation(enum check check, const struct violation *violation, uint64_t runs,
                              uint64_t first_seed)
{
    json_t *object = json_object();

    json_object_set_new(object, "check", json_string(check_names[check]));
    json_object_set_new(object, "count", format_json_number(violation->count));
    json_object_set_new(object, "runs", format_json_number(runs));
    json_object_set_new(object, "seed", format_json_number(first_seed));
    json_object_set_new(object, "time_ns", format_json_number(violation->time_ns));
    json_object_set_new(object, "line", format_json_number(violation->place.line));
    json_object_set_new(object, "column", format_json_number(violation->place.column));
    json_object_set_new(object, "message",
                        report_json_string(sim_text_string(&violation->message)));
    json_object_set_new(object, "detail", report_json_string(sim_text_string(&violation->detail)));
    return object;
}

static json_t *violations(const struct run_result *result, uint64_t seed)
{
    json_t *array = json_array();

    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (result->violations[check].count > 0)
            json_array_append_new(
                array, format_json_violation(check, &result->violations[check], 1, seed));
    return array;
}

static json_t *profiles(const struct format_input *input)
{
    json_t *array = json_array();

    for (size_t i = 0; i < input->title_count; i++) {
        struct run_profile sum = titles_sum(input->profiles, input->titles[i], false);

        if (json_array_append_new(array, report_json(sum.sampled, sum.truth)) != 0)
            sim_out_of_memory();
        titles_free_sum(&sum);
    }
    return array;
}

json_t *format_json_versioned(void)
{
    json_t *object = json_object();

    json_object_set_new(object, "version", json_integer(1));
    return object;
}

json_t *format_json_object(const struct subject *subject)
{
    json_t *object = format_json_versioned();

    json_object_set_new(object, "profiler", report_json_string(subject->adapter->name));
    json_object_set_new(object, "seed", format_json_number(subject->seed));
    return object;
}

json_t *format_json_summary(const struct subject *subject, const struct run_result *result)
{
    json_t *object = format_json_object(subject);

    json_object_set_new(object, "verdicts", format_json_verdicts(result->verdicts));
    json_object_set_new(object, "counters", counters(&result->counters));
    json_object_set_new(object, "violations", violations(result, subject->seed));
    return object;
}

void format_json_add(struct sim_text *out, json_t *value)
{
    /* With more digits than a double keeps, 0.1 would print as 0.10000000000000001. */
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));

    sim_text_printf(out, "%s\n", text);
    free(text);
    json_decref(value);
}

static json_t *summary_without_run(const struct format_input *input)
{
    json_t *object = format_json_versioned();

    json_object_set_new(object, "counters", counters(input->counters));
    return object;
}

bool format_json(FILE *out, const struct format_input *input)
{
    json_t *root = input->result ? format_json_summary(input->subject, input->result)
                                 : summary_without_run(input);
    bool written = json_object_set_new(root, "profiles", profiles(input)) == 0 &&
                   json_dumpf(root, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;

    json_decref(root);
    return written;
}
