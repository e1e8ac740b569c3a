#include "keys.h"

#include "sim/map.h"
#include "stand_in.h"

#include <limits.h>

/* Keys below this were made by the real call, before the run. */
enum {
    FIRST_KEY = PTHREAD_KEYS_MAX
};

static struct sim_map destructors; /* of the keys that exist, each of which may be NULL */
static pthread_key_t key_count;

static const uint64_t *find_key(pthread_key_t key)
{
    return key < FIRST_KEY ? NULL : sim_map_find(&destructors, key);
}

SIM_UNSANITIZED static struct sim_key_value *find_value(pthread_key_t key)
{
    SIM_EACH (entry, sim_kernel.current->keys)
        if (entry->key == key)
            return entry;
    return NULL;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_key_create, (pthread_key_t * key, void (*destroy)(void *)),
             (key, destroy))
{
    *key = FIRST_KEY + key_count++;
    *sim_map_at(&destructors, *key) = (uintptr_t)destroy;
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_key_delete, (pthread_key_t key), (key))
{
    return key < FIRST_KEY || sim_map_remove(&destructors, key) ? 0 : EINVAL;
}

/* Not a point, and a real key has its real value until a thread sets its own: a statically linked
 * AddressSanitizer comes this way for its own key, in the middle of guest code. */
SIM_WRAPPER(void *, pthread_getspecific, (pthread_key_t key))
{
    const struct sim_key_value *entry = sim_mode == SIM_GUEST ? find_value(key) : NULL;

    if (entry)
        return entry->value;
    return key < FIRST_KEY ? __real_pthread_getspecific(key) : NULL;
}

static void drop_deleted_keys(struct sim_thread *self)
{
    size_t kept = 0;

    SIM_EACH (entry, self->keys)
        if (entry->key < FIRST_KEY || find_key(entry->key))
            self->keys.items[kept++] = *entry;
    self->keys.count = kept;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setspecific, (pthread_key_t key, const void *value),
             (key, value))
{
    struct sim_key_value *entry = find_value(key);

    if (key >= FIRST_KEY && !find_key(key))
        return EINVAL;
    if (!entry) {
        drop_deleted_keys(sim_kernel.current);
        entry = SIM_PUSH(sim_kernel.current->keys);
    }
    *entry = (struct sim_key_value){key, (void *)value};
    return 0;
}

void sim_keys_destroy_values(struct sim_thread *self)
{
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        /* By index, since a destructor may set values. */
        for (size_t i = 0; i < self->keys.count; i++) {
            const uint64_t *destroy = find_key(self->keys.items[i].key);
            void *value = self->keys.items[i].value;

            if (!destroy || !*destroy || !value)
                continue;
            self->keys.items[i].value = NULL;
            sim_to_guest();
            ((void (*)(void *)) * destroy)(value);
            sim_to_host();
        }
    }
}

void sim_keys_reset(void)
{
    sim_map_free(&destructors);
    key_count = 0;
}
