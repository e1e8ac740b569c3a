/* What is the same for every command: the program's name, its profilers, and how it ends. */
#ifndef HARNESS_PROGRAM_H
#define HARNESS_PROGRAM_H

#include "profsim.h"
#include "sim/text.h"

/* In order: of several, the greatest is the program's. */
enum status {
    STATUS_OK,
    STATUS_FAILED, /* a check did */
    STATUS_BAD,    /* usage, input or output */
};

static inline enum status status_worse(enum status a, enum status b)
{
    return a > b ? a : b;
}

void program_init(const char *invoked_as, const struct profsim_adapter *adapter);
const char *program_name(void); /* as it was invoked */

/* The first is the default. Returns NULL after the last. */
const struct profsim_adapter *program_profiler(size_t index);
const char *program_profiler_name(size_t index);

/* Prints "profsim: error: MESSAGE", with control characters escaped. Returns STATUS_BAD. */
enum status program_error(const char *format, ...) SIM_PRINTF(1, 2);
/* Prints a text on standard error, after whatever standard output still holds. */
void program_print_errors(const struct sim_text *text);

#endif
