#include "keys.h"

#include "libraries.h"
#include "sim/map.h"
#include "stand_in.h"

#include <limits.h>

/* Keys below this were made by the real call, before the run. */
enum {
    FIRST_KEY = PTHREAD_KEYS_MAX
};

static struct sim_map destructors; /* of the keys that exist, each of which may be NULL */
static pthread_key_t key_count;

static void (*real_destructors[FIRST_KEY])(void *);

static bool exists(pthread_key_t key)
{
    return key < FIRST_KEY || sim_map_find(&destructors, key);
}

static void (*destructor_of(pthread_key_t key))(void *)
{
    if (key < FIRST_KEY)
        return real_destructors[key];
    return exists(key) ? (void (*)(void *)) * sim_map_find(&destructors, key) : NULL;
}

SIM_UNSANITIZED static struct sim_key_value *find_value(pthread_key_t key)
{
    SIM_EACH (entry, sim_kernel.current->keys)
        if (entry->key == key)
            return entry;
    return NULL;
}

SIM_WRAPPER(int, pthread_key_create, (pthread_key_t * key, void (*destroy)(void *)))
{
    if (sim_mode != SIM_GUEST) {
        int error = __real_pthread_key_create(key, destroy);

        if (!error)
            real_destructors[*key] = destroy;
        return error;
    }

    struct sim_call outer =
        sim_call_begin("pthread_key_create", __builtin_return_address(0), SIM_PLAIN);

    *key = FIRST_KEY + key_count++;
    *sim_map_at(&destructors, *key) = (uintptr_t)destroy;
    sim_call_end(outer);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_key_delete, (pthread_key_t key), (key))
{
    return key < FIRST_KEY || sim_map_remove(&destructors, key) ? 0 : EINVAL;
}

/* Not a point. Only the main thread inherits a value from before the run, but a statically linked
 * AddressSanitizer comes this way for its own key on any, in the middle of guest code. */
SIM_WRAPPER(void *, pthread_getspecific, (pthread_key_t key))
{
    const struct sim_key_value *entry = sim_mode == SIM_GUEST ? find_value(key) : NULL;

    if (entry)
        return entry->value;
    if (sim_mode == SIM_GUEST && sim_kernel.current->id != 0 &&
        !sim_is_linked_sanitizer(__builtin_return_address(0)))
        return NULL;
    return key < FIRST_KEY ? __real_pthread_getspecific(key) : NULL;
}

static void drop_deleted_keys(struct sim_thread *self)
{
    size_t kept = 0;

    SIM_EACH (entry, self->keys)
        if (exists(entry->key))
            self->keys.items[kept++] = *entry;
    self->keys.count = kept;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setspecific, (pthread_key_t key, const void *value),
             (key, value))
{
    struct sim_key_value *entry = find_value(key);

    if (!exists(key))
        return EINVAL;
    if (!entry) {
        drop_deleted_keys(sim_kernel.current);
        entry = SIM_PUSH(sim_kernel.current->keys);
    }
    *entry = (struct sim_key_value){key, (void *)value};
    return 0;
}

/* C++ registers the destructor of a thread_local object by one of these two. Neither is a
 * point. */
SIM_WRAPPER(int, __cxa_thread_atexit_impl, (void (*destroy)(void *), void *object, void *library))
{
    if (sim_mode != SIM_GUEST)
        return __real___cxa_thread_atexit_impl(destroy, object, library);
    sim_call_note("the constructor of a thread_local object", __builtin_return_address(0),
                  SIM_ALLOCATES);
    sim_to_host();
    *SIM_PUSH(sim_kernel.current->destructors) = (struct sim_destructor){destroy, object};
    sim_to_guest();
    return 0;
}

int __wrap___cxa_thread_atexit(void (*destroy)(void *), void *object, void *library)
    __attribute__((alias("__wrap___cxa_thread_atexit_impl")));

static void call_as_guest(void (*destroy)(void *), void *object)
{
    sim_to_guest();
    destroy(object);
    sim_to_host();
}

void sim_keys_destroy_values(struct sim_thread *self)
{
    while (self->destructors.count > 0) {
        struct sim_destructor last = self->destructors.items[--self->destructors.count];

        call_as_guest(last.destroy, last.object);
    }
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS && self->keys.count > 0; round++) {
        /* By index, since a destructor may set values. */
        for (size_t i = 0; i < self->keys.count; i++) {
            void (*destroy)(void *) = destructor_of(self->keys.items[i].key);
            void *value = self->keys.items[i].value;

            if (destroy && value) {
                self->keys.items[i].value = NULL;
                call_as_guest(destroy, value);
            }
        }
    }
}

void sim_keys_reset(void)
{
    sim_map_free(&destructors);
    key_count = 0;
}
