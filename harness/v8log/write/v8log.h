/* Writes a run as the log of V8's --prof, from the VM's own frames and code events. */
#ifndef HARNESS_V8OUT_V8LOG_H
#define HARNESS_V8OUT_V8LOG_H

#include "run/observer.h"

#include <stdio.h>

struct v8log;

/* Its data is a struct v8log. */
extern const struct run_observer v8log_observer;

/* With a title, the log has only the ticks taken while a profile of that title ran. Errors are left
 * on the stream. */
struct v8log *v8log_begin(FILE *out, const struct sim_scenario *scenario, const char *title);
/* Writes the last record, and frees the log. */
void v8log_end(struct v8log *log);

#endif
