#include "cli/formats.h"
#include "cli/titles.h"
#include "report/write.h"

#include <inttypes.h>

/* Jansson's functions take NULL, and fail in turn, so `whole` is all that needs watching. */
struct builder {
    bool whole;
};

static void put(struct builder *builder, json_t *object, const char *key, json_t *value)
{
    builder->whole &= json_object_set_new(object, key, value) == 0;
}

static void append(struct builder *builder, json_t *array, json_t *value)
{
    builder->whole &= json_array_append_new(array, value) == 0;
}

/* One that Jansson cannot hold, as a seed may be, is a string of its digits. */
static json_t *number(uint64_t value)
{
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_sprintf("%" PRIu64, value);
}

static json_t *verdicts(struct builder *builder, const struct run_result *result)
{
    json_t *object = json_object();

    for (size_t i = 0; i < VERDICT_COUNT; i++)
        put(builder, object, verdict_names[i], number(result->verdicts[i]));
    return object;
}

static json_t *counters(struct builder *builder, const struct run_result *result)
{
    json_t *object = json_object();

    SIM_EACH (counter, result->counters)
        put(builder, object, counter->name, number(counter->count));
    return object;
}

static json_t *violations(struct builder *builder, const struct run_result *result)
{
    json_t *array = json_array();

    for (size_t i = 0; i < CHECK_COUNT; i++) {
        const struct violation *violation = &result->violations[i];

        if (violation->count == 0)
            continue;
        json_t *object = json_object();
        put(builder, object, "check", json_string(check_names[i]));
        put(builder, object, "count", number(violation->count));
        put(builder, object, "time_ns", number(violation->time_ns));
        put(builder, object, "line", number(violation->place.line));
        put(builder, object, "column", number(violation->place.column));
        put(builder, object, "message", report_json_string(sim_text_string(&violation->message)));
        put(builder, object, "detail", report_json_string(sim_text_string(&violation->detail)));
        append(builder, array, object);
    }
    return array;
}

static json_t *profiles(struct builder *builder, const struct run_report *report)
{
    json_t *array = json_array();

    for (size_t i = 0; i < report->title_count; i++) {
        struct run_profile sum = titles_sum(report->result, report->titles[i], false);

        append(builder, array, report_json(sum.sampled, sum.truth));
        titles_free_sum(&sum);
    }
    return array;
}

bool format_json(FILE *out, const struct run_report *report)
{
    struct builder builder = {.whole = true};
    json_t *root = json_object();

    put(&builder, root, "version", json_integer(1));
    put(&builder, root, "profiler", report_json_string(report->subject->adapter->name));
    put(&builder, root, "seed", number(report->subject->seed));
    put(&builder, root, "verdicts", verdicts(&builder, report->result));
    put(&builder, root, "counters", counters(&builder, report->result));
    put(&builder, root, "violations", violations(&builder, report->result));
    put(&builder, root, "profiles", profiles(&builder, report));

    bool written =
        builder.whole && json_dumpf(root, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;
    json_decref(root);
    return written;
}
