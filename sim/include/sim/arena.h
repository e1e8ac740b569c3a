/* Many small blocks that are freed together. All zeros is an empty arena. */
#ifndef SIM_ARENA_H
#define SIM_ARENA_H

#include <stddef.h>

struct sim_arena {
    struct sim_arena_chunk *newest;
    char *unused;
    size_t unused_bytes;
};

void sim_arena_grow(struct sim_arena *arena, size_t needed);

/* Returns zeroed memory that is aligned for any type. */
__attribute__((returns_nonnull)) static inline void *sim_arena_alloc(struct sim_arena *arena,
                                                                     size_t size)
{
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    if (!arena->unused || arena->unused_bytes < size)
        sim_arena_grow(arena, size);
    arena->unused += size;
    arena->unused_bytes -= size;
    return arena->unused - size;
}

void *sim_arena_copy(struct sim_arena *arena, const void *bytes, size_t size);
char *sim_arena_string(struct sim_arena *arena, const char *text);
void sim_arena_free(struct sim_arena *arena);

#endif
