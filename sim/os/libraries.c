#include "libraries.h"

#include "cpu.h"
#include "posix/stand_in.h"
#include "sim/memory.h"
#include "tls.h"
#include "unwinders.h"
#include "wrapped_calls.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>

static void *find_variable(const size_t module_and_offset[2]);

#define DECLARATION(name) extern char wrap_##name[] __asm__("__wrap_" #name);
#define ROW(name) {#name, wrap_##name},
SIM_WRAPPED_CALLS(DECLARATION)
static const struct wrapper {
    const char *name;
    void *address;
} wrappers[] = {
    /* The linker must not wrap this, since it rewrites the program's own calls of it. */
    {"__tls_get_addr", find_variable},
    SIM_WRAPPED_CALLS(ROW)};

static struct sim_map by_name;  /* of indexes in `wrappers`, by the hash of the name */
static struct sim_map loaded;   /* the objects that have been seen, by their headers' address */
static unsigned long long adds; /* of objects, as the loader last counted them */

static const char tools[] = "@(lib[atl]san.*|libubsan.*|libclang_rt.*|vgpreload_*)";
static const char system_files[] =
    "@(libc.so*|libm.so*|ld-linux*|linux-vdso*|libgcc_s.*|libnss_*|libresolv.*)";
static bool has_tool;
static atomic_bool may_have_new = true; /* dlopen has been called since the last run began */

extern const char _start[], etext[]; /* the program's own code */
extern const char _end[];            /* and its data */

static bool is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, basename(path), FNM_EXTMATCH) == 0;
}

static bool is_system_file(const char *path)
{
    return is_named(path, system_files) || is_named(path, tools) || strstr(path, "/gconv/");
}

SIM_UNSANITIZED bool sim_is_linked_sanitizer(const void *address)
{
    /* Each runtime has this, after the code that unwinds and names addresses. The runtime stands
     * ahead of the program's own code. */
    extern void __ubsan_get_current_report_data(void) __attribute__((weak));
    /* ThreadSanitizer's interceptors come later still, but before this. */
    extern void __tsan_write_range_pc(void) __attribute__((weak));
    uintptr_t site = (uintptr_t)address, end = (uintptr_t)__tsan_write_range_pc;

    if (!end)
        end = (uintptr_t)__ubsan_get_current_report_data;
    return (uintptr_t)_start < site && site < end && end < (uintptr_t)etext;
}

SIM_UNSANITIZED bool sim_is_program_code(const void *address)
{
    return (uintptr_t)_start < (uintptr_t)address && (uintptr_t)address < (uintptr_t)etext &&
           !sim_is_linked_sanitizer(address);
}

bool sim_is_program_data(const void *address)
{
    return (uintptr_t)etext <= (uintptr_t)address && (uintptr_t)address < (uintptr_t)_end;
}

bool sim_is_system_code(const void *address)
{
    Dl_info info;

    return sim_is_linked_sanitizer(address) ||
           (dladdr(address, &info) && is_system_file(info.dli_fname));
}

bool sim_has_tool(void)
{
    extern void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

    return has_tool || __sanitizer_set_death_callback;
}

static void *wrapper_of(const char *name)
{
    const uint64_t *index = sim_map_find(&by_name, sim_hash_string(name) | 1);

    return index && strcmp(wrappers[*index].name, name) == 0 ? wrappers[*index].address : NULL;
}

/* libgcc is the system's, but must find the simulated code. */
static void *wrapper_for_libgcc(const char *name)
{
    if (strcmp(name, "pthread_mutex_lock") == 0)
        return sim_unwinders_lock;
    return strcmp(name, "_dl_find_object") == 0 ? wrapper_of(name) : NULL;
}

/* ---- Relocations ---- */

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *object, uint32_t type)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    return NULL;
}

