/* What each code event does to an isolate's map. Call these with the isolate locked. */
#ifndef PROF_CODE_SPACE_H
#define PROF_CODE_SPACE_H

#include "code_queue.h"

/* Takes over whatever the event owns. */
void prof_code_space_apply(struct prof_isolate *isolate, const struct prof_code_event *event);
/* Applies the queued events up to and including that number. */
void prof_code_space_catch_up(struct prof_isolate *isolate, uint64_t number);
void prof_code_space_clear(struct prof_isolate *isolate);

#endif
