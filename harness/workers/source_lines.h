/* Source lines for addresses in this program and its libraries, by way of addr2line from binutils.
 * Nothing here allocates, so that it still works after a crash. */
#ifndef HARNESS_SOURCE_LINES_H
#define HARNESS_SOURCE_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SOURCE_BYTES = 16384 /* room for what these write, with names as long as C++ makes them */
};

/* Writes "FUNCTION FILE:LINE" for an instruction, or "FUNCTION LIBRARY" if a library has only its
 * symbol, or else "". A helper that was inlined from a header gives "HELPER in CALLER FILE:LINE",
 * with the line of the call. */
void source_line_of(uintptr_t address, char *out, size_t size);
/* Says whether an instruction belongs to a function that a system header defines, such as a method
 * of std::atomic that was not inlined. */
bool source_is_in_system_header(uintptr_t address);
/* Ends each addr2line that those started. */
void source_lines_close(void);
/* The same for one call, start to end, but only the system's headers are passed over. With no line
 * to be had, it writes what source_object_of does. */
void source_call_of(const void *return_address, char *out, size_t size);
/* Writes "OBJECT+0xOFFSET", or the bare address if it is in no object. */
void source_object_of(uintptr_t address, char *out, size_t size);

#endif
