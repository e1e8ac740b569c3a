#include "unwinders.h"

#include "cpu.h"
#include "posix/stand_in.h"
#include "sim/memory.h"

#include <dlfcn.h>
#include <link.h>

enum {
    CHUNK_BYTES = 64 << 10,
    REACH_BYTES = 1 << 30 /* A table has 32 bits for its distance from the code. */
};

enum segment {
    CODE,
    TABLE,
    TABLE_INDEX,
    SEGMENT_COUNT
};

/* There is one for each address at which code has started. Its table follows it. */
struct object {
    Elf64_Phdr segments[SEGMENT_COUNT];
    size_t capacity;
    bool loaded;
};

static char object_name[] = "[simulated code]";
static SIM_ARRAY(struct object *) objects; /* in order of address */
static uintptr_t unused, unused_end;
static unsigned long long adds, subs;

/* ---- libunwind's cache of rules, which goes by address ---- */

struct cache {
    void (*flush)(void *address_space, uintptr_t low, uintptr_t high);
    void **address_space;
};

static SIM_ARRAY(struct cache) caches;
static SIM_ARRAY(char *) new_libraries;

void sim_unwinders_add_library(const char *path)
{
    *SIM_PUSH(new_libraries) = sim_copy_string(path);
}

/* The library stays open, so that they stay valid. */
static void find_caches(const char *path)
{
    static const char *const spaces[] = {"_UL" SIM_CPU_NAME "_local_addr_space",
                                         "_U" SIM_CPU_NAME "_local_addr_space"};
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

    for (size_t i = 0; library && i < SIM_COUNT(spaces); i++) {
        struct cache cache = {dlsym(library, "_U" SIM_CPU_NAME "_flush_cache"),
                              dlsym(library, spaces[i])};

        if (cache.flush && cache.address_space)
            *SIM_PUSH(caches) = cache;
    }
    while (dlerror())
        continue;
}

static void flush_caches(void)
{
    static bool searched_program; /* to which libunwind may be linked statically */

    if (!searched_program)
        find_caches(NULL);
    searched_program = true;
    while (new_libraries.count > 0) {
        SIM_AUTO char *path = new_libraries.items[--new_libraries.count];

        find_caches(path);
    }
    SIM_EACH (cache, caches)
        cache->flush(*cache->address_space, 0, 0);
}

/* ---- The objects ---- */

