#include "run/code_history.h"

enum {
    GRANULE_BYTES = 128
};

struct placed_code {
    struct sim_code code;    /* its tables are the compiler's, which outlives the run */
    uint64_t created, freed; /* moments */
};

/* Each granule of addresses lists the code that has touched it, newest first. */
struct tenancy {
    struct placed_code *placed;
    const struct tenancy *older;
};

static uint64_t granule_of(uintptr_t address)
{
    return address / GRANULE_BYTES + 1;
}

static struct placed_code *find(const struct code_history *history, uintptr_t address,
                                uint64_t moment)
{
    const uint64_t *newest = sim_map_find(&history->by_granule, granule_of(address));

    for (const struct tenancy *at = newest ? (void *)*newest : NULL; at; at = at->older) {
        struct placed_code *placed = at->placed;

        if (placed->created <= moment && address - placed->code.start < placed->code.size)
            return moment == CODE_LATEST || moment < placed->freed ? placed : NULL;
    }
    return NULL;
}

static void place(struct code_history *history, const struct sim_code *code, uint64_t moment)
{
    struct placed_code *placed = sim_arena_alloc(&history->arena, sizeof *placed);
    uint64_t last = granule_of(code->start + code->size - 1);

    *placed = (struct placed_code){*code, moment, UINT64_MAX};
    for (uint64_t granule = granule_of(code->start); granule <= last; granule++) {
        struct tenancy *tenancy = sim_arena_alloc(&history->arena, sizeof *tenancy);
        uint64_t *newest = sim_map_at(&history->by_granule, granule);

        *tenancy = (struct tenancy){placed, (void *)*newest};
        *newest = (uintptr_t)tenancy;
    }
}

void code_history_add(struct code_history *history, const struct sim_code_event *event,
                      uint64_t moment)
{
    if (event->change == SIM_CODE_CREATED || event->change == SIM_CODE_MOVED) {
        place(history, event->code, moment);
    } else if (event->change == SIM_CODE_FREED) {
        struct placed_code *placed = find(history, event->code->start, moment);

        if (placed)
            placed->freed = moment;
    }
}

void code_history_add_hidden(struct code_history *history, uintptr_t start, size_t size,
                             uint64_t moment)
{
    place(history,
          &(struct sim_code){.start = start, .size = size, .function.kind = SIM_CODE_HIDDEN},
          moment);
}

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

static void add_frame(struct code_history *history, const struct sim_function *function,
                      int32_t line, unsigned claims)
{
    *SIM_PUSH(history->frames) =
        (struct profsim_frame){.name = function->name, .line = claims & PROFSIM_LINES ? line : 0};
}

static void add_frames(struct code_history *history, const struct sim_code *code, uintptr_t address,
                       unsigned claims)
{
    struct sim_line_row row = code_row_at(code, address);

    while (row.inline_id) {
        const struct sim_inlined *inlined = &code->inlined[row.inline_id - 1];

        if (claims & PROFSIM_INLINING)
            add_frame(history, &inlined->function, row.line, claims);
        row = (struct sim_line_row){.line = inlined->call_line, .inline_id = inlined->caller_id};
    }
    add_frame(history, &code->function, row.line, claims);
}

struct profsim_sample code_history_name(struct code_history *history,
                                        const struct profsim_sample *sample, uint64_t moment,
                                        unsigned claims)
{
    history->frames.count = 0;
    for (size_t i = 0; i < sample->depth; i++) {
        /* A return address is past its call, which may have been the end of the code. */
        uintptr_t address = sample->addresses[i] - (i > 0);
        const struct placed_code *placed = find(history, address, moment);
        bool ends_stack = i > 0 && i + 1 == sample->depth && sample->addresses[i] == 0;

        if (!placed && !ends_stack)
            *SIM_PUSH(history->frames) = (struct profsim_frame){.name = "(unknown)"};
        else if (placed && placed->code.function.kind != SIM_CODE_HIDDEN)
            add_frames(history, &placed->code, address, claims);
    }
    return (struct profsim_sample){.frames = history->frames.items,
                                   .depth = history->frames.count,
                                   .incomplete = sample->incomplete};
}

void code_history_free(struct code_history *history)
{
    sim_map_free(&history->by_granule);
    sim_arena_free(&history->arena);
    free(history->frames.items);
}
