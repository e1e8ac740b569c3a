/* Writes a run as the log of V8's --prof, from the VM's own frames and code events. */
#ifndef HARNESS_V8LOG_H
#define HARNESS_V8LOG_H

#include "run/event.h"

#include <stdio.h>

#define V8LOG_EVENTS (EVENT_BIT(EVENT_CODE) | EVENT_BIT(EVENT_TICK) | EVENT_BIT(EVENT_END))

struct v8log;

/* With a title, the log has only the ticks taken while a profile of that title ran. Errors are left
 * on the stream. */
struct v8log *v8log_begin(FILE *out, const struct sim_scenario *scenario, const char *title);

/* EVENT_END writes the last record, and frees the log. */
void v8log_on_event(struct v8log *log, const struct run_event *event);

#endif
