/* A VM whose threads share one code space, in which the code never stays put for long. */
#ifndef VM_H
#define VM_H

#include "program.h"

#include <profcore.h>
#include <pthread.h>
#include <stdatomic.h>

#define VM_THREAD_COUNT 2

enum vm_state {
    IN_C,
    IN_MANAGED_CODE,
    COLLECTING
};

struct vm_thread {
    /* Published to the profiler. Aligned so that no two threads share a cache line. */
    _Alignas(64) volatile uintptr_t entry_fp;
    volatile uintptr_t exit_fp, state;

    /* Calls go through these. The thread brings `code` up to date at its own safepoints. */
    uintptr_t code[FUNCTION_COUNT], exit_stub;
    void (*invoke)(struct vm_thread *thread, uintptr_t code);

    uint64_t steps, hash; /* the program's results */
    uint64_t runs, safepoints;
    struct vm *vm;
    pthread_t id;
};

struct vm {
    struct vm_thread threads[VM_THREAD_COUNT];
    struct prof_isolate *isolate;
    _Atomic uint64_t runs_wanted;
    /* Two views of the same pages, so that no address is both writable and executable. */
    uint8_t *writable, *executable;

    pthread_mutex_t lock; /* guards what follows */
    uintptr_t spare_slot;
    unsigned running; /* a bit for each thread */
    uint64_t move_count;
    struct vm_move {
        enum function_id function;
        uintptr_t from, to;
        unsigned awaited; /* the threads that may still use `from`; 0 between moves */
    } move;
    uint32_t code_bytes[FUNCTION_COUNT];
};

/* This host has no use for half a VM, so any failure is reported and ends the process. */
void vm_check(enum prof_error error);

/* `options` says how to sample. The VM adds what describes itself. */
void vm_create(struct vm *vm, struct prof_options options);
void vm_destroy(struct vm *vm);

/* Each thread runs the program `runs` times, or until runs_wanted is lowered. Once for each VM. */
void vm_start(struct vm *vm, uint64_t runs);
void vm_join(struct vm *vm);

/* A native for the program to call often. It is where code moves. */
void vm_safepoint(struct vm_thread *thread);

#endif
