#include "thread_table.h"

#include "hash_table.h"
#include "valid.h"

#include <pthread.h>
#include <stdatomic.h>

#define SLOT_COUNT ((size_t)2 * PROF_THREADS_MAX)
#define EMPTY ((uintptr_t)0)
#define TOMBSTONE UINTPTR_MAX

/* Only the thread that the key names reads `thread`, and entries never move. */
static struct slot {
    _Atomic uintptr_t key;
    struct prof_thread *thread;
} slots[SLOT_COUNT];

static pthread_mutex_t writers = PTHREAD_MUTEX_INITIALIZER;
static size_t thread_count;

static size_t home_of(uintptr_t key)
{
    return prof_hash_mix(0, key) % SLOT_COUNT;
}

static size_t after(size_t index)
{
    return (index + 1) % SLOT_COUNT;
}

static uintptr_t key_at(size_t index)
{
    /* Acquire: pairs with set_key. */
    return atomic_load_explicit(&slots[index].key, memory_order_acquire);
}

static void set_key(size_t index, uintptr_t key)
{
    /* Release: a handler that finds its key finds the thread fully built. */
    atomic_store_explicit(&slots[index].key, key, memory_order_release);
}

/* Returns SLOT_COUNT if the key is absent. */
static size_t index_of(uintptr_t key)
{
    size_t index = home_of(key);

    for (size_t probes = 0; probes < SLOT_COUNT; probes++, index = after(index)) {
        uintptr_t found = key_at(index);
        if (found == key)
            return index;
        if (found == EMPTY)
            break;
    }
    return SLOT_COUNT;
}

struct prof_thread *prof_thread_table_find(void)
{
    size_t index = index_of((uintptr_t)pthread_self());

    return index < SLOT_COUNT ? slots[index].thread : NULL;
}

static enum prof_error insert(uintptr_t key, struct prof_thread *thread)
{
    if (!REQUIRE(index_of(key) == SLOT_COUNT, "the calling thread is already attached"))
        return PROF_INVALID;
    if (thread_count == PROF_THREADS_MAX)
        return PROF_TOO_MANY;

    size_t index = home_of(key);
    while (slots[index].thread)
        index = after(index);
    slots[index].thread = thread;
    set_key(index, key);
    thread_count++;
    return PROF_OK;
}

enum prof_error prof_thread_table_add(struct prof_thread *thread)
{
    pthread_mutex_lock(&writers);
    enum prof_error error = insert((uintptr_t)pthread_self(), thread);
    pthread_mutex_unlock(&writers);
    return error;
}

/* No search passes through a tombstone that stands before an empty slot. */
static void clear_tombstones(size_t index)
{
    if (thread_count > 0 && key_at(after(index)) != EMPTY)
        return;
    /* If the table was once without an empty slot, the last thread leaves a full circle. */
    for (; key_at(index) == TOMBSTONE; index = (index + SLOT_COUNT - 1) % SLOT_COUNT)
        set_key(index, EMPTY);
}

static void erase(size_t index)
{
    set_key(index, TOMBSTONE);
    /* The key goes first even as this thread's own handler sees it. */
    atomic_signal_fence(memory_order_seq_cst);
    slots[index].thread = NULL;
    thread_count--;
    clear_tombstones(index);
}

void prof_thread_table_remove(void)
{
    pthread_mutex_lock(&writers);
    size_t index = index_of((uintptr_t)pthread_self());
    if (index < SLOT_COUNT)
        erase(index);
    pthread_mutex_unlock(&writers);
}

void prof_thread_table_lock(void)
{
    pthread_mutex_lock(&writers);
}

void prof_thread_table_unlock(void)
{
    pthread_mutex_unlock(&writers);
}

bool prof_thread_table_is_empty(void)
{
    return thread_count == 0;
}

struct prof_thread *prof_thread_table_keep_own(void)
{
    struct prof_thread *own = prof_thread_table_find();

    /* Slots that nobody has are left alone, so that the child copies few pages. */
    for (size_t index = 0; index < SLOT_COUNT && thread_count > (own != NULL); index++)
        if (slots[index].thread && slots[index].thread != own)
            erase(index);
    return own;
}
