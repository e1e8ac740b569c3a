#include "heap.h"

#include "sanitizers.h"
#include "sim/map.h"
#include "sim/memory.h"

static SIM_ARRAY(struct sim_block) blocks;
static struct sim_map index_by_address;
static uint64_t serial;

void sim_heap_track(void *address, size_t bytes, const void *site)
{
    /* The address is stale if libc itself freed the last block there, as getline may. */
    sim_heap_untrack(address);
    *SIM_PUSH(blocks) = (struct sim_block){address, bytes, site, serial++};
    *sim_map_at(&index_by_address, (uintptr_t)address) = blocks.count - 1;
}

struct sim_block sim_heap_untrack(const void *address)
{
    const uint64_t *index = address ? sim_map_find(&index_by_address, (uintptr_t)address) : NULL;

    if (!index)
        return (struct sim_block){0};

    struct sim_block block = blocks.items[*index], last = blocks.items[--blocks.count];
    blocks.items[*index] = last;
    *sim_map_find(&index_by_address, (uintptr_t)last.address) = *index;
    sim_map_remove(&index_by_address, (uintptr_t)address);
    return block;
}

void sim_heap_finish(struct sim_os_result *result)
{
    uint64_t oldest = UINT64_MAX;

    result->blocks_left = blocks.count;
    SIM_EACH (block, blocks) {
        result->bytes_left += block->bytes;
        if (block->serial < oldest) {
            oldest = block->serial;
            result->block_site = block->site;
        }
        /* The harness reports the leak, with a scenario to repeat it. */
        SIM_IF_ASAN(__lsan_ignore_object(block->address);)
        sim_map_remove(&index_by_address, (uintptr_t)block->address);
    }
    blocks.count = 0;
}
