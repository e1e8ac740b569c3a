/* A profsim whose profiler takes no samples. Its setup passes items from one thread to another
 * through a lock-free ring, so that a hunt of it measures the scheduler. relacy.cc has the same
 * ring. */
#include "profsim.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#ifdef STATIC_RING
#define STORAGE static
#define CLAIMS 0
#else
#define STORAGE
#define CLAIMS PROFSIM_NO_STATIC_STATE
#endif

enum {
    SLOTS = 8,
    ITEMS = 16
};

struct ring {
    atomic_uint head, tail;
    unsigned slots[SLOTS];
};

static void *produce(void *data)
{
    struct ring *ring = data;

    for (unsigned item = 0; item < ITEMS; item++) {
        unsigned head = atomic_load_explicit(&ring->head, memory_order_relaxed);

        while (head - atomic_load_explicit(&ring->tail, memory_order_acquire) == SLOTS)
            sched_yield();
        ring->slots[head % SLOTS] = item;
        atomic_store_explicit(&ring->head, head + 1, memory_order_release);
    }
    return NULL;
}

static bool consume_in_order(struct ring *ring)
{
    bool in_order = true;

    for (unsigned item = 0; item < ITEMS; item++) {
        unsigned tail = atomic_load_explicit(&ring->tail, memory_order_relaxed);

        while (atomic_load_explicit(&ring->head, memory_order_acquire) == tail)
            sched_yield();
        in_order &= ring->slots[tail % SLOTS] == item;
        atomic_store_explicit(&ring->tail, tail + 1, memory_order_release);
    }
    return in_order;
}

static int setup(const struct profsim_settings *settings)
{
    STORAGE struct ring ring = {0};
    pthread_t producer;

    (void)settings;
    if (pthread_create(&producer, NULL, produce, &ring) != 0)
        return 1;

    bool in_order = consume_in_order(&ring);
    pthread_join(producer, NULL);
    return !in_order;
}

int main(int argc, char **argv)
{
    static const struct profsim_adapter adapter = {
        .name = "ring", .claims = CLAIMS, .setup = setup};

    return profsim_main(argc, argv, &adapter);
}
