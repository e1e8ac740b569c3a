/* Names for addresses in the shared libraries that a log lists. Their files are read, never run. */
#ifndef HARNESS_IMPORT_LIBRARIES_H
#define HARNESS_IMPORT_LIBRARIES_H

#include "profcore.h"
#include "sim/map.h"
#include "sim/memory.h"

struct library {
    uintptr_t start, end; /* V8 gives as the start the address of the file's first byte */
    char *path;
};

/* All zeros is an empty set. */
struct libraries {
    SIM_ARRAY(struct library) sorted;
    struct sim_map files; /* the symbols of each file that was tried, or NULL, by its identity */
    void *cxx_runtime;
    char *demangled; /* the latest name */
};

void libraries_add(struct libraries *libraries, const char *path, uintptr_t start, uintptr_t end);
/* Returns NULL if the address is in none. */
const struct library *libraries_find(const struct libraries *libraries, uintptr_t address);
/* For prof_options.name_native. It gives the symbol, or else the name of the library's file. */
prof_native_fn libraries_name;
void libraries_free(struct libraries *libraries);

#endif
