/* The events of a first run, kept on disk, for a second run to be compared with as it goes. The two
 * runs may be in different forks of the process that opened the trail. */
#ifndef HARNESS_TRAIL_H
#define HARNESS_TRAIL_H

#include "run/run.h"

#include <stdio.h>

struct trail {
    FILE *file;
    int error;            /* an errno, or 0 */
    uint64_t event_count; /* of the second run, up to the one that differs */
    bool differs;
    struct sim_text first, second; /* that event, packed, in each run; empty if the run had ended */
};

/* These return false after an error. */
bool trail_open(struct trail *trail);
bool trail_end_first(struct trail *trail, const char *golden);
bool trail_begin_second(struct trail *trail);
/* If the runs did not differ in an event, gives the first one's golden. */
bool trail_end_second(struct trail *trail, struct sim_text *first_golden);
void trail_close(struct trail *trail);

/* Each is an on_event whose data is the trail. */
void trail_record(void *data, const struct run_event *event);
void trail_compare(void *data, const struct run_event *event);

/* Adds a line for `first` or `second`, and returns the event's place. */
struct sim_place trail_describe(struct sim_text *out, const struct sim_text *packed);

#endif
