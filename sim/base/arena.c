#include "sim/arena.h"

#include "sim/memory.h"

#include <stdalign.h>
#include <string.h>

enum {
    FIRST_CHUNK_BYTES = 992, /* with its header, the most that glibc keeps in its quickest cache */
    LARGEST_CHUNK_BYTES = 1 << 20
};

struct sim_arena_chunk {
    struct sim_arena_chunk *older;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static void add_chunk(struct sim_arena *arena, size_t needed)
{
    size_t size = arena->newest ? arena->newest->size * 2 : FIRST_CHUNK_BYTES;

    size = SIM_MAX(SIM_MIN(size, LARGEST_CHUNK_BYTES), needed);

    struct sim_arena_chunk *chunk = sim_resize(NULL, 1, sizeof *chunk + size);
    *chunk = (struct sim_arena_chunk){.older = arena->newest, .size = size};
    arena->newest = chunk;
}

void *sim_arena_alloc(struct sim_arena *arena, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || arena->newest->size - arena->newest->used < size)
        add_chunk(arena, size);

    char *block = arena->newest->bytes + arena->newest->used;
    arena->newest->used += size;
    return memset(block, 0, size);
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
}
