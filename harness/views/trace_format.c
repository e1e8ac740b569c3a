#include "cli/spool.h"
#include "views/formats.h"
#include "views/trace.h"

static void *watch(const struct subject *subject, const char *title, struct run_request *request)
{
    FILE *file = spool_open();

    if (!file)
        return NULL;

    struct trace *trace = sim_alloc(1, sizeof *trace);
    trace_begin(trace, file, subject->scenario, title);
    request->observer = &trace_observer;
    request->observer_data = trace;
    return trace;
}

static void release(void *watched)
{
    struct trace *trace = watched;

    fclose(trace->events.out);
    trace_free(trace);
    free(trace);
}

const struct format_watcher format_trace_watcher = {watch, release};

bool format_trace(FILE *out, const struct format_input *input)
{
    struct trace *trace = input->watched;

    trace_end(trace, input->result->end_ns);
    return spool_copy(trace->events.out, out);
}
