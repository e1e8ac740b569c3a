/* A VM for tests: hand-built frames in an array, and ticks at chosen registers. */
#ifndef PROF_FAKE_VM_H
#define PROF_FAKE_VM_H

#include "profcore.h"

#define VM_STACK_WORDS 512 /* one page */
#define VM_CODE_BYTES 0x100
#define VM_GC 1
#define VM_REBUILDING 2

/* Offsets in every piece of code, each under another frame rule. */
enum {
    AT_ENTRY = 0,
    AT_PUSHED = 1,
    AT_BODY = 0x10,
    AT_JUNK = 0x80,
    AT_BODY_AGAIN = 0x90
};

/* Code that vm_open announces. A to C are managed, M and N native. */
enum {
    A = 0x1000,
    B = 0x2000,
    C = 0x3000,
    M = 0x4000,
    N = 0x5000,
    STUB = 0x6000,
    NOWHERE = 0x9000
};

struct vm {
    struct prof_isolate *isolate;
    struct prof_thread *thread;
    struct prof_registers registers;
    uintptr_t entry_fp, exit_fp, anchor[3], state, tag;
    uintptr_t *stack;
    /* Each sample seen, as "leaf caller ...", with "..." if truncated, or the name of its loss. */
    char seen[1024];
};

/* Ticks come only from vm_tick. Returns false, with nothing left open, if the core fails. */
bool vm_open(struct vm *vm, struct prof_options options);
void vm_close(struct vm *vm);
/* Code with the frame rules above, and all on one line. */
struct prof_code vm_code(const char *name, uintptr_t start);

void vm_push(struct vm *vm, uintptr_t word);
/* A call from the current pc, which leaves the callee at its first instruction. */
void vm_jump_in(struct vm *vm, uintptr_t code);
/* The same, and then its prologue. */
void vm_call(struct vm *vm, uintptr_t code);
/* Each builds and publishes a stub's frame, and leaves the pc in the stub. */
void vm_enter(struct vm *vm);
void vm_exit(struct vm *vm, uintptr_t callee);

/* Runs the installed handler at the VM's registers. */
void vm_tick(struct vm *vm);
/* Flushes, and returns the samples since the last call, with "; " between them. */
const char *vm_samples(struct vm *vm);
/* Takes a tick in the test's own `vm`, and compares those samples. */
#define SAMPLES_AS(text) CU_ASSERT_STRING_EQUAL((vm_tick(&vm), vm_samples(&vm)), text)
/* A prof_sample_fn that adds to the samples. */
void vm_note(void *data, const struct prof_sample *sample);

#endif
