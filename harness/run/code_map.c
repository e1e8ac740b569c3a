/* The VM hands out an isolate's addresses upwards, and reuses a block only from its start. So each
 * block is one slot for good, and an isolate's slots in order of first use are in order of address.
 * A free block may be joined to the one before it, whose code may then cover its slot. */
#include "run/code_map.h"

#include <dlfcn.h>

struct code_version {
    struct sim_code code;    /* its tables are the compiler's, which outlives the run */
    uint64_t created, freed; /* moments */
    const struct code_version *older;
};

struct code_slot {
    struct code_version newest;
    size_t position;  /* in its isolate */
    uint64_t covered; /* a moment, or NOT_YET */
};

struct isolate_code {
    SIM_ARRAY(struct code_slot *) slots;
    size_t live_count;
};

/* Returns how many slots start at or before the address. */
static size_t slots_up_to(const struct code_map *map, uintptr_t address)
{
    size_t low = 0, high = map->slots.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (map->slots.items[middle]->newest.code.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the last slot that starts at or before the address, or NULL. */
static struct code_slot *slot_at(const struct code_map *map, uintptr_t address)
{
    size_t count = slots_up_to(map, address);

    return count ? map->slots.items[count - 1] : NULL;
}

static struct code_slot *add_slot(struct code_map *map, struct isolate_code *isolate,
                                  uintptr_t start)
{
    struct code_slot *slot = sim_arena_alloc(&map->arena, sizeof *slot);
    size_t index = slots_up_to(map, start), later = map->slots.count - index;

    slot->position = isolate->slots.count;
    slot->covered = NOT_YET;
    *SIM_PUSH(isolate->slots) = slot;
    *SIM_PUSH(map->slots) = slot;
    memmove(&map->slots.items[index + 1], &map->slots.items[index], later * sizeof slot);
    map->slots.items[index] = slot;
    return slot;
}

static void place(struct code_map *map, struct isolate_code *isolate, const struct sim_code *code)
{
    struct code_slot *slot = slot_at(map, code->start);
    const struct code_version *older = NULL;

    if (!slot || slot->newest.code.start != code->start)
        slot = add_slot(map, isolate, code->start);
    else if (map->remembers)
        older = sim_arena_copy(&map->arena, &slot->newest, sizeof slot->newest);
    isolate->live_count += slot->newest.freed != NOT_YET;
    slot->newest = (struct code_version){*code, events_next_moment(), NOT_YET, older};
    for (size_t i = slot->position + 1; i < isolate->slots.count; i++) {
        struct code_slot *next = isolate->slots.items[i];

        if (next->newest.code.start - code->start >= code->size)
            break;
        isolate->live_count -= next->newest.freed == NOT_YET;
        next->newest.freed = SIM_MIN(next->newest.freed, slot->newest.created);
        next->covered = SIM_MIN(next->covered, slot->newest.created);
    }
}

void code_map_apply(struct code_map *map, const struct run_event *event)
{
    size_t index = event->isolate ? event->isolate->index + 1 : 0;
    struct isolate_code *isolate = SIM_AT(map->isolates, index);
    enum sim_code_change change = event->code->change;

    if (change == SIM_CODE_CREATED || change == SIM_CODE_MOVED) {
        place(map, isolate, event->code->code);
    } else if (change == SIM_CODE_FREED) {
        slot_at(map, event->code->code->start)->newest.freed = events_next_moment();
        isolate->live_count--;
    }
}

void code_map_free(struct code_map *map)
{
    SIM_EACH (isolate, map->isolates)
        free(isolate->slots.items);
    free(map->isolates.items);
    free(map->slots.items);
    sim_arena_free(&map->arena);
    free(map->frames.items);
}

/* ---- Naming ---- */

struct sim_line_row code_row_at(const struct sim_code *code, uintptr_t address)
{
    size_t low = 0, high = code->line_row_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (code->line_rows[middle].offset <= address - code->start)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? code->line_rows[low - 1] : (struct sim_line_row){.line = code->function.line};
}

const struct sim_function *code_leave_function(const struct sim_code *code,
                                               struct sim_line_row *row)
{
    if (!row->inline_id)
        return &code->function;

    const struct sim_inlined *inlined = &code->inlined[row->inline_id - 1];

    *row = (struct sim_line_row){.line = inlined->call_line, .inline_id = inlined->caller_id};
    return &inlined->function;
}

static const struct code_version *version_at(const struct code_slot *slot, uintptr_t address,
                                             uint64_t moment)
{
    const struct code_version *at = &slot->newest;

    while (at && (at->created > moment || address - at->code.start >= at->code.size))
        at = at->older;
    return at;
}

const struct sim_code *code_map_find(const struct code_map *map, uintptr_t address, uint64_t moment)
{
    const struct code_version *found = NULL;

    for (size_t i = slots_up_to(map, address); i-- > 0;) {
        const struct code_version *at = version_at(map->slots.items[i], address, moment);

        if (at && (!found || at->created > found->created))
            found = at;
        if (map->slots.items[i]->covered >= moment)
            break;
    }
    return found && (moment == CODE_LATEST || moment < found->freed) ? &found->code : NULL;
}

static void add_frames(struct code_map *map, const struct sim_code *code, uintptr_t address,
                       unsigned claims)
{
    struct sim_line_row row = code_row_at(code, address);

    for (const struct sim_function *function = NULL; function != &code->function;) {
        int32_t line = claims & (PROFSIM_LINES | PROFSIM_CALLER_LINES) ? row.line : 0;

        function = code_leave_function(code, &row);
        if (function == &code->function || claims & PROFSIM_INLINING)
            *SIM_PUSH(map->frames) = (struct profsim_frame){.name = function->name, .line = line};
    }
}

const char code_map_stray_advice[] =
    "The walk strayed into the simulator's own stack, on which the profiler's code runs. Only\n"
    "a signal frame leads from there to the VM's. In a handler, leave out the frames before the\n"
    "context's pc. Elsewhere, start from the thread's `registers`.\n";

static bool is_real_code(uintptr_t address)
{
    struct dl_find_object object;

    return _dl_find_object((void *)address, &object) == 0;
}

struct profsim_sample code_map_name(struct code_map *map, const struct profsim_sample *sample,
                                    uint64_t moment, unsigned claims)
{
    uintptr_t stray = 0;

    map->frames.count = 0;
    for (size_t i = 0; i < sample->depth; i++) {
        /* A return address is past its call, which may have been the end of the code. */
        uintptr_t address = sample->addresses[i] - (i > 0);
        const struct sim_code *code = code_map_find(map, address, moment);
        bool ends_stack = i > 0 && i + 1 == sample->depth && sample->addresses[i] == 0;

        if (!code && !stray && is_real_code(address))
            stray = address + 1;
        if (!code && !ends_stack)
            *SIM_PUSH(map->frames) = (struct profsim_frame){.name = "(unknown)"};
        else if (code && code->function.kind != SIM_CODE_HIDDEN)
            add_frames(map, code, code->interpreted ? sample->addresses[i] : address, claims);
    }
    return (struct profsim_sample){.frames = map->frames.items,
                                   .depth = map->frames.count,
                                   .incomplete = sample->incomplete,
                                   .time_ns = sample->time_ns,
                                   .reserved = {stray}};
}

/* ---- Listing ---- */

struct code_block code_block_of(const struct sim_code *code)
{
    return (struct code_block){code->start, code->size, code->function.name, code->optimized};
}

size_t code_map_list(const struct code_map *map, const struct run_isolate *isolate, uintptr_t start,
                     size_t most, code_block_list *out)
{
    if (isolate->index + 1 >= map->isolates.count)
        return 0;

    const struct isolate_code *code = &map->isolates.items[isolate->index + 1];
    const struct code_slot *middle = slot_at(map, start);
    bool centred = code->live_count > most && middle && middle->newest.code.start == start &&
                   middle->position >= most / 2;

    for (size_t i = centred ? middle->position + 1 - most / 2 : 0;
         i < code->slots.count && out->count < most; i++)
        if (code->slots.items[i]->newest.freed == NOT_YET)
            *SIM_PUSH(*out) = code_block_of(&code->slots.items[i]->newest.code);
    return code->live_count;
}
