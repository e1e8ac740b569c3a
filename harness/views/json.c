#include "views/json.h"

#include "report/write.h"
#include "views/formats.h"
#include "views/titles.h"
#include "views/violation.h"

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

static json_t *violation_json(const struct subject *subject, enum check check,
                              const struct violation *violation, uint64_t runs, uint64_t first_seed)
{
    const char *reason = allowed_reason(subject, check);
    SIM_AUTO struct sim_text detail = {0};

    violation_add_detail(&detail, violation);
    /* clang-format off */
    return json_pack("{ss so so so so so so so so so*}",
        "check", check_names[check],
        "count", format_json_number(violation->count),
        "runs", format_json_number(runs),
        "seed", format_json_number(first_seed),
        "time_ns", format_json_number(violation->time_ns),
        "line", format_json_number(violation->place.line),
        "column", format_json_number(violation->place.column),
        "message", report_json_string(sim_text_string(&violation->message)),
        "detail", report_json_string(sim_text_string(&detail)),
        "allowed", reason ? report_json_string(reason) : NULL);
    /* clang-format on */
}

json_t *format_json_violations(const struct subject *subject, const struct violation *violations,
                               const uint64_t *runs, const uint64_t *first_seeds)
{
    json_t *array = json_array();

    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (violations[check].count > 0)
            json_array_append_new(array, violation_json(subject, check, &violations[check],
                                                        runs ? runs[check] : 1,
                                                        runs ? first_seeds[check] : subject->seed));
    return array;
}

static json_t *bias(const struct delays *delays)
{
    /* clang-format off */
    return json_pack("{so so so so}",
        "deferred", format_json_number(delays->samples),
        "displaced", format_json_number(delays->displaced),
        "mean_delay_ns", format_json_number(delays->total_ns / delays->samples),
        "max_delay_ns", format_json_number(delays->max_ns));
    /* clang-format on */
}

static json_t *profiles(const struct showing *showing)
{
    json_t *array = json_array();

    for (size_t i = 0; i < showing->titles.count; i++) {
        struct run_profile sum = titles_sum(&showing->by_title[i], showing->titles.items[i], false);

        json_array_append_new(array, sim_allocated(report_json(sum.sampled, sum.truth)));
        titles_free_sum(&sum);
    }
    return array;
}

json_t *format_json_versioned(void)
{
    return json_pack("{si}", "version", 1);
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

    json_object_set_new(object, "verdicts", format_json_verdicts(result->verdicts.all));
    json_object_set_new(object, "counters", counters(&result->counters));
    json_object_set_new(object, "violations",
                        format_json_violations(subject, result->violations, NULL, NULL));
    return object;
}

void format_json_add(struct sim_text *out, json_t *value)
{
    /* With more digits than a double keeps, 0.1 would print as 0.10000000000000001. */
    SIM_AUTO char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));

    sim_text_printf(out, "%s\n", text);
    json_decref(value);
}

static bool write_json(FILE *out, const struct showing *showing)
{
    json_t *root = showing->subject ? format_json_summary(showing->subject, showing->result)
                                    : format_json_versioned();

    if (!showing->subject)
        json_object_set_new(root, "counters", counters(&showing->result->counters));
    if (showing->result->delays.samples > 0)
        json_object_set_new(root, "bias", bias(&showing->result->delays));
    json_object_set_new(root, "profiles", profiles(showing));

    bool written = json_dumpf(root, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;

    json_decref(root);
    return written;
}

const struct view json_view = {"json", {".json"}, .write = write_json};
