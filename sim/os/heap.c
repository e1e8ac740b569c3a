#include "heap.h"

#include "accesses.h"
#include "event.h"
#include "mode.h"
#include "sim/map.h"
#include "sim/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    GRANULE_BYTES = _Alignof(max_align_t),
    REGION_BYTES = 4096,
    GUARD_BYTES = 32,
    GUARD_JUNK = 0xfd
};

static SIM_ARRAY(struct sim_block) blocks;
static uint64_t serial;

/* Where each block stands in `blocks`, counting from 1. Blocks that are neighbours in memory have
 * neighbouring entries, since a hash of each address would miss the cache in a large heap. */
struct region {
    uint32_t positions[REGION_BYTES / GRANULE_BYTES];
};
static SIM_ARRAY(struct region) regions;
static struct sim_map region_numbers;

static uint64_t region_key(const void *address)
{
    return (uintptr_t)address / REGION_BYTES + 1;
}

/* Returns NULL if no block was ever tracked near there. It allocates nothing, since the host's own
 * realloc and free come here. */
static uint32_t *position_of(const void *address)
{
    const uint64_t *number = sim_map_find(&region_numbers, region_key(address));

    return number ? &regions.items[*number]
                         .positions[(uintptr_t)address % REGION_BYTES / GRANULE_BYTES]
                  : NULL;
}

static void add_region(const void *address)
{
    *SIM_PUSH(regions) = (struct region){0};
    *sim_map_at(&region_numbers, region_key(address)) = regions.count - 1;
}

static void track(void *address, size_t bytes, const void *site, bool guarded)
{
    /* What a static object is born with lasts as long as the process, and is no leak. */
    if (sim_kernel.current->statics_begun)
        return;
    SIM_RESERVE(blocks, blocks.count + 1);
    if (!position_of(address))
        add_region(address);

    uint32_t *position = position_of(address);
    /* It is taken if a shared library freed the last block there. */
    if (*position == 0)
        *position = (uint32_t)++blocks.count;
    blocks.items[*position - 1] = (struct sim_block){address, bytes, site, serial++, guarded};
}

void sim_heap_track(void *address, size_t bytes, const void *site)
{
    track(address, bytes, site, false);
}

/* A sanitizer or Valgrind has to know where the guest's bytes really end. */
size_t sim_heap_with_guard(size_t bytes)
{
    return sim_has_tool() || bytes > SIZE_MAX - GUARD_BYTES ? bytes : bytes + GUARD_BYTES;
}

void sim_heap_track_guarded(void *address, size_t bytes, const void *site)
{
    bool guarded = sim_heap_with_guard(bytes) > bytes;

    if (guarded)
        memset((char *)address + bytes, GUARD_JUNK, GUARD_BYTES);
    track(address, bytes, site, guarded);
}

void sim_heap_check(struct sim_block block)
{
    if (!block.guarded)
        return;

    const uint8_t *guard = (const uint8_t *)block.address + block.bytes;
    if (guard[0] == GUARD_JUNK && memcmp(guard, guard + 1, GUARD_BYTES - 1) == 0)
        return;

    char text[80];
    size_t offset = block.bytes;
    while (*guard++ == GUARD_JUNK)
        offset++;
    snprintf(text, sizeof text, "at offset %zu of a block of %zu bytes", offset, block.bytes);

    struct sim_call *call = &sim_kernel.current->call, outer = *call;
    call->site = block.site;
    sim_emit_text(SIM_HEAP_OVERRUN, text);
    *call = outer;
}

struct sim_block sim_heap_find(const void *address)
{
    const uint32_t *position = position_of(address);

    return position && *position ? blocks.items[*position - 1] : (struct sim_block){0};
}

struct sim_block sim_heap_untrack(const void *address)
{
    uint32_t *position = position_of(address);

    if (!position || *position == 0)
        return (struct sim_block){0};

    struct sim_block block = blocks.items[*position - 1], last = blocks.items[--blocks.count];
    blocks.items[*position - 1] = last;
    *position_of(last.address) = *position;
    *position = 0;
    sim_accesses_forget(block.address, block.bytes);
    return block;
}

SIM_UNSANITIZED void *sim_heap_note(void *address, size_t bytes, const void *site)
{
    if (address && sim_host_enter()) {
        sim_heap_track(address, bytes, site);
        sim_to_guest();
    }
    return address;
}

SIM_UNSANITIZED struct sim_block sim_heap_forget(const void *address)
{
    if (sim_mode == SIM_OUTSIDE)
        return (struct sim_block){0};

    bool was_guest = sim_host_enter();
    struct sim_block block = sim_heap_untrack(address);

    sim_host_leave(was_guest);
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
        *position_of(block->address) = 0;
    }
    blocks.count = 0;
}
