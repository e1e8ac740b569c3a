/* Finds the instructions whose plain accesses touch shared memory, so that a hunt can spend its
 * choices there, and the data races among them. */
#ifndef SIM_OS_SHARING_H
#define SIM_OS_SHARING_H

#include "cpu.h"

#include <string.h>

/* A library may be opened at another address in each run. So a site is known by its place in its
 * page, and by the end of its call instruction, which says how far away the callee is. */
static inline uint64_t sim_sharing_key(const void *site)
{
    uint32_t code;

    memcpy(&code, (const char *)site - sizeof code, sizeof code);
    return ((uint64_t)code + 1) * SIM_PAGE_BYTES + (uintptr_t)site % SIM_PAGE_BYTES;
}

/* Returns the slot that holds the site, or else an empty one. */
static inline size_t sim_sharing_slot(const struct sim_sites *sites, uint64_t key)
{
    size_t slot = key % SIM_SITE_SLOTS;

    while (sites->keys[slot] && sites->keys[slot] != key)
        slot = (slot + 1) % SIM_SITE_SLOTS;
    return slot;
}

static inline bool sim_sharing_reaches(const struct sim_sites *sites, const void *site,
                                       enum sim_sharing least)
{
    return sites->most_sharing[(uintptr_t)site % SIM_PAGE_BYTES] >= least &&
           sites->sharing[sim_sharing_slot(sites, sim_sharing_key(site))] >= least;
}

/* These may be called only while sim_kernel.tracks_sharing is set. */
void sim_sharing_begin(void);
void sim_sharing_note(uintptr_t address, size_t bytes, bool writes, const void *site);
void sim_sharing_free(const void *start, size_t bytes, const void *site); /* forgets, too */
void sim_sharing_forget(const void *start, size_t bytes);
bool sim_sharing_saw_any(void); /* plain access */
void sim_sharing_finish(struct sim_sites *learned);

#endif
