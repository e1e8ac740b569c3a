/* Which code stood where and when, to name the addresses of a profiler that names none itself.
 * All zeros is an empty history. */
#ifndef HARNESS_CODE_HISTORY_H
#define HARNESS_CODE_HISTORY_H

#include "profsim.h"
#include "sim/arena.h"
#include "sim/map.h"
#include "sim/memory.h"

/* As a moment: the latest code that has stood at an address, though it may have been freed. */
#define CODE_LATEST UINT64_MAX

struct code_history {
    struct sim_map by_granule; /* to the newest struct tenancy */
    struct sim_arena arena;
    SIM_ARRAY(struct profsim_frame) frames;
};

void code_history_add(struct code_history *history, const struct sim_code_event *event,
                      uint64_t moment);
/* For code that is on no true stack, and has no event. */
void code_history_add_hidden(struct code_history *history, uintptr_t start, size_t size,
                             uint64_t moment);
/* Turns addresses into frames, which hold until the next call. One in no code is "(unknown)". */
struct profsim_sample code_history_name(struct code_history *history,
                                        const struct profsim_sample *sample, uint64_t moment,
                                        unsigned claims);
void code_history_free(struct code_history *history);

/* Returns the line and the inlined function that an address in the code falls in. */
struct sim_line_row code_row_at(const struct sim_code *code, uintptr_t address);

#endif
