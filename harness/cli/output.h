/* Where a result goes: standard output, or a file that changes all at once or not at all.
 * Each of these prints what went wrong before it returns false. */
#ifndef HARNESS_OUTPUT_H
#define HARNESS_OUTPUT_H

#include "workers/program.h"

#include <stdio.h>

struct output {
    FILE *file;
    const char *path;
    char *target;              /* the path, with its symbolic links followed */
    struct sim_text temporary; /* empty when the target is written directly */
};

/* NULL and "-" are. */
bool output_is_stdout(const char *path);
/* Returns false if writing to `path` would overwrite `input`. */
bool output_is_not_input(const char *path, const char *input);

/* Finds out, before any work is spent on it, whether `path` can be written. It changes nothing. */
bool output_is_writable(const char *path);

/* One file may be open at a time. Devices and pipes are written directly. */
bool output_open(struct output *output, const char *path);
/* Puts the file in place if every write worked. `error` is an errno for one that did not, or 0. */
bool output_close(struct output *output, int error);
bool output_write(const char *path, const struct sim_text *text);

/* Says whether all that was ever printed has been written. It complains only once. */
bool output_flush_stdout(void);

/* Prints "profsim: error: MESSAGE" at once. Returns STATUS_BAD. */
enum status program_error(const char *format, ...) SIM_PRINTF(1, 2);

/* Prints a text on standard error, after whatever standard output still holds, and empties it. */
void program_print_errors(struct sim_text *text);

#endif
