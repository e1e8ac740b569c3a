/* The events of a first run, kept on disk, for a second run to be compared with as it goes. The two
 * runs may be in different forks of the process that opened the log. */
#ifndef HARNESS_EVENT_LOG_H
#define HARNESS_EVENT_LOG_H

#include "run/event.h"

#include <stdio.h>

enum {
    EVENTS_KEPT = 100000, /* in words. Of later ones, only the block that differs is known. */
    EVENTS_IN_BLOCK = 1000
};

/* A line in words, and where its thread stood. */
struct logged_event {
    struct sim_place place;
    char *line; /* empty if the run had ended */
    size_t capacity;
};

struct event_log {
    FILE *file;
    int error;            /* an errno, or 0 */
    uint64_t event_count; /* of the second run, up to the one that differs */
    uint64_t digest;      /* of those past EVENTS_KEPT */
    bool differs;
    struct logged_event first; /* that event, in the first run */
    struct sim_place place;    /* and in the second */
    struct sim_text line, detail;
};

/* These return false after an error. */
bool event_log_open(struct event_log *log);
bool event_log_end_first(struct event_log *log, const char *golden);
bool event_log_begin_second(struct event_log *log);
/* If the runs did not differ in an event, gives the first one's golden. */
bool event_log_end_second(struct event_log *log, struct sim_text *first_golden);

void event_log_close(struct event_log *log);

/* Each listens to EVENTS_IN_WORDS, with the log as its data. */
void event_log_record(void *data, const struct run_event *event);
void event_log_compare(void *data, const struct run_event *event);

#endif
