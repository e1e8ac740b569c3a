/* Many small blocks that are freed together. All zeros is an empty arena. */
#ifndef SIM_ARENA_H
#define SIM_ARENA_H

#include <stddef.h>

struct sim_arena {
    struct sim_arena_chunk *newest;
};

/* Returns zeroed memory that is aligned for any type. */
void *sim_arena_alloc(struct sim_arena *arena, size_t size) __attribute__((returns_nonnull));
void *sim_arena_copy(struct sim_arena *arena, const void *bytes, size_t size);
char *sim_arena_string(struct sim_arena *arena, const char *text);
void sim_arena_free(struct sim_arena *arena);

#endif
