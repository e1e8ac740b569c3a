/* The unwind tables of the code that this process has loaded. */
#ifndef PROFSYMBOLS_EH_FRAME_H
#define PROFSYMBOLS_EH_FRAME_H

#include "profsymbols.h"

/* As profsymbols_frame_rule, but returns where the function begins, or 0. */
uintptr_t profsymbols_read_eh_frame(uintptr_t address, struct prof_native *native);

#endif
