/* `run --events`: a line for each event, as it happens. */
#include "cli/output.h"
#include "cli/view.h"

#include <errno.h>
#include <inttypes.h>

enum {
    NS_PER_MS = 1000000,
    HELPER_SUFFIX_WIDTH = sizeof "/thread-1" - 1, /* as the profiler's own threads are named */
    THREAD_WIDTH_MAX = 32,
    KIND_WIDTH = 17
};

struct event_list {
    struct output output;
    struct sim_text line;
    size_t thread_width;
    int error; /* of the first write that failed */
};

/* Returns how many characters the name took. */
static size_t add_name(struct sim_text *out, const char *name)
{
    size_t start = out->count, width = 0;

    sim_text_add_printable(out, name);
    for (size_t i = start; i < out->count; i++)
        width += (out->items[i] & 0xc0) != 0x80;
    return width;
}

static size_t widest_thread(const struct sim_scenario *scenario)
{
    struct sim_text name = {0};
    size_t widest = 0;

    for (uint32_t i = 0; i < scenario->isolate_count; i++) {
        for (uint32_t t = 0; t < scenario->isolates[i].thread_count; t++) {
            size_t width = add_name(&name, scenario->isolates[i].threads[t].name);

            widest = width > widest ? width : widest;
            sim_text_clear(&name);
        }
    }
    sim_text_free(&name);
    widest += HELPER_SUFFIX_WIDTH;
    return widest < THREAD_WIDTH_MAX ? widest : THREAD_WIDTH_MAX;
}

/* Each line is flushed, so that the list of a run that crashes reaches up to the crash. */
static void write_row(struct event_list *list, const char *time, const char *line,
                      const struct run_event *event)
{
    struct sim_text *row = &list->line;

    sim_text_clear(row);
    sim_text_printf(row, "%13s  %4s  ", time, line);

    size_t width = add_name(row, *event->thread ? event->thread : "(process)");
    sim_text_printf(row, "%*s  %-*s%s",
                    (int)(width < list->thread_width ? list->thread_width - width : 0), "",
                    *event->detail ? KIND_WIDTH : 0, event->kind, *event->detail ? "  " : "");
    sim_text_add_printable(row, event->detail);
    if (fprintf(list->output.file, "%s\n", row->items) < 0 || fflush(list->output.file) != 0)
        list->error = errno;
}

static void on_event(void *data, const struct run_event *event)
{
    struct event_list *list = data;
    int saved_errno = errno; /* it is the simulated thread's */
    char time[32], line[16] = "";

    if (list->error)
        return;
    snprintf(time, sizeof time, "%" PRIu64 ".%06" PRIu64, event->time_ns / NS_PER_MS,
             event->time_ns % NS_PER_MS);
    if (event->place.line)
        snprintf(line, sizeof line, "%" PRIu32, event->place.line);
    write_row(list, time, line, event);
    errno = saved_errno;
}

static void *begin(const struct view_options *options, const struct subject *subject,
                   struct run_request *request)
{
    struct event_list *list = sim_alloc(1, sizeof *list);

    if (!output_open(&list->output, options->output)) {
        free(list);
        return NULL;
    }
    list->thread_width = widest_thread(subject->scenario);
    write_row(list, "time (ms)", "line",
              &(struct run_event){.thread = "thread", .kind = "event", .detail = "detail"});
    request->on_event = on_event;
    request->data = list;
    return list;
}

/* Even without a result the list is kept: it shows how far a replay got. */
static enum status end(void *state, const struct run_result *result)
{
    struct event_list *list = state;
    bool written = output_close(&list->output, list->error);

    sim_text_free(&list->line);
    free(list);
    return written && result ? STATUS_OK : STATUS_BAD;
}

const struct view view_events = {begin, end};
