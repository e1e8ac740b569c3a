/* A lock-free queue of ticks, from one thread's handler to whoever holds the isolate's lock. */
#ifndef PROF_TICK_RING_H
#define PROF_TICK_RING_H

#include "tick.h"

#include <stdatomic.h>

/* Zeros are a closed ring. Nobody may be producing while it opens or closes. */
struct prof_tick_ring {
    _Atomic size_t head, tail; /* ticks ever published, and ever consumed */
    size_t write_slot;         /* the producer's */
    size_t read_slot;          /* the consumer's, but the producer's while the ring is empty */
    size_t slot_count, slot_bytes;
    char *slots;
};

bool prof_tick_ring_open(struct prof_tick_ring *ring, size_t slot_count, size_t slot_bytes);
/* It must be empty. Closing it twice is harmless. */
void prof_tick_ring_close(struct prof_tick_ring *ring);

/* The producer's side, which is signal-safe. Reserving returns NULL when the ring is full. */
struct prof_tick *prof_tick_ring_reserve(struct prof_tick_ring *ring);
void prof_tick_ring_publish(struct prof_tick_ring *ring);

/* The consumer's side. It may take as many ticks as it has seen waiting. */
size_t prof_tick_ring_waiting(struct prof_tick_ring *ring);
const struct prof_tick *prof_tick_ring_oldest(const struct prof_tick_ring *ring);
void prof_tick_ring_consume(struct prof_tick_ring *ring);

#endif