/* The loader has made the addresses among these values absolute. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
    const Elf64_Dyn *entry =
        (const Elf64_Dyn *)(object->dlpi_addr + find_segment(object, PT_DYNAMIC)->p_vaddr);

    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

SIM_UNSANITIZED static void redirect_table(const struct dl_phdr_info *object, Elf64_Sxword table,
                                           Elf64_Sxword size, void *(*replace)(const char *name))
{
    const Elf64_Rela *entries = (const Elf64_Rela *)dynamic_value(object, table);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_value(object, DT_SYMTAB);
    const char *names = (const char *)dynamic_value(object, DT_STRTAB);
    size_t count = dynamic_value(object, size) / sizeof *entries;

    for (size_t i = 0; entries && symbols && i < count; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entries[i].r_info)];

        if (!sim_cpu_relocates_pointer(&entries[i]) || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT)
            continue;

        void **slot = (void **)(object->dlpi_addr + entries[i].r_offset);
        void *wrapper = replace(names + symbol->st_name);
        if (wrapper && *slot)
            *slot = wrapper;
    }
}

/* The loader makes the whole pages of this segment read-only once it has relocated them. */
static void protect_relocated(const struct dl_phdr_info *object, int protection)
{
    const Elf64_Phdr *segment = find_segment(object, PT_GNU_RELRO);

    if (!segment)
        return;

    uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
    start -= start % SIM_PAGE_BYTES;
    if (mprotect((void *)start, end - end % SIM_PAGE_BYTES - start, protection) != 0)
        sim_out_of_memory();
}

/* A library that was linked with all of profsim's flags does. The linker has wrapped its calls, and
 * those that are left are the real ones. */
