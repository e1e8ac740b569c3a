/* All that depends on the CPU. */
#ifndef PROF_CPU_H
#define PROF_CPU_H

#include "profcore.h"

#include <ucontext.h>

#if !defined(__x86_64__) || !defined(__linux__)
#error "libprofcore runs on Linux and x86-64; cpu.h is the file to port"
#endif

/* Where a frame keeps its return address, unless the layout says otherwise. */
#define PROF_CPU_RETURN_ADDRESS 8

static inline struct prof_registers prof_cpu_registers(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;

    return (struct prof_registers){.pc = (uintptr_t)saved[REG_RIP],
                                   .sp = (uintptr_t)saved[REG_RSP],
                                   .fp = (uintptr_t)saved[REG_RBP]};
}

#endif
