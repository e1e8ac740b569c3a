/* `run --events`: a line for each event, as it happens. */
#include "views/event_text.h"
#include "views/view.h"
#include "workers/guard.h"

#include <errno.h>
#include <inttypes.h>

enum {
    NS_PER_MS = 1000000,
    HELPER_SUFFIX_WIDTH = sizeof "/thread-1" - 1, /* as the profiler's own threads are named */
    THREAD_WIDTH_MAX = 32,
    KIND_WIDTH = 17
};

struct event_list {
    struct sim_text row, detail;
    size_t thread_width;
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

static size_t widest_thread(const struct run *run)
{
    SIM_AUTO struct sim_text name = {0};
    size_t widest = 0;

    for (size_t i = 0; i < run->thread_count; i++) {
        size_t width = add_name(&name, run->threads[i].shown.name);

        widest = SIM_MAX(widest, width);
    }
    return SIM_MIN(widest + HELPER_SUFFIX_WIDTH, THREAD_WIDTH_MAX);
}

/* Each line is flushed, so that the list of a run that crashes reaches up to the crash. */
static void write_row(struct showing *showing, const char *time, const char *line,
                      const char *thread, const char *kind, const char *detail)
{
    struct event_list *list = showing->state;
    struct sim_text *row = &list->row;

    sim_text_clear(row);
    sim_text_printf(row, "%13s  %4s  ", time, line);

    size_t width = add_name(row, thread);

    sim_text_printf(row, "%*s  %-*s%s",
                    (int)(width < list->thread_width ? list->thread_width - width : 0), "",
                    *detail ? KIND_WIDTH : 0, kind, *detail ? "  " : "");
    sim_text_add_printable(row, detail);
    guard_set_waiting(true);
    if (fprintf(showing->stream, "%s\n", row->items) < 0 || fflush(showing->stream) != 0)
        showing->give_up(showing, errno);
    guard_set_waiting(false);
}

static void on_event(void *data, const struct run_event *event)
{
    struct showing *showing = data;
    struct event_list *list = showing->state;
    struct sim_place place = run_place_of(event->os);
    int saved_errno = errno; /* it is the simulated thread's */
    char time[32], line[16] = "";

    if (event->kind == EVENT_BEGIN) {
        list->thread_width = widest_thread(event->run);
        write_row(showing, "time (ms)", "line", "thread", "event", "detail");
    } else {
        const char *kind = event_describe(event, &list->detail);

        snprintf(time, sizeof time, "%" PRIu64 ".%06" PRIu64, sim_now() / NS_PER_MS,
                 sim_now() % NS_PER_MS);
        if (place.line)
            snprintf(line, sizeof line, "%" PRIu32, place.line);
        write_row(showing, time, line, event->os ? sim_thread_name(event->os) : "(process)", kind,
                  sim_text_string(&list->detail));
    }
    errno = saved_errno;
}

static void release(void *state)
{
    sim_text_free(&((struct event_list *)state)->row);
    sim_text_free(&((struct event_list *)state)->detail);
}

const struct view events_view = {.timing = VIEW_LIVE,
                                 .kinds = EVENT_BIT(EVENT_BEGIN) | EVENTS_IN_WORDS,
                                 .on_event = on_event,
                                 .state_size = sizeof(struct event_list),
                                 .release = release};
