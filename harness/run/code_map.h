/* Which code stands where, as the VM has announced it, so code that died unannounced is still in
 * it. It names the addresses of a profiler that names none itself, and lists the code around a
 * tick. All zeros is an empty map. */
#ifndef HARNESS_CODE_MAP_H
#define HARNESS_CODE_MAP_H

#include "run/event.h"

/* As a moment: the latest code that has stood at an address, though it may have been freed. */
#define CODE_LATEST UINT64_MAX

struct code_map {
    bool remembers; /* code that has been replaced, for questions about the past */
    SIM_ARRAY(struct code_slot *) slots; /* by address */
    SIM_ARRAY(struct isolate_code) isolates;
    struct sim_arena arena;
    SIM_ARRAY(struct profsim_frame) frames;
};

/* Takes an EVENT_CODE or an EVENT_C_CODE. */
void code_map_apply(struct code_map *map, const struct run_event *event);
void code_map_free(struct code_map *map);

/* Returns the code that stood at the address at that moment, or NULL. */
const struct sim_code *code_map_find(const struct code_map *map, uintptr_t address,
                                     uint64_t moment);

/* Turns addresses into frames, which hold until the next call. One in no code is "(unknown)". */
struct profsim_sample code_map_name(struct code_map *map, const struct profsim_sample *sample,
                                    uint64_t moment, unsigned claims);

/* For a sample that code_map_name returned: its first address in the real process's code, or NULL.
 */
static inline const void *code_map_stray(const struct profsim_sample *named)
{
    return (const void *)named->reserved[0];
}

/* Tells the user what that means. */
extern const char code_map_stray_advice[];

struct code_block {
    uintptr_t start;
    size_t size;
    const char *name;
    bool optimized;
};

typedef SIM_ARRAY(struct code_block) code_block_list;

struct code_block code_block_of(const struct sim_code *code);

/* Adds up to `most` of the isolate's blocks, by address, around the one that begins at `start`.
 * Returns how many the isolate has in all. */
size_t code_map_list(const struct code_map *map, const struct run_isolate *isolate, uintptr_t start,
                     size_t most, code_block_list *out);

/* Returns the line and the inlined function that an address in the code falls in. */
struct sim_line_row code_row_at(const struct sim_code *code, uintptr_t address);

/* Returns the function that a row is in. If that is inlined, the row moves out to its call. */
const struct sim_function *code_leave_function(const struct sim_code *code,
                                               struct sim_line_row *row);

#endif
