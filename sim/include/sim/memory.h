/* Allocation for the simulator and the harness, which cannot go on without memory. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define SIM_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SIM_ASAN
#endif
#endif

#define SIM_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define SIM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SIM_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Heads the declaration of a pointer, an array or a text that is freed when its scope is left. */
#define SIM_AUTO __attribute__((cleanup(sim_free_first_member)))

static inline void sim_free_first_member(void *variable)
{
    void *block;

    memcpy(&block, variable, sizeof block);
    free(block);
}

enum {
    SIM_QUICK_BYTES = 1024 /* glibc keeps blocks of up to this size in its quickest cache */
};

/* Ends the process with a message and status 2. */
_Noreturn void sim_out_of_memory(void);

/* These call that rather than return NULL. */
void *sim_alloc(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
/* The same, written at once. A fresh page that is first read and then written faults twice. */
void *sim_alloc_touched(size_t count, size_t size) __attribute__((returns_nonnull));
void *sim_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *sim_copy_string(const char *text) __attribute__((returns_nonnull));

/* The same for what a library has allocated: returns the block, unless that is NULL. */
static inline void *sim_allocated(void *block)
{
    if (!block)
        sim_out_of_memory();
    return block;
}

/* A growing array. All zeros is an empty one; free(items) releases it. */
#define SIM_ARRAY(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Returns items, moved if need be, with room for at least `needed`. */
void *sim_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define SIM_RESERVE(array, needed)                                                               \
    ((needed) > (array).capacity                                                                 \
         ? (void)((array).items =                                                                \
                      sim_grow((array).items, &(array).capacity, needed, sizeof *(array).items)) \
         : (void)0)

/* Appends an item, which the caller must fill in, and returns its address. */
#define SIM_PUSH(array) (SIM_RESERVE(array, (array).count + 1), &(array).items[(array).count++])

/* Returns the address of the item at an index, first adding zeroed items up to it. */
#define SIM_AT(array, index)                                                             \
    ((index) >= (array).count                                                            \
         ? (void)(SIM_RESERVE(array, (size_t)(index) + 1),                               \
                  memset(&(array).items[(array).count], 0,                               \
                         ((size_t)(index) + 1 - (array).count) * sizeof *(array).items), \
                  (array).count = (size_t)(index) + 1)                                   \
         : (void)0,                                                                      \
     &(array).items[index])

#define SIM_LAST(array) (&(array).items[(array).count - 1])

#define SIM_SORT(array, compare) \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

#define SIM_EACH(item, array)                              \
    for (__typeof__(&*(array).items) item = (array).items; \
         (array).count > 0 && item < (array).items + (array).count; item++)

#endif
