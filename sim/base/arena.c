#include "sim/arena.h"

#include "sim/memory.h"

#include <stdalign.h>
#include <string.h>

struct sim_arena_chunk {
    struct sim_arena_chunk *older;
    size_t total_bytes; /* with the older ones */
    alignas(max_align_t) char bytes[];
};

enum {
    SMALLEST_CHUNK_BYTES = SIM_QUICK_BYTES - sizeof(struct sim_arena_chunk),
    LARGEST_CHUNK_BYTES = 1 << 20
};

void sim_arena_grow(struct sim_arena *arena, size_t needed)
{
    size_t total = arena->newest ? arena->newest->total_bytes : 0;
    size_t size =
        SIM_MAX(SIM_MIN(total, LARGEST_CHUNK_BYTES), SIM_MAX(needed, SMALLEST_CHUNK_BYTES));
    struct sim_arena_chunk *chunk = sim_alloc(1, sizeof *chunk + size);

    *chunk = (struct sim_arena_chunk){arena->newest, total + size};
    *arena = (struct sim_arena){chunk, chunk->bytes, size};
}

void *sim_arena_copy(struct sim_arena *arena, const void *bytes, size_t size)
{
    return size ? memcpy(sim_arena_alloc(arena, size), bytes, size) : NULL;
}

char *sim_arena_string(struct sim_arena *arena, const char *text)
{
    return sim_arena_copy(arena, text, strlen(text) + 1);
}

void sim_arena_free(struct sim_arena *arena)
{
    while (arena->newest) {
        struct sim_arena_chunk *chunk = arena->newest;

        arena->newest = chunk->older;
        free(chunk);
    }
    *arena = (struct sim_arena){0};
}
