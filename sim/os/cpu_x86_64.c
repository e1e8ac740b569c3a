#include "cpu.h"

#include "mode.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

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

_Static_assert(offsetof(ucontext_t, uc_mcontext.gregs) == 40 &&
                   offsetof(struct sim_signal_frame, info) == 968 &&
                   offsetof(struct sim_signal_frame, handler) == 976 &&
                   sizeof(struct sim_signal_frame) <= 992,
               "sim_cpu_call_handler has these numbers");

/* The middle part has the unwind rules of libc's restorer: each DWARF column is in one of the
 * context's registers, and the CFA is its sp. libc's own would return by way of the real kernel. */
__asm__(".pushsection .text\n"
        ".globl sim_cpu_call_handler, sim_cpu_handler_return, sim_cpu_leave_handler\n"
        ".hidden sim_cpu_call_handler, sim_cpu_handler_return, sim_cpu_leave_handler\n"
        ".type sim_cpu_call_handler, @function\n"
        "sim_cpu_call_handler:\n"
        "    .cfi_startproc\n"
        "    pushq %rbp\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    .cfi_rel_offset %rbp, 0\n"
        "    movq %rsp, %rbp\n"
        "    pushq %rdi; pushq %rdx\n"
        "    subq $992, %rsp\n"
        "    .cfi_adjust_cfa_offset 1008\n"
        "    movq %rsi, %rax\n"
        "    movq %rsp, %rsi\n"
        "    call *%rax\n"
        "    movq 968(%rsp), %rsi\n"
        "    movl (%rsi), %edi\n"
        "    movq %rsp, %rdx\n"
        "    movq 40 + 8 * 10(%rsp), %rbp\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_call_handler, . - sim_cpu_call_handler\n"
        ".macro sim_in_context column, index\n"
        "    .cfi_escape 0x10, \\column, 3, 0x77, (40 + 8 * \\index) & 127 | 128, (40 + 8 * "
        "\\index) >> 7\n"
        ".endm\n"
        ".type sim_cpu_signal_frame, @function\n"
        "sim_cpu_signal_frame:\n"
        "    .cfi_startproc simple\n"
        "    .cfi_signal_frame\n"
        "    .cfi_escape 0x0f, 4, 0x77, 160, 1, 0x06\n"
        "    sim_in_context 0, 13; sim_in_context 1, 12; sim_in_context 2, 14\n"
        "    sim_in_context 3, 11; sim_in_context 4, 9; sim_in_context 5, 8\n"
        "    sim_in_context 6, 10; sim_in_context 7, 15; sim_in_context 16, 16\n"
        "    .irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    sim_in_context \\n, (\\n-8)\n"
        "    .endr\n"
        ".Lsignal_frame:\n"
        "    call *976(%rsp)\n"
        "sim_cpu_handler_return:\n"
        "    nop\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_signal_frame, . - sim_cpu_signal_frame\n"
        ".type sim_cpu_leave_handler, @function\n"
        "sim_cpu_leave_handler:\n"
        "    .cfi_startproc\n"
        "    .cfi_def_cfa_offset 1024\n"
        "    .cfi_offset %rbp, -16\n"
        "    leaq 1008(%rsp), %rbp\n"
        "    movq -8(%rbp), %rdi\n"
        "    movq %rsp, %rsi\n"
        "    call *-16(%rbp)\n"
        "    leave\n"
        "    .cfi_def_cfa_offset 8\n"
        "    .cfi_restore %rbp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_leave_handler, . - sim_cpu_leave_handler\n"
        ".popsection\n");

/* A debugger prefers these rules, by which the caller is the code that was really interrupted: the
 * CFA is at sp + 1024, and the return address and rbp lie below it. */
__asm__(".pushsection .debug_frame, \"\", @progbits\n"
        ".p2align 3\n"
        ".Lcommon:\n"
        "    .long 12, -1\n"
        "    .byte 1, 0, 1, 0x78, 16, 0x90, 1, 0\n"
        "    .long 28, .Lcommon\n"
        "    .quad .Lsignal_frame, sim_cpu_leave_handler - .Lsignal_frame\n"
        "    .byte 0x0c, 7, 0x80, 8, 0x86, 2, 0, 0\n"
        ".popsection\n");

void sim_cpu_show_real_caller(struct sim_signal_frame *frame)
{
    extern const char sim_cpu_leave_handler[];

    frame->context.uc_mcontext.gregs[REG_RIP] = (greg_t)sim_cpu_leave_handler;
    frame->context.uc_mcontext.gregs[REG_RSP] = (greg_t)frame;
}

__asm__(".pushsection .text\n"
        ".globl sim_cpu_call_on_stack\n"
        ".hidden sim_cpu_call_on_stack\n"
        ".type sim_cpu_call_on_stack, @function\n"
        "sim_cpu_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    pushq %rbp\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    .cfi_rel_offset %rbp, 0\n"
        "    movq %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    movq %rsp, (%rcx)\n"
        "    andq $-16, %rdx\n"
        "    movq %rdx, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    .cfi_restore %rbp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_call_on_stack, . - sim_cpu_call_on_stack\n"
        ".popsection\n");

/* glibc rotates each pointer in the buffer, after mixing in a secret of the thread's. */
uintptr_t sim_cpu_jump_sp(const struct __jmp_buf_tag *buffer)
{
    uintptr_t sp = (uintptr_t)buffer->__jmpbuf[6];

    __asm__("rorq $17, %0; xorq %%fs:0x30, %0" : "+r"(sp));
    return sp;
}