/* Returns how many start at or before the address. */
SIM_UNSANITIZED static size_t count_up_to(uintptr_t address)
{
    size_t low = 0, high = objects.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (objects.items[middle]->segments[CODE].p_vaddr <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SIM_UNSANITIZED static struct object *object_at(uintptr_t address)
{
    size_t count = count_up_to(address);
    struct object *object = count ? objects.items[count - 1] : NULL;

    return object && address - object->segments[CODE].p_vaddr < object->segments[CODE].p_memsz
               ? object
               : NULL;
}

/* In simulated memory, so that it is near the code and at the same address in every run. */
static struct object *new_object(size_t capacity)
{
    size_t bytes = sizeof(struct object) + (capacity + 7) / 8 * 8;

    if (unused_end - unused < bytes) {
        size_t chunk = SIM_MAX(bytes, (size_t)CHUNK_BYTES);

        unused = (uintptr_t)sim_memory_map(chunk);
        unused_end = unused + chunk;
    }

    struct object *object = (struct object *)unused;
    unused += bytes;
    object->capacity = capacity;
    return object;
}

static Elf64_Phdr segment_of(uint32_t type, uint32_t flags, uintptr_t start, size_t bytes)
{
    return (Elf64_Phdr){type, flags, .p_vaddr = start, .p_filesz = bytes, .p_memsz = bytes};
}

void *sim_unwind_table_add(uintptr_t start, size_t size, size_t table_bytes)
{
    struct object *object = object_at(start);
    size_t index = count_up_to(start);

    if (!object) {
        SIM_PUSH(objects);
        memmove(&objects.items[index + 1], &objects.items[index],
                (objects.count - 1 - index) * sizeof object);
        index++;
    }
    if (!object || object->capacity < table_bytes)
        object = objects.items[index - 1] = new_object(table_bytes);

    uintptr_t table = (uintptr_t)(object + 1);
    if (table - start + REACH_BYTES > (uintptr_t)2 * REACH_BYTES)
        sim_out_of_memory();
    object->segments[CODE] = segment_of(PT_LOAD, PF_R | PF_X, start, size);
    object->segments[TABLE] = segment_of(PT_LOAD, PF_R, table, table_bytes);
    object->segments[TABLE_INDEX] = segment_of(PT_GNU_EH_FRAME, PF_R, table, table_bytes);
    object->loaded = true;
    adds++;
    return (void *)table;
}

void sim_unwind_table_remove(uintptr_t start)
{
    struct object *object = object_at(start);

    if (!object || !object->loaded)
        return;
    object->loaded = false;
    subs++;
    flush_caches();
}

/* ---- The loader's calls ---- */

/* The host's own unwinding stops at the simulated code, since a scenario may make a table wrong. */
SIM_UNSANITIZED static bool is_guest(const void *site)
{
    return sim_mode == SIM_GUEST && !sim_is_linked_sanitizer(site);
}

/* It takes no lock, so a handler may call it. */
SIM_WRAPPER(int, _dl_find_object, (void *address, struct dl_find_object *found))
{
    static struct link_map map = {.l_name = object_name};
    const struct object *object = sim_mode == SIM_GUEST ? object_at((uintptr_t)address) : NULL;

    if (!object || !object->loaded)
        return __real__dl_find_object(address, found);

    const Elf64_Phdr *code = &object->segments[CODE];
    found->dlfo_flags = 0;
    found->dlfo_map_start = (void *)code->p_vaddr;
    found->dlfo_map_end = (void *)(code->p_vaddr + code->p_memsz);
    found->dlfo_link_map = &map;
    found->dlfo_eh_frame = (void *)object->segments[TABLE_INDEX].p_vaddr;
    return 0;
}

typedef int visit_fn(struct dl_phdr_info *info, size_t size, void *data);

struct visit {
    visit_fn *function;
    void *data;
    unsigned long long adds, subs; /* of the loader and the simulation together */
};

/* The first object's counts tell a caller whether what it has cached still holds. */
SIM_UNSANITIZED static int visit_real(struct dl_phdr_info *info, size_t size, void *data)
{
    struct visit *visit = data;

    visit->adds = info->dlpi_adds += adds;
    visit->subs = info->dlpi_subs += subs;
    return visit->function(info, size, visit->data);
}

SIM_WRAPPER(int, dl_iterate_phdr, (visit_fn * function, void *data))
{
    const void *site = __builtin_return_address(0);

    sim_call_note("dl_iterate_phdr", site, SIM_LOCKS);
    if (!is_guest(site) || adds == 0)
        return __real_dl_iterate_phdr(function, data);

    struct visit visit = {.function = function, .data = data};
    int result = __real_dl_iterate_phdr(visit_real, &visit);
    uintptr_t address = 0;

    /* By address, since other threads may add objects while the guest's function runs. */
    for (size_t i; result == 0 && (i = count_up_to(address)) < objects.count;) {
        const struct object *object = objects.items[i];
        struct dl_phdr_info info = {.dlpi_name = object_name,
                                    .dlpi_phdr = object->segments,
                                    .dlpi_phnum = SEGMENT_COUNT,
                                    .dlpi_adds = visit.adds,
                                    .dlpi_subs = visit.subs};

        address = object->segments[CODE].p_vaddr;
        if (object->loaded)
            result = function(&info, sizeof info, data);
    }
    return result;
}

/* ---- Locks ---- */

/* libgcc takes its own only once some frames have been registered with it. */
__attribute__((used)) static void note_lock(const void *site)
{
    sim_call_note("pthread_mutex_lock, for the frames that are registered with libgcc", site,
                  SIM_LOCKS);
}

SIM_CPU_DETOUR(sim_unwinders_lock, note_lock, __real_pthread_mutex_lock)

/* The first call opens libgcc. A profiler makes it early, so that its handler's are safe. */
static bool traced_before_runs, traced_in_run;

SIM_UNSANITIZED __attribute__((used)) static void *note_backtrace(void *addresses, int count,
                                                                  const void *site)
{
    (void)addresses, (void)count;
    if (!traced_before_runs && !traced_in_run)
        sim_call_note("dlopen, by way of its first backtrace", site, SIM_LOCKS);
    traced_before_runs |= sim_mode == SIM_OUTSIDE;
    traced_in_run |= sim_mode == SIM_GUEST;
    return NULL;
}

SIM_CPU_SHORTCUT(__wrap_backtrace, note_backtrace, __real_backtrace)

void sim_unwinders_reset(void)
{
    if (objects.count > 0)
        flush_caches();
    subs = adds;
    objects.count = unused = unused_end = 0;
    traced_in_run = false;
}
