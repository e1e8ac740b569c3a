/* The allocator. Blocks come from the real one, in ThreadSanitizer's sight, so that both sanitizers
 * know them as the guest's. */
#include "accesses.h"
#include "heap.h"
#include "stand_in.h"

#include <malloc.h>
#include <string.h>

enum {
    FRESH_JUNK = 0xa5,
    FREED_JUNK = 0xdd,
    MOST_JUNK_BYTES = 4096
};

static void fill(void *start, int junk, size_t bytes)
{
#ifdef SIM_ASAN
    (void)start, (void)junk, (void)bytes; /* it has junk of its own */
#else
    memset(start, junk, bytes < MOST_JUNK_BYTES ? bytes : MOST_JUNK_BYTES);
#endif
}

/* Takes on a block that the real allocator has given, or not, with room for a guard. Its first
 * bytes are to be kept. */
static void *adopt(char *block, size_t bytes, size_t kept_bytes)
{
    if (!block) {
        sim_errno_result(ENOMEM);
        return NULL;
    }
    if (kept_bytes < bytes)
        fill(block + kept_bytes, FRESH_JUNK, bytes - kept_bytes);
    sim_heap_track_guarded(block, bytes, sim_kernel.current->call.site);
    return block;
}

/* Evaluates a call of the real allocator, unless this request is the one to be refused. */
#define REQUEST(call) (sim_resource_refused() ? NULL : (sim_tsan_watch(), unwatch(call)))

static void *unwatch(void *block)
{
    sim_tsan_ignore();
    return block;
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;

    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

SIM_STAND_IN(SIM_ALLOCATES, void *, malloc, (size_t bytes), (bytes))
{
    return adopt(REQUEST(__real_malloc(sim_heap_with_guard(bytes))), bytes, 0);
}

SIM_STAND_IN(SIM_ALLOCATES, void *, calloc, (size_t count, size_t size), (count, size))
{
    size_t bytes = product(count, size);

    return adopt(REQUEST(__real_calloc(1, sim_heap_with_guard(bytes))), bytes, SIZE_MAX);
}

SIM_STAND_IN(SIM_ALLOCATES, void *, aligned_alloc, (size_t alignment, size_t bytes),
             (alignment, bytes))
{
    return adopt(REQUEST(__real_aligned_alloc(alignment, sim_heap_with_guard(bytes))), bytes, 0);
}

SIM_STAND_IN(SIM_ALLOCATES, int, posix_memalign, (void **block, size_t alignment, size_t bytes),
             (block, alignment, bytes))
{
    if (sim_resource_refused())
        return ENOMEM;
    sim_tsan_watch();
    int error = __real_posix_memalign(block, alignment, sim_heap_with_guard(bytes));
    sim_tsan_ignore();
    if (!error && *block)
        adopt(*block, bytes, 0);
    return error;
}

static char *adopt_string(char *copy)
{
    if (copy)
        sim_heap_track(copy, strlen(copy) + 1, sim_kernel.current->call.site);
    else
        sim_errno_result(ENOMEM);
    return copy;
}

SIM_STAND_IN(SIM_ALLOCATES, char *, strdup, (const char *text), (text))
{
    return adopt_string(REQUEST(__real_strdup(text)));
}

SIM_STAND_IN(SIM_ALLOCATES, char *, strndup, (const char *text, size_t most), (text, most))
{
    return adopt_string(REQUEST(__real_strndup(text, most)));
}

/* The rest take a block, which the guest may have handed to the host. */

void __real_free(void *block);
void *__real_realloc(void *block, size_t bytes);

/* A guest may use all that this gives, so it must not include the guard. */
SIM_WRAPPER(size_t, malloc_usable_size, (void *block))
{
    struct sim_block record =
        sim_mode == SIM_GUEST && !sim_has_tool() ? sim_heap_find(block) : (struct sim_block){0};

    return record.guarded ? record.bytes : __real_malloc_usable_size(block);
}

/* A record may be too large if libc has since reused the address for a block of its own. */
static bool fits(struct sim_block record)
{
    return record.address && (record.guarded ? sim_heap_with_guard(record.bytes) : record.bytes) <=
                                 malloc_usable_size(record.address);
}

/* By its real size, since libc may have allocated it unseen. */
static void note_free(void *block)
{
    if (sim_kernel.config.finds_races)
        sim_accesses_free(block, malloc_usable_size(block), sim_kernel.current->call.site);
}

static void release(void *block)
{
    note_free(block);

    struct sim_block record = sim_heap_untrack(block);

    if (fits(record)) {
        sim_heap_check(record);
        fill(block, FREED_JUNK, record.bytes);
    }
    sim_tsan_watch();
    __real_free(block);
    sim_tsan_ignore();
}

static void *resize(void *block, size_t bytes)
{
    if (block && !bytes) {
        release(block);
        return NULL;
    }

    struct sim_block old = sim_heap_find(block);
    if (fits(old))
        sim_heap_check(old);
    note_free(block);

    char *moved = REQUEST(__real_realloc(block, sim_heap_with_guard(bytes)));
    if (!moved)
        return adopt(NULL, 0, 0);
    sim_heap_untrack(block);
    return block && !old.address ? moved : adopt(moved, bytes, old.bytes);
}

static void *resize_for_guest(const char *name, const void *site, void *block, size_t bytes)
{
    struct sim_call outer = sim_call_begin(name, site, SIM_ALLOCATES);

    block = resize(block, bytes);
    sim_call_end(outer);
    return block;
}

SIM_WRAPPER(void *, realloc, (void *block, size_t bytes))
{
    if (sim_mode == SIM_GUEST)
        return resize_for_guest("realloc", __builtin_return_address(0), block, bytes);
    if (sim_mode == SIM_HOST)
        sim_heap_untrack(block);
    return __real_realloc(block, bytes);
}

SIM_WRAPPER(void *, reallocarray, (void *block, size_t count, size_t size))
{
    if (sim_mode == SIM_GUEST)
        return resize_for_guest("reallocarray", __builtin_return_address(0), block,
                                product(count, size));
    if (sim_mode == SIM_HOST)
        sim_heap_untrack(block);
    return __real_reallocarray(block, count, size);
}

SIM_WRAPPER(void, free, (void *block))
{
    if (sim_mode == SIM_GUEST && block) {
        struct sim_call outer = sim_call_begin("free", __builtin_return_address(0), SIM_ALLOCATES);

        release(block);
        sim_call_end(outer);
        return;
    }
    if (sim_mode == SIM_HOST)
        sim_heap_untrack(block);
    __real_free(block);
}
