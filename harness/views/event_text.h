/* Events in words, which have no address in them. */
#ifndef HARNESS_EVENT_TEXT_H
#define HARNESS_EVENT_TEXT_H

#include "run/event.h"

/* The kinds that have words. */
#define EVENTS_IN_WORDS                                                                      \
    (EVENTS_OF_OS | EVENT_BIT(EVENT_CODE) | EVENT_BIT(EVENT_TRUTH) |                         \
     EVENT_BIT(EVENT_START_ASKED) | EVENT_BIT(EVENT_STOP_ASKED) | EVENT_BIT(EVENT_VERDICT) | \
     EVENT_BIT(EVENT_FLAGGED) | EVENT_BIT(EVENT_WALKED) | EVENT_BIT(EVENT_VIOLATION))

/* Returns the name of its kind, such as "signal-raised", and sets `detail`, which may be empty and
 * is not escaped. */
const char *event_describe(const struct run_event *event, struct sim_text *detail);

#endif
