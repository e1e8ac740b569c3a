/* The syntax of trace-event JSON. An event stays open for arguments until the next begins. */
#ifndef HARNESS_TRACE_EVENTS_H
#define HARNESS_TRACE_EVENTS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum trace_phase {
    TRACE_BEGIN = 'B',
    TRACE_END = 'E',
    TRACE_INSTANT = 'i',
    TRACE_METADATA = 'M',
};

struct trace_track {
    uint32_t pid, tid;
};

struct trace_events {
    FILE *out;
    bool has_event, has_argument;
};

void trace_events_begin(struct trace_events *events, FILE *out);
void trace_events_end(struct trace_events *events);

void trace_event(struct trace_events *events, struct trace_track track, uint64_t time_ns,
                 enum trace_phase phase, const char *category, const char *name);
/* An argument that is NULL or 0 is left out. */
void trace_text(struct trace_events *events, const char *key, const char *text);
void trace_number(struct trace_events *events, const char *key, uint64_t number);

#endif
