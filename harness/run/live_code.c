/* The VM hands out an isolate's addresses upwards and reuses a block only from its start, so a list
 * in order of first use is sorted and needs no eviction. */
#include "run/live_code.h"

#include <assert.h>

struct isolate_code {
    code_block_list blocks;
    size_t live_count;
};

struct code_block code_block_of(const struct sim_code *code)
{
    return (struct code_block){code->start, code->size, code->function.name, code->optimized};
}

static void put(struct live_code *live, struct isolate_code *isolate, struct code_block block)
{
    uint64_t *position = sim_map_at(&live->by_start, block.start);

    if (!*position) {
        *SIM_PUSH(isolate->blocks) = (struct code_block){0};
        *position = isolate->blocks.count;
    }
    assert(*position <= isolate->blocks.count); /* isolates share no address */

    struct code_block *slot = &isolate->blocks.items[*position - 1];
    isolate->live_count += block.size > 0;
    isolate->live_count -= slot->size > 0;
    *slot = block;
}

void live_code_apply(struct live_code *live, const struct sim_vm_thread *thread,
                     const struct sim_code_event *event)
{
    uint64_t *position = sim_map_at(&live->by_script, (uintptr_t)thread->isolate->script);

    if (!*position) {
        *SIM_PUSH(live->isolates) = (struct isolate_code){0};
        *position = live->isolates.count;
    }

    struct isolate_code *isolate = &live->isolates.items[*position - 1];
    if (event->change == SIM_CODE_CREATED || event->change == SIM_CODE_MOVED)
        put(live, isolate, code_block_of(event->code));
    else if (event->change == SIM_CODE_FREED)
        put(live, isolate, (struct code_block){.start = event->code->start});
}

size_t live_code_list(const struct live_code *live, const struct sim_vm_thread *thread,
                      uintptr_t start, size_t most, code_block_list *out)
{
    const uint64_t *position = sim_map_find(&live->by_script, (uintptr_t)thread->isolate->script);

    if (!position)
        return 0;

    const struct isolate_code *isolate = &live->isolates.items[*position - 1];
    const uint64_t *middle = start ? sim_map_find(&live->by_start, start) : NULL;
    size_t i = isolate->live_count > most && middle && *middle > most / 2 ? *middle - most / 2 : 0;

    for (; i < isolate->blocks.count && out->count < most; i++)
        if (isolate->blocks.items[i].size > 0)
            *SIM_PUSH(*out) = isolate->blocks.items[i];
    return isolate->live_count;
}

void live_code_free(struct live_code *live)
{
    SIM_EACH (isolate, live->isolates)
        free(isolate->blocks.items);
    free(live->isolates.items);
    sim_map_free(&live->by_script);
    sim_map_free(&live->by_start);
}
