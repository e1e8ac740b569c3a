#include "views/trace_json.h"

#include "report/write.h"

#include <inttypes.h>

void trace_events_begin(struct trace_events *events, FILE *out)
{
    *events = (struct trace_events){.out = out};
    fputs("{\"traceEvents\":[", out);
}

static void close_event(struct trace_events *events, const char *separator)
{
    if (events->has_event)
        fprintf(events->out, "%s}%s", events->has_argument ? "}" : "", separator);
    events->has_argument = false;
}

void trace_events_end(struct trace_events *events)
{
    close_event(events, "");
    fputs("\n]}\n", events->out);
}

void trace_event(struct trace_events *events, struct trace_track track, uint64_t time_ns,
                 enum trace_phase phase, const char *category, const char *name)
{
    FILE *out = events->out;

    close_event(events, ",");
    events->has_event = true;
    fprintf(out, "\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"ts\":%" PRIu64,
            (char)phase, track.pid, track.tid, time_ns / 1000);
    if (time_ns % 1000)
        fprintf(out, ".%03" PRIu64, time_ns % 1000);
    fprintf(out, "%s,\"cat\":\"%s\",\"name\":", phase == TRACE_INSTANT ? ",\"s\":\"t\"" : "",
            category);
    report_write_json_string(out, name);
}

static FILE *begin_argument(struct trace_events *events, const char *key)
{
    fprintf(events->out, ",%s\"%s\":", events->has_argument ? "" : "\"args\":{", key);
    events->has_argument = true;
    return events->out;
}

void trace_text(struct trace_events *events, const char *key, const char *text)
{
    if (text)
        report_write_json_string(begin_argument(events, key), text);
}

void trace_number(struct trace_events *events, const char *key, uint64_t number)
{
    if (number)
        fprintf(begin_argument(events, key), "%" PRIu64, number);
}
