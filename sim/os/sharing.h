/* Finds the instructions whose plain accesses touch shared memory, so that a hunt can spend its
 * choices there. */
#ifndef SIM_OS_SHARING_H
#define SIM_OS_SHARING_H

#include "sim/os.h"

/* Returns the slot that holds the site, or else an empty one. */
static inline size_t sim_sharing_slot(const struct sim_sites *sites, uintptr_t site)
{
    size_t slot = site % SIM_SITE_SLOTS;

    while (sites->addresses[slot] && sites->addresses[slot] != site)
        slot = (slot + 1) % SIM_SITE_SLOTS;
    return slot;
}

/* These are for a run whose config has `learned`. */
void sim_sharing_begin(void);
void sim_sharing_note(uintptr_t address, size_t bytes, bool writes, const void *site);
void sim_sharing_forget(const void *start, size_t bytes);
void sim_sharing_finish(struct sim_sites *learned);

#endif
