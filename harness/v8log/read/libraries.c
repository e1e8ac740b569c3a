#include "v8log/read/libraries.h"

#include "profsymbols.h"

#include <dlfcn.h>
#include <sys/stat.h>

enum {
    LIBRARIES_MAX = 10000 /* since adding one may move all the others */
};

/* Returns how many start at or before the address. */
static size_t count_up_to(const struct libraries *libraries, uintptr_t address)
{
    size_t low = 0, high = libraries->sorted.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (libraries->sorted.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A file that is mapped in pieces is listed once for each, with the same start. */
void libraries_add(struct libraries *libraries, const char *path, uintptr_t start, uintptr_t end)
{
    size_t at = count_up_to(libraries, start);
    struct library *items = libraries->sorted.items;

    if (at > 0 && items[at - 1].start == start) {
        items[at - 1].end = SIM_MAX(items[at - 1].end, end);
    } else if (libraries->sorted.count < LIBRARIES_MAX) {
        SIM_RESERVE(libraries->sorted, libraries->sorted.count + 1);
        items = libraries->sorted.items;
        memmove(items + at + 1, items + at, (libraries->sorted.count++ - at) * sizeof *items);
        items[at] = (struct library){start, end, sim_copy_string(path)};
    }
}

const struct library *libraries_find(const struct libraries *libraries, uintptr_t address)
{
    size_t count = count_up_to(libraries, address);
    const struct library *library = count ? &libraries->sorted.items[count - 1] : NULL;

    return library && address < library->end ? library : NULL;
}

/* Merely to open a device may do something, so only regular files are. */
static const struct profsymbols_file *symbols_of(struct libraries *libraries, const char *path)
{
    struct stat status;

    if (*path != '/' || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;

    uint64_t key = (status.st_ino ^ status.st_dev << 44) << 1 | 1;
    if (!sim_map_find(&libraries->files, key))
        *sim_map_at(&libraries->files, key) = (uintptr_t)profsymbols_open(path);
    return (const struct profsymbols_file *)*sim_map_at(&libraries->files, key);
}

/* The C++ runtime is loaded only now, so that no program that links profsim has to link that. */
static const char *demangled(struct libraries *libraries, const char *symbol)
{
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status);

    if (strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    if (!libraries->cxx_runtime)
        libraries->cxx_runtime = dlopen("libstdc++.so.6", RTLD_LAZY);

    void *found = libraries->cxx_runtime ? dlsym(libraries->cxx_runtime, "__cxa_demangle") : NULL;
    memcpy(&demangle, &found, sizeof demangle);
    free(libraries->demangled);
    libraries->demangled = found ? demangle(symbol, NULL, NULL, NULL) : NULL;
    return libraries->demangled ? libraries->demangled : symbol;
}

static const char *file_name(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\")) && slash[1];)
        path = slash + 1;
    return path;
}

bool libraries_name(void *data, uintptr_t address, struct prof_native *native)
{
    const struct library *library = libraries_find(data, address);

    if (!library)
        return false;

    const char *symbol =
        profsymbols_find(symbols_of(data, library->path), address - library->start);
    native->function.name = symbol && *symbol ? demangled(data, symbol) : file_name(library->path);
    native->function.script = library->path;
    return true;
}

void libraries_free(struct libraries *libraries)
{
    SIM_EACH (library, libraries->sorted)
        free(library->path);
    for (size_t i = 0; i < libraries->files.capacity; i++)
        if (libraries->files.slots[i].key)
            profsymbols_close((struct profsymbols_file *)libraries->files.slots[i].value);
    free(libraries->sorted.items);
    free(libraries->demangled);
    sim_map_free(&libraries->files);
}
