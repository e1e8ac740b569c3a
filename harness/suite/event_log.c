/* The file holds records, each a place and a string: the events, an empty one, and the golden. */
#include "suite/event_log.h"

#include "views/event_text.h"
#include "workers/scratch.h"

#include <errno.h>

static bool note(struct event_log *log, bool worked)
{
    if (!worked && !log->error)
        log->error = errno ? errno : EIO;
    return !log->error;
}

bool event_log_open(struct event_log *log)
{
    *log = (struct event_log){.file = scratch_open()};
    return note(log, log->file != NULL);
}

void event_log_close(struct event_log *log)
{
    if (log->file)
        fclose(log->file);
    free(log->first.line);
    sim_text_free(&log->line);
    sim_text_free(&log->detail);
}

static void write_record(struct event_log *log, const char *text)
{
    note(log, fwrite(&log->place, sizeof log->place, 1, log->file) == 1 &&
                  fwrite(text, strlen(text) + 1, 1, log->file) == 1);
}

static bool read_record(struct event_log *log)
{
    return note(log, fread(&log->first.place, sizeof log->first.place, 1, log->file) == 1 &&
                         getdelim(&log->first.line, &log->first.capacity, '\0', log->file) > 0);
}

static void describe(struct event_log *log, const struct run_event *event)
{
    const char *kind = event_describe(event, &log->detail);
    const char *words[] = {event->os ? sim_thread_name(event->os) : "", kind,
                           sim_text_string(&log->detail)};

    log->place = run_place_of(event->os);
    sim_text_clear(&log->line);
    sim_text_add(&log->line, sim_duration(sim_now()).text);
    for (size_t i = 0; i < SIM_COUNT(words); i++) {
        sim_text_add(&log->line, *words[i] ? " " : "");
        sim_text_add(&log->line, words[i]);
    }
}

void event_log_record(void *data, const struct run_event *event)
{
    struct event_log *log = data;

    describe(log, event);
    write_record(log, log->line.items);
}

bool event_log_end_first(struct event_log *log, const char *golden)
{
    log->place = (struct sim_place){0};
    write_record(log, "");
    write_record(log, golden);
    return note(log, fflush(log->file) == 0);
}

bool event_log_begin_second(struct event_log *log)
{
    /* Another process may have moved the offset, and a flush makes the stream forget it. */
    return note(log, fflush(log->file) == 0 && fseek(log->file, 0, SEEK_SET) == 0);
}

static void compare_next(struct event_log *log)
{
    log->event_count++;
    log->differs = !read_record(log) || strcmp(log->first.line, sim_text_string(&log->line)) != 0 ||
                   memcmp(&log->first.place, &log->place, sizeof log->place) != 0;
}

void event_log_compare(void *data, const struct run_event *event)
{
    struct event_log *log = data;

    if (log->differs)
        return;
    describe(log, event);
    compare_next(log);
}

bool event_log_end_second(struct event_log *log, struct sim_text *first_golden)
{
    if (!log->differs) {
        sim_text_clear(&log->line);
        log->place = (struct sim_place){0};
        compare_next(log);
    }
    if (!log->differs && read_record(log))
        sim_text_add(first_golden, log->first.line);
    return !log->error;
}
