#include "tick_ring.h"

#include <stdlib.h>

bool prof_tick_ring_open(struct prof_tick_ring *ring, size_t slot_count, size_t slot_bytes)
{
    /* Not zeroed: most of each slot is never touched, and so costs no memory. */
    ring->slots = malloc(slot_count * slot_bytes);
    ring->slot_count = slot_count;
    ring->slot_bytes = slot_bytes;
    ring->write_slot = ring->read_slot = 0;
    return ring->slots != NULL;
}

void prof_tick_ring_close(struct prof_tick_ring *ring)
{
    free(ring->slots);
    ring->slots = NULL;
}

static struct prof_tick *tick_in(const struct prof_tick_ring *ring, size_t slot)
{
    return (struct prof_tick *)(ring->slots + slot * ring->slot_bytes);
}

static size_t slot_after(const struct prof_tick_ring *ring, size_t slot)
{
    return slot + 1 == ring->slot_count ? 0 : slot + 1;
}

struct prof_tick *prof_tick_ring_reserve(struct prof_tick_ring *ring)
{
    /* Relaxed: only this side writes head. */
    size_t head = atomic_load_explicit(&ring->head, memory_order_relaxed);
    /* Acquire: the slots before tail are no longer being read. */
    size_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);

    /* Most ticks find the ring empty, and so share one warm slot, and the rest cost no memory.
     * The reader leaves read_slot alone until it sees the next head. */
    if (head == tail)
        ring->write_slot = ring->read_slot = 0;
    return head - tail == ring->slot_count ? NULL : tick_in(ring, ring->write_slot);
}

void prof_tick_ring_publish(struct prof_tick_ring *ring)
{
    ring->write_slot = slot_after(ring, ring->write_slot);
    /* Release: publishes the tick's contents. */
    atomic_fetch_add_explicit(&ring->head, 1, memory_order_release);
}

size_t prof_tick_ring_waiting(struct prof_tick_ring *ring)
{
    /* Acquire: the ticks before head are fully written. */
    size_t head = atomic_load_explicit(&ring->head, memory_order_acquire);

    /* Relaxed: only this side writes tail. */
    return head - atomic_load_explicit(&ring->tail, memory_order_relaxed);
}

const struct prof_tick *prof_tick_ring_oldest(const struct prof_tick_ring *ring)
{
    return tick_in(ring, ring->read_slot);
}

void prof_tick_ring_consume(struct prof_tick_ring *ring)
{
    ring->read_slot = slot_after(ring, ring->read_slot);
    /* Release: hands the slot back, now that it has been read. */
    atomic_fetch_add_explicit(&ring->tail, 1, memory_order_release);
}
