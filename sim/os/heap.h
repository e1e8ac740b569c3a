/* The blocks that the guest has allocated and not yet freed. */
#ifndef SIM_OS_HEAP_H
#define SIM_OS_HEAP_H

#include "sim/os.h"

struct sim_block {
    void *address;
    size_t bytes;
    const void *site;
    uint64_t serial;
};

void sim_heap_track(void *address, size_t bytes, const void *site);
/* Returns the block, whose address is NULL if it was not tracked. */
struct sim_block sim_heap_untrack(const void *address);
/* These two may be called in any mode. The first tracks a block, if there is one, for a guest. */
void *sim_heap_note(void *address, size_t bytes, const void *site);
struct sim_block sim_heap_forget(const void *address);
void sim_heap_finish(struct sim_os_result *result);

#endif
