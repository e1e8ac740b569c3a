/* The records about code, and what a reader of the log knows from them so far. */
#ifndef HARNESS_V8OUT_CODE_H
#define HARNESS_V8OUT_CODE_H

#include "sim/vm.h"

#include <stdio.h>

/* Addresses that the VM has no code for. They lie below any that it does. */
enum {
    V8CODE_RUNTIME = 0x1000,   /* the pc of a tick in no function. Readers hide this code. */
    V8CODE_TRUNCATED = 0x1010, /* the last frame of a stack that was cut */
};

struct v8code {
    FILE *out;
    struct sim_map live;       /* the starts of code that a reader has in its map */
    struct sim_map identities; /* by the address of a function's name: see identity_of */
    uint32_t unnamed_script;   /* the id that stands for no script */
};

/* Writes the scripts, and the code at the addresses above. */
void v8code_begin(struct v8code *log, FILE *out, const struct sim_scenario *scenario);
void v8code_free(struct v8code *log);

void v8code_event(struct v8code *log, const struct sim_vm_thread *thread,
                  const struct sim_code_event *event);
/* Makes sure that a reader knows of some managed code. A move takes the old copy from its map at
 * once, though frames go on in it until they are patched. */
void v8code_require(struct v8code *log, const struct sim_code *code);
/* Returns the address of a C function. As in a real process it has just one, for all isolates. */
uintptr_t v8code_native(struct v8code *log, const char *name);

#endif