static bool holds_simulator(const struct dl_phdr_info *object)
{
    for (const Elf64_Phdr *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)&by_name - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

/* Says whether the object is new. */
static bool remember(const struct dl_phdr_info *object)
{
    return (*sim_map_at(&loaded, (uintptr_t)object->dlpi_phdr))++ == 0;
}

static int redirect_if_new(struct dl_phdr_info *object, size_t size, void *data)
{
    const Elf64_Phdr *storage = find_segment(object, PT_TLS);

    (void)size, (void)data;
    if (!*object->dlpi_name) { /* The program comes first. */
        bool unchanged = object->dlpi_adds == adds;

        adds = object->dlpi_adds;
        if (storage && storage->p_memsz > sizeof sim_mode)
            sim_tls_note_variables();
        return unchanged;
    }
    if (!remember(object))
        return 0;
    has_tool |= is_named(object->dlpi_name, tools);
    if (storage && !is_named(object->dlpi_name, system_files))
        sim_tls_note_variables();
    if (is_named(object->dlpi_name, "libunwind*"))
        sim_unwinders_add_library(object->dlpi_name);

    bool is_libgcc = is_named(object->dlpi_name, "libgcc_s.*");
    if ((is_system_file(object->dlpi_name) && !is_libgcc) || holds_simulator(object) ||
        dynamic_value(object, DT_FLAGS) & DF_TEXTREL)
        return 0;
    protect_relocated(object, PROT_READ | PROT_WRITE);
    redirect_table(object, DT_RELA, DT_RELASZ, is_libgcc ? wrapper_for_libgcc : wrapper_of);
    redirect_table(object, DT_JMPREL, DT_PLTRELSZ, is_libgcc ? wrapper_for_libgcc : wrapper_of);
    protect_relocated(object, PROT_READ);
    if (storage && !object->dlpi_tls_data)
        sim_tls_add_library(object, storage);
    return 0;
}

void sim_libraries_redirect(void)
{
    bool was_guest = sim_host_enter();

    sim_map_reserve(&by_name, SIM_COUNT(wrappers));
    for (size_t i = by_name.count; i < SIM_COUNT(wrappers); i++)
        *sim_map_at(&by_name, sim_hash_string(wrappers[i].name) | 1) = i;
    dl_iterate_phdr(redirect_if_new, NULL);
    sim_host_leave(was_guest);
}

void sim_libraries_begin(void)
{
    if (atomic_load(&may_have_new) && atomic_exchange(&may_have_new, false))
        sim_libraries_redirect();
}

/* A library calls this hook of gprof's when it has been relocated, ahead of its constructors. */
__attribute__((weak, visibility("default"))) void __gmon_start__(void);
void __gmon_start__(void)
{
    sim_libraries_redirect();
}

/* ---- The loader's calls ---- */

static int lacks_storage(struct dl_phdr_info *object, size_t size, void *module)
{
    (void)size;
    return object->dlpi_tls_modid == *(const size_t *)module && !object->dlpi_tls_data;
}

/* The loader allocates the variables of an opened library as each thread first uses one. Some
 * compilers call this with a stack that is not aligned. */
SIM_UNSANITIZED __attribute__((force_align_arg_pointer)) static void *
find_variable(const size_t module_and_offset[2])
{
    if (sim_mode != SIM_GUEST || !sim_call_matters())
        return __tls_get_addr(module_and_offset);
    sim_to_host();

    bool is_first = dl_iterate_phdr(lacks_storage, (void *)module_and_offset);
    void *variable = __tls_get_addr(module_and_offset);

    sim_to_guest();
    if (is_first && !sim_tls_is_static(variable))
        sim_call_note("__tls_get_addr", __builtin_return_address(0), SIM_ALLOCATES);
    return variable;
}

static int remember_each(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size, (void)data;
    remember(object);
    return 0;
}

/* The next library may come to the same address. */
SIM_WRAPPER(int, dlclose, (void *library))
{
    sim_call_note("dlclose", __builtin_return_address(0), SIM_LOCKS);
    sim_libraries_redirect();

    int error = __real_dlclose(library);
    bool was_guest = sim_host_enter();

    sim_map_free(&loaded);
    dl_iterate_phdr(remember_each, NULL);
    sim_host_leave(was_guest);
    return error;
}

void *__real_dlopen(const char *path, int flags);

/* What a library's constructors allocate is no leak. dlopen searches by where it is called from, so
 * unless that is all one, this returns NULL and the real call is made from the caller's place. */
SIM_UNSANITIZED __attribute__((used)) static void *open_library(const char *path, int flags,
                                                                const char *site)
{
    sim_call_note("dlopen", site, SIM_LOCKS);
    may_have_new = true;
    if (sim_mode != SIM_GUEST || !path || !(*path == '/' || sim_is_program_code(site)))
        return NULL;
    sim_kernel.current->statics_begun++;

    void *library = __real_dlopen(path, flags);

    sim_kernel.current->statics_begun--;
    return library;
}

void *__real_dlsym(void *library, const char *name);

/* Returns the stand-in for a function of the system's, and NULL for the real call to be made. */
SIM_UNSANITIZED __attribute__((used)) static void *look_up(void *library, const char *name,
                                                           const void *site)
{
    if (by_name.count == 0 || sim_mode == SIM_HOST || sim_is_linked_sanitizer(site))
        return NULL;
    sim_call_note("dlsym", site, SIM_LOCKS);
    sim_libraries_redirect();

    bool was_guest = sim_host_enter();
    void *wrapper = wrapper_of(name);

    /* If the profiler has a function of that name, the stand-in would only lead back to it. */
    if (wrapper && !(sim_is_system_code(__real_dlsym(RTLD_DEFAULT, name)) &&
                     (library == RTLD_NEXT || sim_is_system_code(__real_dlsym(library, name)))))
        wrapper = NULL;
    sim_host_leave(was_guest);
    return wrapper;
}

SIM_CPU_SHORTCUT(__wrap_dlopen, open_library, __real_dlopen)
SIM_CPU_SHORTCUT(__wrap_dlsym, look_up, __real_dlsym)
SIM_CPU_SHORTCUT(__wrap_dlvsym, look_up, __real_dlvsym)
