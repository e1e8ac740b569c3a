/* libprofsymbols: names and frame rules for code of which a VM keeps no tables, on Linux and
 * x86-64.
 *
 * It needs only libc and the compiler's runtime. Any thread may call it, but no signal handler. */
#ifndef PROFSYMBOLS_H
#define PROFSYMBOLS_H

#include "profcore.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- C code in this process ---- */

/* Ready for prof_options.name_native; it ignores `data`. The name is the linker's, so mangled, and
 * a function whose symbol was stripped goes by its address in its file, as in "+0x1a2b0". The
 * strings hold until the thread's next call. Each file's symbols are read once, and kept. */
bool profsymbols_name_native(void *data, uintptr_t address, struct prof_native *native);

/* Sets only the frame rule and its offsets, from .eh_frame, and reads no file. A thread's first
 * function is PROF_FRAME_OUTERMOST. Returns false, with nothing set, if no table has the address.
 */
bool profsymbols_frame_rule(uintptr_t address, struct prof_native *native);

/* ---- The symbols of any ELF file ---- */

struct profsymbols_file;

/* Returns NULL and sets errno if it fails: ENOEXEC unless it is a sound 64-bit little-endian file.
 */
struct profsymbols_file *profsymbols_open(const char *path);
void profsymbols_close(struct profsymbols_file *file);

/* Names the function that lies `offset` bytes into the file, or returns NULL. The name holds until
 * the file is closed. */
const char *profsymbols_find(const struct profsymbols_file *file, uint64_t offset);

/* ---- Generated code ---- */

/* Works out frame rows by following the instructions, for code that uses RBP as its frame pointer
 * or not at all. With `first_call_builds`, the code calls a stub to build its frame. A block that
 * no jump names, such as an exception handler, is taken to have its frame if the code builds one.
 *
 * Returns rows for the caller to free, or NULL if there is no memory or no code. */
struct prof_frame_row *profsymbols_infer_rows(const void *code, size_t size, bool first_call_builds,
                                              size_t *row_count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
