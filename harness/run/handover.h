/* Takes the profile that an adapter hands over inside its stop, piece by piece, and tells it to the
 * stream as one EVENT_PROFILE. */
#ifndef HARNESS_HANDOVER_H
#define HARNESS_HANDOVER_H

#include "run/event.h"

void handover_begin(const struct run *run, struct sim_arena *arena);

/* Call it when the adapter's stop has returned. */
void handover_end(const struct run_isolate *isolate);

/* What was so when a take began. */
struct part {
    struct sim_place place;
    uint64_t began_ns;
    uint64_t least_hits; /* that the parts so far must then hold */
    bool taken;          /* the adapter has succeeded */
};

/* These two go around the adapter's take, and the second judges where the part ends. */
struct part handover_begin_part(const struct run_isolate *isolate, struct sim_place place);
void handover_end_part(const struct run_isolate *isolate, const struct part *part);

#endif
