/* The C11 memory model. Real memory always holds the newest store. This keeps the last few, and
 * works out which of them a load may still see, for a chooser to pick from.
 *
 * The functions may be called only while sim_kernel.tracks_order is set. */
#ifndef SIM_OS_WEAK_H
#define SIM_OS_WEAK_H

#include "kernel.h"
#include "sanitizers.h"

/* From host code: whatever came before a release happens before whatever follows an acquire of the
 * same address, both here and for ThreadSanitizer. */
#define SIM_RELEASE(address) (SIM_TSAN_TELL(__tsan_release, address), SIM_WEAK(release, address))
#define SIM_ACQUIRE(address) (SIM_TSAN_TELL(__tsan_acquire, address), SIM_WEAK(acquire, address))
#define SIM_WEAK(function, argument) \
    (sim_kernel.tracks_order ? sim_weak_##function(argument) : (void)0)

/* One atomic operation of the current thread's. */
struct sim_atomic {
    const volatile void *address;
    uint64_t found; /* in memory, before it */
    uint64_t point; /* the thread's count of points, where it began */
    const void *site;
    int order; /* such as __ATOMIC_ACQUIRE */
    unsigned bytes;
};

/* These may be called in guest mode. */
uint64_t sim_weak_load(const struct sim_atomic *load); /* returns what it sees */
void sim_weak_load_newest(const struct sim_atomic *load);
void sim_weak_store(const struct sim_atomic *store, uint64_t value);
void sim_weak_update(const struct sim_atomic *update, uint64_t value); /* it reads, too */
void sim_weak_order_only(const struct sim_atomic *operation); /* on an object too wide to keep */
void sim_weak_fence(int order);

/* Every thread passes a fence where it stands, between two of the current thread's. */
void sim_weak_fence_all(int order);

/* Any address serves as a name. */
void sim_weak_release(const void *name);
void sim_weak_acquire(const void *name);

/* A stamp says how far the current thread has got, and the second whether that now happens before
 * the current thread. */
struct sim_stamp {
    int16_t lane, time;
    uint32_t era; /* the lanes' 16-bit times start again in each, and all before is ordered */
};
struct sim_stamp sim_weak_stamp(void);
bool sim_weak_precedes(struct sim_stamp stamp);

void sim_weak_begin(void);
void sim_weak_add_thread(struct sim_thread *thread);
void sim_weak_remove_thread(const struct sim_thread *thread);
void sim_weak_forget(const void *start, size_t bytes);

#endif
