/* Which profiles run, and which samples belong to each. It listens to the stream for the ticks. */
#ifndef HARNESS_RECORDINGS_H
#define HARNESS_RECORDINGS_H

#include "run/event.h"

struct recordings;

struct recordings *recordings_create(struct run *run, struct sim_arena *arena);

/* These two go around the adapter's start. The first returns NULL if there is nothing to start. */
struct recording *recordings_start(struct recordings *recordings, struct run_isolate *isolate,
                                   const struct profsim_start *start);
void recordings_started(struct recordings *recordings, struct run_isolate *isolate,
                        struct recording *recording, bool succeeded);

/* Returns NULL if no profile with this title runs. */
struct recording *recordings_running(struct recordings *recordings,
                                     const struct run_isolate *isolate, const char *title);

/* These go around the adapter's stop. The first says whether there is anything to stop. */
bool recordings_stop(struct recordings *recordings, struct run_isolate *isolate, const char *title,
                     struct sim_place place);
void recordings_stopped(struct recordings *recordings, struct run_isolate *isolate);

/* Ends one that runs, of which the adapter will not be told. Nothing is asked of its profile. */
void recordings_abandon(struct recordings *recordings, struct run_isolate *isolate,
                        const char *title);

/* Lists the titles that run, in order of first start, and then gives NULL. `next` starts as 0. */
const char *recordings_next_running(const struct recordings *recordings,
                                    const struct run_isolate *isolate, size_t *next);

/* Says whether the title is NULL, or a profile with it starts, runs or stops on the isolate. */
bool recordings_cover(const struct run_isolate *isolate, const char *title);

#endif
