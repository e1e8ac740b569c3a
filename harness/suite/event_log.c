/* The file holds records, each a place and a string: the events, an empty one, and the golden.
 * Past EVENTS_KEPT, one record stands for a block of events, and holds a digest of all so far. */
#include "suite/event_log.h"

#include "sim/map.h"
#include "sim/random.h"
#include "views/event_text.h"
#include "workers/scratch.h"

#include <errno.h>
#include <inttypes.h>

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

static void describe_digest(struct event_log *log)
{
    log->place = (struct sim_place){0};
    sim_text_clear(&log->line);
    sim_text_printf(&log->line, "%" PRIx64, log->digest);
}

/* Says whether the event ends a record, which is then the log's line and place. */
static bool take(struct event_log *log, const struct run_event *event)
{
    describe(log, event);
    if (++log->event_count <= EVENTS_KEPT)
        return true;
    log->digest = sim_mix(sim_mix(log->digest + sim_hash_string(log->line.items)) +
                          ((uint64_t)log->place.line << 32 | log->place.column));
    if (log->event_count % EVENTS_IN_BLOCK != 0)
        return false;
    describe_digest(log);
    return true;
}

void event_log_record(void *data, const struct run_event *event)
{
    struct event_log *log = data;

    if (take(log, event))
        write_record(log, log->line.items);
}

bool event_log_end_first(struct event_log *log, const char *golden)
{
    describe_digest(log);
    if (log->event_count > EVENTS_KEPT)
        write_record(log, log->line.items);
    write_record(log, "");
    write_record(log, golden);
    return note(log, fflush(log->file) == 0);
}

bool event_log_begin_second(struct event_log *log)
{
    log->event_count = log->digest = 0;
    /* Another process may have moved the offset, and a flush makes the stream forget it. */
    return note(log, fflush(log->file) == 0 && fseek(log->file, 0, SEEK_SET) == 0);
}

static void compare_next(struct event_log *log)
{
    log->differs = !read_record(log) || strcmp(log->first.line, sim_text_string(&log->line)) != 0 ||
                   memcmp(&log->first.place, &log->place, sizeof log->place) != 0;
}

void event_log_compare(void *data, const struct run_event *event)
{
    struct event_log *log = data;

    if (!log->differs && take(log, event))
        compare_next(log);
}

bool event_log_end_second(struct event_log *log, struct sim_text *first_golden)
{
    if (!log->differs && log->event_count > EVENTS_KEPT) {
        describe_digest(log);
        compare_next(log);
    }
    if (!log->differs) {
        log->event_count++;
        sim_text_clear(&log->line);
        log->place = (struct sim_place){0};
        compare_next(log);
    }
    if (!log->differs && read_record(log))
        sim_text_add(first_golden, log->first.line);
    return !log->error;
}
