/* What instrumented code calls before each plain access. The compilers put in ThreadSanitizer's
 * calls, and these answer them in its place. With the real one linked, they are not built. */
#include "accesses.h"

#include "mode.h"
#include "point.h"
#include "sharing.h"
#include "weak.h"

#include <string.h>

/* A thread that makes so many accesses with no point between is watched for the last few of them.
 * If those touch only a handful of addresses, it is waiting for another thread. */
enum {
    STRETCH_ACCESSES = 1 << 14,
    WATCHED_ACCESSES = 256,
    SPIN_ADDRESSES_MAX = 16
};

void sim_accesses_begin(void)
{
    const struct sim_os_config *config = &sim_kernel.config;

    sim_kernel.tracks_sharing = config->learned || config->finds_races;
    sim_kernel.tracks_order = config->weak_memory || sim_kernel.tracks_sharing;
    sim_kernel.accesses_unseen = config->access_points || sim_kernel.tracks_sharing
                                     ? 0
                                     : STRETCH_ACCESSES - WATCHED_ACCESSES;
    if (sim_kernel.tracks_order)
        sim_weak_begin();
    if (sim_kernel.tracks_sharing)
        sim_sharing_begin();
}

void sim_accesses_forget(const void *start, size_t bytes)
{
    if (sim_kernel.tracks_order)
        sim_weak_forget(start, bytes);
    if (sim_kernel.tracks_sharing)
        sim_sharing_forget(start, bytes);
}

SIM_UNSANITIZED void sim_accesses_free(const void *start, size_t bytes, const void *site)
{
    if (!sim_kernel.config.finds_races)
        return;

    bool was_guest = sim_host_enter();

    sim_sharing_free(start, bytes, site);
    sim_host_leave(was_guest);
}

void sim_accesses_finish(struct sim_os_result *result)
{
#ifndef SIM_TSAN /* which finds them itself */
    result->blind_to_races = sim_kernel.config.finds_races && !sim_sharing_saw_any();
#else
    (void)result;
#endif
    if (sim_kernel.config.learned)
        sim_sharing_finish(sim_kernel.config.learned);
    sim_kernel.tracks_order = sim_kernel.tracks_sharing = false;
}

#ifndef SIM_TSAN

static void watch_for_spin(uintptr_t address, bool writes, const void *site)
{
    static struct {
        uintptr_t addresses[SPIN_ADDRESSES_MAX + 1];
        size_t count;
        bool writes;
    } seen;
    uint32_t left = -sim_kernel.accesses % STRETCH_ACCESSES;
    size_t i = 0;

    if (left == WATCHED_ACCESSES - 1)
        seen.count = seen.writes = 0;
    while (i < seen.count && seen.addresses[i] != address)
        i++;
    if (i == seen.count && i <= SPIN_ADDRESSES_MAX)
        seen.addresses[seen.count++] = address;
    seen.writes |= writes;
    if (left > 0 || seen.count > SPIN_ADDRESSES_MAX)
        return;
    sim_to_host();
    if (seen.writes) /* It may be counting, and so getting somewhere. */
        sim_spin_reset(sim_kernel.current);
    sim_point_yield(&(struct sim_place){SIM_AT_WAIT, "a loop over plain memory", site});
    sim_kernel.accesses = 0;
    sim_to_guest();
}

static inline void offer(bool writes, const void *site)
{
    const struct sim_os_config *config = &sim_kernel.config;
    const char *what = writes ? "a plain write" : "a plain read";

    if (config->access_points != SIM_ANY_ACCESS &&
        !(config->access_points && sim_sharing_reaches(config->sites, site, config->access_points)))
        return;
    if (!sim_choice_skip(sim_kernel.current, SIM_AT_ACCESS, what))
        sim_point_at_access(what, site);
}

static bool is_watched(void)
{
    return -sim_kernel.accesses % STRETCH_ACCESSES < WATCHED_ACCESSES;
}

__attribute__((noinline)) static void examine_closely(const void *address, size_t bytes,
                                                      bool writes, const void *site)
{
    if (is_watched())
        watch_for_spin((uintptr_t)address, writes, site);
    if (sim_kernel.tracks_sharing) {
        sim_to_host();
        sim_sharing_note((uintptr_t)address, bytes, writes, site);
        sim_to_guest();
    }
    if (sim_kernel.accesses > 0) /* or it has just been a point of another kind */
        offer(writes, site);
}

/* Its calls are all last, so that it needs no stack frame. */
__attribute__((noinline)) static void examine(const void *address, size_t bytes, bool writes,
                                              const void *site)
{
    if (sim_kernel.in_callback)
        sim_kernel.accesses--;
    else if (sim_kernel.tracks_sharing || is_watched())
        examine_closely(address, bytes, writes, site);
    else
        offer(writes, site);
}

/* They are weak, so that a program which has the real ones still links, and can be told so. */
#define HOOK(type, name, parameters)                                            \
    __attribute__((weak, visibility("default"))) type __tsan_##name parameters; \
    SIM_UNSANITIZED type __tsan_##name parameters

#define NOTE(address, bytes, writes)                                    \
    (__builtin_expect(sim_mode == SIM_GUEST, true) &&                   \
             ++sim_kernel.accesses > sim_kernel.accesses_unseen         \
         ? examine(address, bytes, writes, __builtin_return_address(0)) \
         : (void)0)

#define ACCESS(name, bytes, writes)         \
    HOOK(void, name, (const void *address)) \
    {                                       \
        NOTE(address, bytes, writes);       \
    }

#define ACCESSES(bytes)                         \
    ACCESS(read##bytes, bytes, false)           \
    ACCESS(write##bytes, bytes, true)           \
    ACCESS(unaligned_read##bytes, bytes, false) \
    ACCESS(unaligned_write##bytes, bytes, true)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
ACCESS(vptr_read, sizeof(void *), false)

/* A destructor stores the pointer again while other threads may still make virtual calls. */
HOOK(void, vptr_update, (const void *const *address, const void *value))
{
    NOTE(address, sizeof value, *address != value);
}

HOOK(void, read_range, (const void *address, size_t bytes))
{
    NOTE(address, bytes, false);
}

HOOK(void, write_range, (const void *address, size_t bytes))
{
    NOTE(address, bytes, true);
}

/* From version 16, clang calls these in place of libc's. */
#define BLOCK(name, type)                                   \
    HOOK(void *, name, (void *to, type from, size_t bytes)) \
    {                                                       \
        NOTE(to, bytes, true);                              \
        return name(to, from, bytes);                       \
    }

BLOCK(memcpy, const void *)
BLOCK(memmove, const void *)
BLOCK(memset, int)

/* A source that finds itself instrumented may annotate its own locks. */
#define ORDERS(name, order)                                   \
    HOOK(void, name, (const void *address))                   \
    {                                                         \
        if (sim_mode == SIM_GUEST && sim_kernel.tracks_order) \
            order(address);                                   \
    }

ORDERS(acquire, sim_weak_acquire)
ORDERS(release, sim_weak_release)
ORDERS(mutex_post_lock, sim_weak_acquire)
ORDERS(mutex_pre_unlock, sim_weak_release)

#define IGNORED(name)        \
    HOOK(void, name, (void)) \
    {                        \
    }

IGNORED(init)
IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(ignore_thread_begin)
IGNORED(ignore_thread_end)
IGNORED(mutex_create)
IGNORED(mutex_destroy)
IGNORED(mutex_pre_lock)
IGNORED(mutex_post_unlock)
IGNORED(mutex_pre_signal)
IGNORED(mutex_post_signal)

#endif