_Static_assert(SIM_GUEST == 2 && sizeof sim_mode == 4, "sim_cpu_call_hook compares them");

/* Calls the hook in r11, and keeps each register that may hold an argument. In a variadic call, rax
 * says how many are in vector registers. */
__asm__(".pushsection .text\n"
        ".globl sim_cpu_call_hook\n"
        ".hidden sim_cpu_call_hook\n"
        ".type sim_cpu_call_hook, @function\n"
        "sim_cpu_call_hook:\n"
        "    .cfi_startproc\n"
        "    movq sim_mode@GOTTPOFF(%rip), %r10\n"
        "    cmpl $2, %fs:(%r10)\n"
        "    jne 1f\n"
        "    .irp reg, rax, rdi, rsi, rdx, rcx, r8, r9\n"
        "    pushq %\\reg\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    .endr\n"
        "    subq $136, %rsp\n"
        "    .cfi_adjust_cfa_offset 136\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups %xmm\\n, 16 * \\n(%rsp)\n"
        "    .endr\n"
        "    movq %rsi, %rdx\n"
        "    movq %rdi, %rsi\n"
        "    movq 136 + 7 * 8 + 8(%rsp), %rdi\n"
        "    call *%r11\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups 16 * \\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        "    addq $136, %rsp\n"
        "    .cfi_adjust_cfa_offset -136\n"
        "    .irp reg, r9, r8, rcx, rdx, rsi, rdi, rax\n"
        "    popq %\\reg\n"
        "    .cfi_adjust_cfa_offset -8\n"
        "    .endr\n"
        "1:  ret\n"
        "    .cfi_endproc\n"
        ".size sim_cpu_call_hook, . - sim_cpu_call_hook\n"
        ".popsection\n");

void *sim_cpu_prepare(void *stack_top, void (*entry)(void))
{
    struct switch_frame *frame = (struct switch_frame *)((char *)stack_top - 16) - 1;

    /* Past the nop, since an unwinder looks up the byte before a return address. */
    *frame = (struct switch_frame){.rbx = (uintptr_t)entry,
                                   .return_address = (uintptr_t)sim_cpu_first_frame + 1};
    return frame;
}

char *sim_cpu_thread_pointer(void)
{
    char *pointer;

    __asm__ volatile("movq %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

SIM_UNSANITIZED void sim_cpu_set_thread_pointer(char *pointer)
{
    static enum {
        UNKNOWN,
        BY_INSTRUCTION,
        BY_KERNEL
    } way;
    long number = SYS_arch_prctl;

    if (way == UNKNOWN)
        way = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE ? BY_INSTRUCTION : BY_KERNEL;
    if (way == BY_INSTRUCTION)
        __asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
    else
        __asm__ volatile("syscall"
                         : "+a"(number)
                         : "D"(ARCH_SET_FS), "S"(pointer)
                         : "rcx", "r11", "memory");
}

void sim_cpu_copy_control_block(char *to, const char *from, size_t bytes)
{
    struct header {
        void *block, *modules, *self;
    };

    memcpy(to, from, bytes);
    *(struct header *)to = (struct header){.block = to, .self = to};
}

bool sim_cpu_relocates_pointer(const Elf64_Rela *relocation)
{
    uint64_t type = ELF64_R_TYPE(relocation->r_info);

    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT ||
           (type == R_X86_64_64 && relocation->r_addend == 0);
}

struct sim_cpu sim_cpu_of_context(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;

    return (struct sim_cpu){.pc = (uintptr_t)registers[REG_RIP],
                            .sp = (uintptr_t)registers[REG_RSP]};
}

void sim_cpu_read_system_call(const ucontext_t *context, long arguments[6])
{
    static const int order[6] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};

    for (size_t i = 0; i < 6; i++)
        arguments[i] = context->uc_mcontext.gregs[order[i]];
}

void sim_cpu_set_system_result(ucontext_t *context, long result)
{
    context->uc_mcontext.gregs[REG_RAX] = result;
}

/* The instruction is two bytes long, and leaves the address of the next one in rcx. */
enum sim_cpu_call_state sim_cpu_interrupted_call(const ucontext_t *context, long *number)
{
    const greg_t *registers = context->uc_mcontext.gregs;

    *number = registers[REG_RAX];
    if (registers[REG_RCX] == registers[REG_RIP] + 2)
        return SIM_TO_RESTART;
    return registers[REG_RCX] == registers[REG_RIP] && *number == -EINTR ? SIM_ENDED_WITH_EINTR
                                                                         : SIM_IN_NO_CALL;
}

void sim_cpu_fill_context(ucontext_t *context, const struct sim_cpu *cpu)
{
    memset(context, 0, sizeof *context);
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)cpu->pc;
    context->uc_mcontext.gregs[REG_RSP] = (greg_t)cpu->sp;
    context->uc_mcontext.gregs[REG_RBP] = (greg_t)cpu->fp;
    context->uc_mcontext.gregs[REG_RBX] = (greg_t)cpu->caller.pc;
    context->uc_mcontext.gregs[REG_R12] = (greg_t)cpu->caller.sp;
    context->uc_mcontext.gregs[REG_R13] = (greg_t)cpu->caller.fp;
    context->uc_mcontext.fpregs = &context->__fpregs_mem;
}
