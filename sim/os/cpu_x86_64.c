#include "cpu.h"

#include <string.h>

#ifndef __x86_64__
#error "the simulator runs on x86-64 only"
#endif

/* What sim_cpu_switch leaves on a stack: the callee-saved registers. */
struct switch_frame {
    uintptr_t r15, r14, r13, r12, rbx, rbp, return_address;
};

void sim_cpu_first_frame(void);

/* Both stacks have the same layout at the exchange, so one set of unwind rules serves. The first
 * frame has no return address, which is how a debugger knows that a backtrace is complete. */
__asm__(".pushsection .text\n"
        ".globl sim_cpu_switch, sim_cpu_first_frame\n"
        ".hidden sim_cpu_switch, sim_cpu_first_frame\n"
        ".type sim_cpu_switch, @function\n"
        ".p2align 4\n"
        "sim_cpu_switch:\n"
        "    .cfi_startproc\n"
        "    .irp reg, rbp, rbx, r12, r13, r14, r15\n"
        "    pushq %\\reg\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    .cfi_rel_offset %\\reg, 0\n"
        "    .endr\n"
        "    movq %rsp, (%rdi)\n"
        "    movq %rsi, %rsp\n"
        "    .irp reg, r15, r14, r13, r12, rbx, rbp\n"
        "    popq %\\reg\n"
        "    .cfi_adjust_cfa_offset -8\n"
        "    .cfi_restore %\\reg\n"
        "    .endr\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_switch, . - sim_cpu_switch\n"
        ".type sim_cpu_first_frame, @function\n"
        "sim_cpu_first_frame:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined %rip\n"
        "    nop\n"
        "    call *%rbx\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_first_frame, . - sim_cpu_first_frame\n"
        ".popsection\n");

void *sim_cpu_prepare(void *stack_top, void (*entry)(void))
{
    struct switch_frame *frame = (struct switch_frame *)((char *)stack_top - 16) - 1;

    /* Past the nop, since an unwinder looks up the byte before a return address. */
    *frame = (struct switch_frame){.rbx = (uintptr_t)entry,
                                   .return_address = (uintptr_t)sim_cpu_first_frame + 1};
    return frame;
}

void sim_cpu_fill_context(ucontext_t *context, const struct sim_cpu *cpu)
{
    memset(context, 0, sizeof *context);
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)cpu->pc;
    context->uc_mcontext.gregs[REG_RSP] = (greg_t)cpu->sp;
    context->uc_mcontext.gregs[REG_RBP] = (greg_t)cpu->fp;
    context->uc_mcontext.fpregs = &context->__fpregs_mem;
}
