/* What is the same for every command: the program's name, its profilers, and its statuses. */
#ifndef HARNESS_PROGRAM_H
#define HARNESS_PROGRAM_H

#include "profsim.h"
#include "sim/memory.h"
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

/* Borrowed strings; free(items) releases the list. */
typedef SIM_ARRAY(const char *) word_list;

struct option_number {
    bool given;
    uint64_t value;
};

/* Lists names by index, and returns NULL after the last. */
typedef const char *name_list_fn(size_t index);

/* Returns the name's index, or SIZE_MAX, having said in `error` what comes nearest. */
size_t name_list_find(name_list_fn *names, const char *kind, const char *wanted,
                      struct sim_text *error);

void program_init(const char *invoked_as, const struct profsim_adapter *adapter);
const char *program_name(void); /* as it was invoked */

/* The first is the default. Returns NULL after the last. */
const struct profsim_adapter *program_profiler(size_t index);
const char *program_profiler_name(size_t index);

/* A handler that the process had before main is the default profiler's, and no other's. */
static inline bool program_resets_signal_for(const struct profsim_adapter *adapter)
{
    return adapter != program_profiler(0);
}

/* Adds "PATH: error: MESSAGE", with control characters escaped. */
void file_error(struct sim_text *out, const char *path, const char *format, ...) SIM_PRINTF(3, 4);

/* The same, for an error that is about no file. It gives STATUS_BAD. */
#define command_error(out, ...) (file_error(out, "profsim", __VA_ARGS__), STATUS_BAD)

#endif
