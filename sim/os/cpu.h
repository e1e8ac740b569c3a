/* All that the simulated OS knows of the real processor. */
#ifndef SIM_OS_CPU_H
#define SIM_OS_CPU_H

#include "sim/os.h"

#include <elf.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#define SIM_CPU_NAME "x86_64" /* as in libunwind's symbols */

enum {
    SIM_PAGE_BYTES = 4096
};

/* Lays out a stack so that a switch to the returned pointer calls entry, which must not return. */
void *sim_cpu_prepare(void *stack_top, void (*entry)(void));
void sim_cpu_switch(void **save_sp, void *load_sp);
char *sim_cpu_thread_pointer(void);
void sim_cpu_set_thread_pointer(char *pointer);
/* Makes a thread control block that differs from another only in knowing its own address. */
void sim_cpu_copy_control_block(char *to, const char *from, size_t bytes);
/* Says whether the loader answers this relocation with the plain address of its symbol. */
bool sim_cpu_relocates_pointer(const Elf64_Rela *relocation);
/* These four are about the context of a real signal. */
struct sim_cpu sim_cpu_of_context(const ucontext_t *context);
void sim_cpu_read_system_call(const ucontext_t *context, long arguments[6]);
void sim_cpu_set_system_result(ucontext_t *context, long result);
enum sim_cpu_call_state {
    SIM_IN_NO_CALL,
    SIM_TO_RESTART, /* then `number` is set */
    SIM_ENDED_WITH_EINTR
} sim_cpu_interrupted_call(const ucontext_t *context, long *number);

void sim_cpu_fill_context(ucontext_t *context, const struct sim_cpu *cpu);

/* What lies just above a handler's return address. */
struct sim_signal_frame {
    ucontext_t context;
    siginfo_t *info;
    void (*handler)(int);
};

typedef void sim_signal_frame_fn(void *data, struct sim_signal_frame *frame);

/* Has `fill` fill in a frame, calls its handler, and then `leave`. As in Linux, the handler gets
 * all three arguments with or without SA_SIGINFO, and an unwinder goes from it to the context. */
void sim_cpu_call_handler(void *data, sim_signal_frame_fn *fill, sim_signal_frame_fn *leave);
extern const char sim_cpu_handler_return[]; /* its return address */
/* Spoils the context, so that an unwinder goes on to the caller of sim_cpu_call_handler. */
void sim_cpu_show_real_caller(struct sim_signal_frame *frame);

static inline uintptr_t sim_cpu_sp(void)
{
    uintptr_t sp;

    __asm__("movq %%rsp, %0" : "=r"(sp));
    return sp;
}

/* Calls `run` on another stack. Everything below *left_sp on this one is free meanwhile. */
void sim_cpu_call_on_stack(void *argument, void (*run)(void *), void *stack_top, void **left_sp);
/* The stack pointer that a jump to this buffer restores. */
uintptr_t sim_cpu_jump_sp(const struct __jmp_buf_tag *buffer);

/* Defines a function `name` that calls `void hook(const void *return_address, first, second)`, with
 * its own first two arguments, and then jumps to `target`, which finds its arguments and its return
 * address as the caller left them. It is weak, so that a program may have its own. Only a guest's
 * call goes by way of the hook. */
#define SIM_CPU_DETOUR(name, hook, target)             \
    __asm__(".pushsection .text\n"                     \
            ".weak " #name "\n"                        \
            ".type " #name ", @function\n" #name ":\n" \
            "    .cfi_startproc\n"                     \
            "    leaq " #hook "(%rip), %r11\n"         \
            "    call sim_cpu_call_hook\n"             \
            "    jmp *" #target "@GOTPCREL(%rip)\n"    \
            "    .cfi_endproc\n"                       \
            ".size " #name ", . - " #name "\n"         \
            ".popsection\n");

/* Defines a function `name` that only jumps to `target`, which need not exist. */
#define SIM_CPU_FORWARD(name, target)                    \
    __asm__(".pushsection .text\n"                       \
            ".weak " #name ", " #target "\n" #name ":\n" \
            "    jmp *" #target "@GOTPCREL(%rip)\n"      \
            ".popsection\n");

/* Like a detour, for a function of up to three words. It returns what `void *hook(first, second,
 * return_address)` does, unless that is NULL, and anyone's call goes by way of the hook. */
#define SIM_CPU_SHORTCUT(name, hook, target)           \
    __asm__(".pushsection .text\n"                     \
            ".weak " #name "\n"                        \
            ".type " #name ", @function\n" #name ":\n" \
            "    .cfi_startproc\n"                     \
            "    pushq %rdi; pushq %rsi; pushq %rdx\n" \
            "    .cfi_adjust_cfa_offset 24\n"          \
            "    movq 24(%rsp), %rdx\n"                \
            "    call " #hook "\n"                     \
            "    popq %rdx; popq %rsi; popq %rdi\n"    \
            "    .cfi_adjust_cfa_offset -24\n"         \
            "    testq %rax, %rax\n"                   \
            "    jnz 1f\n"                             \
            "    jmp *" #target "@GOTPCREL(%rip)\n"    \
            "1:  ret\n"                                \
            "    .cfi_endproc\n"                       \
            ".size " #name ", . - " #name "\n"         \
            ".popsection\n");

#endif
