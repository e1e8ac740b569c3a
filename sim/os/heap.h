/* The blocks that the guest has allocated and not yet freed. */
#ifndef SIM_OS_HEAP_H
#define SIM_OS_HEAP_H

#include "sim/os.h"

struct sim_block {
    void *address;
    size_t bytes;
    const void *site;
    uint64_t serial;
    bool guarded;
};

void sim_heap_track(void *address, size_t bytes, const void *site);
/* How much to ask of the real allocator, so that a guard fits behind the guest's bytes. */
size_t sim_heap_with_guard(size_t bytes);
/* Tracks a block of that size, and writes its guard. */
void sim_heap_track_guarded(void *address, size_t bytes, const void *site);
/* Emits SIM_HEAP_OVERRUN if the block has a guard, and that has been written to. */
void sim_heap_check(struct sim_block block);
/* These return the block, whose address is NULL if it was not tracked. */
struct sim_block sim_heap_find(const void *address);
struct sim_block sim_heap_untrack(const void *address);
/* These two may be called in any mode. The first tracks a block, if there is one, for a guest. */
void *sim_heap_note(void *address, size_t bytes, const void *site);
struct sim_block sim_heap_forget(const void *address);
void sim_heap_finish(struct sim_os_result *result);

#endif
