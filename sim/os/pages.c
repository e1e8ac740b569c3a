/* Simulated memory is not cleared between runs. Whoever maps it must write what a guest may
 * read. */
#include "pages.h"

#include "cpu.h"
#include "sanitizers.h"
#include "sim/map.h"
#include "sim/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* Just below where Linux loads a program, which both sanitizers count as the application's. */
#define PREFERRED_BASE 0x550000000000u
#define PREFERRED_BYTES ((size_t)256 << 30)

enum {
    LEAST_STACK_BYTES = 16 << 10, /* pthread_attr_setstack takes no less */
    FIRST_FRAME_BYTES = 256,
    CHUNK_BYTES = 64 << 10
};

/* Mappings grow from the bottom and stacks from the top, so that the threads which a profiler
 * starts move none of the VM's mappings. The first page is where idle threads have their pc. */
static struct {
    uintptr_t base;
    size_t bytes, mapped_bytes, stack_bytes;
} space;

static SIM_ARRAY(uintptr_t) free_stacks; /* the high ends of some that have the least size */

/* Under a limit such as ulimit -v, most of what is left must stay free for fibers and the heap. */
static size_t fair_share(void)
{
    size_t bytes = PREFERRED_BYTES;
    struct rlimit limit;

    for (int i = 0; i < 2; i++) {
        getrlimit(i ? RLIMIT_DATA : RLIMIT_AS, &limit);
        while (bytes > limit.rlim_cur / 4)
            bytes /= 2;
    }
    return bytes;
}

static void reserve(void)
{
    for (size_t bytes = fair_share(); bytes >= CHUNK_BYTES; bytes /= 2) {
        void *base = mmap((void *)PREFERRED_BASE, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

        if (base != MAP_FAILED) {
            madvise(base, bytes, MADV_NOHUGEPAGE);
            madvise(base, bytes, MADV_DONTDUMP);
            space.base = (uintptr_t)base;
            space.bytes = bytes;
            return;
        }
    }
    sim_out_of_memory();
}

/* Rounds up to whole pages, and sees that there is room for them. */
static size_t whole_pages(size_t bytes)
{
    if (!space.base)
        reserve();
    if (bytes > space.bytes - SIM_PAGE_BYTES - space.mapped_bytes - space.stack_bytes)
        sim_out_of_memory();
    return (bytes + SIM_PAGE_BYTES - 1) & ~(size_t)(SIM_PAGE_BYTES - 1);
}

struct sim_span sim_pages_span(void)
{
    whole_pages(0);
    return (struct sim_span){space.base, space.base + space.bytes};
}

void *sim_memory_map(size_t bytes)
{
    bytes = whole_pages(bytes);
    space.mapped_bytes += bytes;
    return (void *)(space.base + SIM_PAGE_BYTES + space.mapped_bytes - bytes);
}

struct sim_cpu sim_pages_new_stack(size_t bytes)
{
    bytes = whole_pages(bytes < LEAST_STACK_BYTES ? LEAST_STACK_BYTES : bytes);

    bool reuses = bytes == LEAST_STACK_BYTES && free_stacks.count > 0;
    uintptr_t high = reuses ? free_stacks.items[--free_stacks.count]
                            : space.base + space.bytes - space.stack_bytes;
    struct sim_cpu cpu = {.pc = space.base + SIM_PAGE_BYTES / 2,
                          .sp = high - FIRST_FRAME_BYTES,
                          .stack_low = high - bytes,
                          .stack_high = high};

    space.stack_bytes += reuses ? 0 : bytes;
    memset((void *)(cpu.sp - SIM_RED_ZONE_BYTES), 0, SIM_RED_ZONE_BYTES + FIRST_FRAME_BYTES);
    return cpu;
}

void sim_pages_free_stack(const struct sim_cpu *cpu)
{
    if (cpu->stack_high - cpu->stack_low == LEAST_STACK_BYTES)
        *SIM_PUSH(free_stacks) = cpu->stack_high;
}

#ifdef SIM_ASAN
/* A run maps far more than it poisons, so only these chunks are cleaned after it. */
static struct sim_map poisoned_chunks;

static void poison(uintptr_t start, size_t bytes)
{
    for (uintptr_t at = start & ~(uintptr_t)(CHUNK_BYTES - 1); at < start + bytes;
         at += CHUNK_BYTES)
        if (at + CHUNK_BYTES > space.base && at < space.base + space.bytes)
            sim_map_at(&poisoned_chunks, at);
    __asan_poison_memory_region((void *)start, bytes);
}

static void unpoison_all(void)
{
    for (size_t i = 0; i < poisoned_chunks.capacity; i++)
        if (poisoned_chunks.slots[i].key)
            sim_memory_unpoison(poisoned_chunks.slots[i].key, CHUNK_BYTES);
    sim_map_free(&poisoned_chunks);
}
#endif

void sim_memory_poison(uintptr_t start, size_t bytes)
{
    (void)start, (void)bytes;
#ifdef SIM_ASAN
    bool was_guest = sim_host_enter();

    poison(start, bytes);
    sim_host_leave(was_guest);
#endif
}

void sim_memory_unpoison(uintptr_t start, size_t bytes)
{
    (void)start, (void)bytes;
    SIM_IF_ASAN(__asan_unpoison_memory_region((void *)start, bytes);)
}

void sim_memory_write_watched(uintptr_t *word, uintptr_t value)
{
#ifdef SIM_TSAN
    if (sim_thread_self()) {
        bool was_guest = sim_host_enter();

        SIM_TSAN_TELL(__tsan_write8, word);
        sim_host_leave(was_guest);
    }
#endif
    *word = value;
}

void sim_pages_reset(void)
{
    SIM_IF_ASAN(unpoison_all();)
    space.mapped_bytes = space.stack_bytes = free_stacks.count = 0;
}
