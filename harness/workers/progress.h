/* One line on standard error that keeps up with long work, if that is a terminal. */
#ifndef HARNESS_PROGRESS_H
#define HARNESS_PROGRESS_H

#include "sim/text.h"

#include <stdbool.h>

struct progress_line {
    bool enabled, shown;
    uint64_t began_ns, due_ns;
};

void progress_begin(struct progress_line *line, bool wanted);
/* Shows nothing for the first half second, and then at most ten times a second. */
void progress_show(struct progress_line *line, const char *format, ...) SIM_PRINTF(2, 3);
void progress_end(struct progress_line *line);

#endif
