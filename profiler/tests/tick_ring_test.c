#include "suite.h"

#include "tick_ring.h"

#include <pthread.h>
#include <sched.h>

#define TICKS 20000

static bool put(struct prof_tick_ring *ring, uint64_t number)
{
    struct prof_tick *tick = prof_tick_ring_reserve(ring);

    if (tick) {
        tick->number = number;
        prof_tick_ring_publish(ring);
    }
    return tick != NULL;
}

static uint64_t take(struct prof_tick_ring *ring)
{
    uint64_t number = prof_tick_ring_oldest(ring)->number;

    prof_tick_ring_consume(ring);
    return number;
}

static void a_ring_holds_exactly_its_size_each_time_it_opens(void)
{
    struct prof_tick_ring ring = {0};

    for (uint64_t size = 1; size <= 5; size++) {
        CU_ASSERT_FATAL(prof_tick_ring_open(&ring, size, prof_tick_bytes(1)));
        for (uint64_t number = 0; number <= size; number++)
            CU_ASSERT_EQUAL(put(&ring, number), number < size);
        CU_ASSERT_EQUAL(take(&ring), 0);
        CU_ASSERT(put(&ring, size));
        CU_ASSERT_EQUAL(prof_tick_ring_waiting(&ring), size);
        for (uint64_t number = 1; number <= size; number++)
            CU_ASSERT_EQUAL(take(&ring), number);
        prof_tick_ring_close(&ring);
    }
}

static void an_empty_ring_starts_again_at_its_first_slot(void)
{
    struct prof_tick_ring ring = {0};

    CU_ASSERT_FATAL(prof_tick_ring_open(&ring, 4, prof_tick_bytes(1)));
    for (uint64_t number = 0; number < 3; number++) {
        CU_ASSERT(put(&ring, number));
        CU_ASSERT_PTR_EQUAL(prof_tick_ring_oldest(&ring), ring.slots);
        CU_ASSERT_EQUAL(take(&ring), number);
    }
    prof_tick_ring_close(&ring);
}

static void *produce(void *ring)
{
    for (uint64_t number = 0; number < TICKS; number++)
        while (!put(ring, number))
            sched_yield();
    return NULL;
}

static void ticks_cross_threads_in_order(void)
{
    struct prof_tick_ring ring = {0};
    pthread_t producer;
    unsigned misplaced = 0;

    CU_ASSERT_FATAL(prof_tick_ring_open(&ring, 500, prof_tick_bytes(1)));
    CU_ASSERT_FATAL(pthread_create(&producer, NULL, produce, &ring) == 0);
    for (uint64_t number = 0; number < TICKS; number++) {
        while (prof_tick_ring_waiting(&ring) == 0)
            sched_yield();
        misplaced += take(&ring) != number;
    }
    pthread_join(producer, NULL);
    CU_ASSERT_EQUAL(misplaced, 0);
    prof_tick_ring_close(&ring);
}

SUITE(TEST(a_ring_holds_exactly_its_size_each_time_it_opens),
      TEST(an_empty_ring_starts_again_at_its_first_slot), TEST(ticks_cross_threads_in_order))
