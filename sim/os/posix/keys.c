#include "keys.h"

#include "stand_in.h"

#include <limits.h>

/* Keys below this were made by the real call, before the run. */
enum {
    FIRST_KEY = PTHREAD_KEYS_MAX
};

struct key {
    bool exists;
    void (*destroy)(void *);
};

static SIM_ARRAY(struct key) keys;

static struct key *find_key(pthread_key_t key)
{
    size_t index = (size_t)key - FIRST_KEY;

    return index < keys.count && keys.items[index].exists ? &keys.items[index] : NULL;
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
    *key = FIRST_KEY + (pthread_key_t)keys.count;
    *SIM_PUSH(keys) = (struct key){true, destroy};
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_key_delete, (pthread_key_t key), (key))
{
    struct key *found = find_key(key);

    if (!found)
        return key < FIRST_KEY ? 0 : EINVAL;
    found->exists = false;
    return 0;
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

SIM_STAND_IN(SIM_PLAIN, int, pthread_setspecific, (pthread_key_t key, const void *value),
             (key, value))
{
    struct sim_key_value *entry = find_value(key);

    if (key >= FIRST_KEY && !find_key(key))
        return EINVAL;
    if (!entry)
        entry = SIM_PUSH(sim_kernel.current->keys);
    *entry = (struct sim_key_value){key, (void *)value};
    return 0;
}

void sim_keys_destroy_values(struct sim_thread *self)
{
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        /* By index, since a destructor may set values. */
        for (size_t i = 0; i < self->keys.count; i++) {
            const struct key *key = find_key(self->keys.items[i].key);
            void *value = self->keys.items[i].value;

            if (!key || !key->destroy || !value)
                continue;
            self->keys.items[i].value = NULL;
            sim_to_guest();
            key->destroy(value);
            sim_to_host();
        }
    }
}

void sim_keys_reset(void)
{
    keys.count = 0;
}
