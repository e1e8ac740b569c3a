/* Machine code, and the tables that tell the profiler about it. The code holds no address of
 * other code, so a copy runs anywhere. RBX is the vm_thread throughout. */
#ifndef COMPILER_H
#define COMPILER_H

#include "assembler.h"
#include "program.h"

#include <profcore.h>

/* What the stubs keep in their frames, in bytes from the frame pointer. */
enum {
    SAVED_ENTRY_FP = -8,
    SAVED_EXIT_FP = -16,
    EXIT_CALLEE = -8
};

struct compilation {
    struct assembler as;
    struct prof_function function;
    struct prof_frame_row frame_rows[4];
    struct prof_line_row line_rows[STATEMENTS_MAX + 1];
    size_t frame_row_count, line_row_count;
};

/* Each fills in a compilation that starts as zeros. */
void compile_function(struct compilation *out, const struct function *function);
void compile_invocation_stub(struct compilation *out);
void compile_exit_stub(struct compilation *out);

#endif
