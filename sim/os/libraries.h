/* Shared libraries. The linker's --wrap reaches only what is linked into the program, so the same
 * calls are redirected in each library as it is loaded, by writing over its relocations. */
#ifndef SIM_OS_LIBRARIES_H
#define SIM_OS_LIBRARIES_H

#include "sim/os.h"

/* Takes over the libraries that have been loaded since the last call. */
void sim_libraries_redirect(void);
/* The same before a run, if there may be any. */
void sim_libraries_begin(void);

/* The system is what the simulator itself stands on: libc, the loader, libgcc and a sanitizer. */
bool sim_is_system_code(const void *address);
/* Says whether it is linked into the program, and is not the system's. */
bool sim_is_program_code(const void *address);
/* clang links a sanitizer's runtime into the program, and so its calls are wrapped too. */
bool sim_is_linked_sanitizer(const void *address);
bool sim_is_program_data(const void *address); /* one of its static variables */

#endif
