/* The code map as the VM has announced it so far, so code that died unannounced is still in it.
 * All zeros is an empty one. */
#ifndef HARNESS_LIVE_CODE_H
#define HARNESS_LIVE_CODE_H

#include "sim/vm.h"

struct code_block {
    uintptr_t start;
    size_t size; /* 0 once it has been freed */
    const char *name;
    bool optimized;
};

typedef SIM_ARRAY(struct code_block) code_block_list;

struct live_code {
    SIM_ARRAY(struct isolate_code) isolates;
    struct sim_map by_script; /* an isolate's script to its index + 1 */
    struct sim_map by_start;  /* a block's address to its index + 1 in its isolate */
};

struct code_block code_block_of(const struct sim_code *code);

void live_code_apply(struct live_code *live, const struct sim_vm_thread *thread,
                     const struct sim_code_event *event);
/* Adds up to `most` blocks of the thread's isolate, by address, around the one that begins at
 * `start`. Returns how many the isolate has in all. */
size_t live_code_list(const struct live_code *live, const struct sim_vm_thread *thread,
                      uintptr_t start, size_t most, code_block_list *out);
void live_code_free(struct live_code *live);

#endif
