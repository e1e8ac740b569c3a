/* Takes the profile that an adapter hands over inside its stop, piece by piece, and tells it to the
 * stream as one EVENT_PROFILE. */
#ifndef HARNESS_HANDOVER_H
#define HARNESS_HANDOVER_H

#include "run/event.h"

void handover_begin(const struct run *run, struct sim_arena *arena);

/* Call it when the adapter's stop has returned. */
void handover_end(const struct run_isolate *isolate);

#endif
