/* Names for the code that this process has loaded. */
#include "eh_frame.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct search {
    uintptr_t address;
    const struct object *object;
    uint64_t offset; /* of the address in the file */
};

/* The list only grows, and with no lock, so that a fork may come at any time. */
static struct object {
    const struct object *next;
    uintptr_t base;
    struct profsymbols_file *symbols; /* NULL if the file cannot be read */
    char path[];                      /* "" for the program */
} const *_Atomic objects;

/* Two threads may both add an object, which costs only memory. */
static const struct object *object_of(const struct dl_phdr_info *loaded)
{
    const struct object *first = atomic_load(&objects);
    const char *path = loaded->dlpi_name;
    size_t path_bytes = strlen(path) + 1;

    for (const struct object *known = first; known; known = known->next)
        if (known->base == loaded->dlpi_addr && strcmp(known->path, path) == 0)
            return known;

    struct object *object = malloc(sizeof *object + path_bytes);
    if (!object)
        return NULL;
    object->next = first;
    object->base = loaded->dlpi_addr;
    /* A relative path may have come to mean another file, and the vDSO's means none. */
    object->symbols = !*path         ? profsymbols_open("/proc/self/exe")
                      : *path == '/' ? profsymbols_open(path)
                                     : NULL;
    memcpy(object->path, path, path_bytes);
    while (!atomic_compare_exchange_weak(&objects, &object->next, object))
        continue;
    return object;
}

static int search_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    struct search *search = data;

    (void)size;
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        uintptr_t within = search->address - loaded->dlpi_addr - segment->p_vaddr;

        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && within < segment->p_memsz) {
            search->object = object_of(loaded);
            search->offset = segment->p_offset + within;
            return 1;
        }
    }
    return 0;
}

static const char *name_of(const struct search *search)
{
    Dl_info exported;

    if (search->object->symbols)
        return profsymbols_find(search->object->symbols, search->offset);
    return dladdr((void *)search->address, &exported) ? exported.dli_sname : NULL;
}

bool profsymbols_name_native(void *data, uintptr_t address, struct prof_native *native)
{
    static _Thread_local char label[sizeof "+0x" + 2 * sizeof address];
    struct search search = {.address = address};

    (void)data;
    dl_iterate_phdr(search_object, &search);
    if (!search.object)
        return false;

    uintptr_t function = profsymbols_read_eh_frame(address, native);
    int state;

    /* It may read a file, and the core's lock is held. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    const char *name = name_of(&search);
    pthread_setcancelstate(state, &state);

    snprintf(label, sizeof label, "+0x%" PRIxPTR,
             (function ? function : address) - search.object->base);
    native->function.name = name ? name : label;
    native->function.script = *search.object->path ? search.object->path : program_invocation_name;
    return true;
}
