#include "tls.h"

#include "accesses.h"
#include "cpu.h"
#include "sanitizers.h"
#include "sim/memory.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>

/* What glibc's pthread_create, its debugger library and the sanitizers use. To borrow the storage
 * of parked threads would need none of this, but they neither survive a fork nor start afresh. */
void *_dl_allocate_tls(void *control_block);
void _dl_deallocate_tls(void *control_block, bool with_block);
void _dl_get_tls_static_info(size_t *bytes, size_t *alignment);
extern const uint32_t _thread_db_sizeof_pthread;

enum {
    LIBC_BYTES_MAX = 1024
};

static char *real_pointer;
static size_t below_bytes; /* that static variables may take, under a thread pointer */
static size_t libc_offset, libc_bytes;
static char libc_at_first[LIBC_BYTES_MAX];
static struct sim_tls *newest;
static bool has_variables;

static int find_libc(struct dl_phdr_info *object, size_t size, void *errno_at)
{
    (void)size;
    for (const Elf64_Phdr *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type == PT_TLS &&
            (uintptr_t)errno_at - (uintptr_t)object->dlpi_tls_data < segment->p_memsz) {
            libc_offset = (size_t)(real_pointer - (char *)object->dlpi_tls_data);
            libc_bytes = segment->p_memsz;
        }
    }
    return 0;
}

char *sim_tls_real_pointer(void)
{
    size_t alignment;

    if (real_pointer)
        return real_pointer;
    real_pointer = sim_cpu_thread_pointer();
    _dl_get_tls_static_info(&below_bytes, &alignment);
    below_bytes -= _thread_db_sizeof_pthread;
    dl_iterate_phdr(find_libc, &errno);
    assert(alignment <= SIM_PAGE_BYTES && libc_bytes && libc_bytes <= LIBC_BYTES_MAX);
    while (dlerror())
        continue; /* A message would have several owners. */
    memcpy(libc_at_first, real_pointer - libc_offset, libc_bytes);
    mallopt(M_ARENA_MAX, 1);    /* or malloc would reserve 128 MiB for each fiber */
    __libc_single_threaded = 0; /* or libstdc++ would count references without atomics */
    return real_pointer;
}

/* A new mapping has no history for ThreadSanitizer. */
static char *map(char *pointer)
{
    size_t below = (below_bytes + SIM_PAGE_BYTES - 1) / SIM_PAGE_BYTES * SIM_PAGE_BYTES;
    char *start = mmap(pointer ? pointer - below : NULL, below + _thread_db_sizeof_pthread,
                       PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (pointer ? MAP_FIXED : 0), -1, 0);

    if (start == MAP_FAILED)
        sim_out_of_memory();
    return start + below;
}

/* libc's own variables start as the real thread's and are then kept. So all fibers share malloc's
 * cache of free blocks, which would otherwise be empty in one and full in another. The control
 * block is a copy of the real thread's, so the loader's recursive locks take all fibers for one
 * thread, and none blocks for real on a lock that another holds. */
void sim_tls_renew(struct sim_tls *tls)
{
    const char *real = sim_tls_real_pointer();
    char libc[LIBC_BYTES_MAX];

    if (tls->used && !has_variables)
        return;
    if (tls->pointer) {
        memcpy(libc, tls->pointer - libc_offset, libc_bytes);
        _dl_deallocate_tls(tls->pointer, false);
        SIM_IF_TSAN(map(tls->pointer);)
    } else {
        *tls = (struct sim_tls){map(NULL), .older = newest};
        newest = tls;
    }
    sim_cpu_copy_control_block(tls->pointer, real, _thread_db_sizeof_pthread);
    if (!_dl_allocate_tls(tls->pointer))
        sim_out_of_memory();
    memcpy(tls->pointer - libc_offset, tls->used ? libc : libc_at_first, libc_bytes);
}

void sim_tls_begin(struct sim_tls *tls)
{
    if (!tls->used)
        uselocale(LC_GLOBAL_LOCALE); /* which sets up the tables of <ctype.h> */
    tls->used = true;
}

void sim_tls_forget(const struct sim_tls *tls)
{
    sim_accesses_forget(tls->pointer - below_bytes, below_bytes);
}

void sim_tls_copy_variable(const struct sim_tls *tls, const void *value)
{
    static size_t offset = sizeof value;

    while (memcmp(real_pointer - offset, &value, sizeof value) != 0) {
        offset += sizeof value;
        assert(offset <= below_bytes);
    }
    memcpy(tls->pointer - offset, &value, sizeof value);
}

bool sim_tls_is_static(const void *variable)
{
    return (uintptr_t)sim_cpu_thread_pointer() - (uintptr_t)variable <= below_bytes;
}

void sim_tls_note_variables(void)
{
    has_variables = true;
}

void sim_tls_add_library(const struct dl_phdr_info *library, const Elf64_Phdr *segment)
{
    if (!newest)
        return;

    char *own_pointer = sim_cpu_thread_pointer();

    sim_cpu_set_thread_pointer(real_pointer);
    char *block = __tls_get_addr((size_t[]){library->dlpi_tls_modid, 0});
    sim_cpu_set_thread_pointer(own_pointer);

    /* If its variables are not static ones, each thread allocates them at their first use. */
    uintptr_t offset = (uintptr_t)real_pointer - (uintptr_t)block;
    for (struct sim_tls *tls = newest; tls && offset <= below_bytes; tls = tls->older) {
        memset(tls->pointer - offset, 0, segment->p_memsz);
        memcpy(tls->pointer - offset, (const char *)(library->dlpi_addr + segment->p_vaddr),
               segment->p_filesz);
    }
}
