/* All that the simulated OS knows of the real processor. */
#ifndef SIM_OS_CPU_H
#define SIM_OS_CPU_H

#include "sim/os.h"

#include <signal.h>
#include <ucontext.h>

/* Lays out a stack so that a switch to the returned pointer calls entry, which must not return. */
void *sim_cpu_prepare(void *stack_top, void (*entry)(void));
void sim_cpu_switch(void **save_sp, void *load_sp);
void sim_cpu_fill_context(ucontext_t *context, const struct sim_cpu *cpu);

/* As in Linux, a handler gets all three arguments with or without SA_SIGINFO. */
void sim_cpu_call_handler(int signal, siginfo_t *info, ucontext_t *context, void (*handler)(int));
extern const char sim_cpu_handler_return[]; /* its return address */

/* Defines a function `name` that calls `void hook(const void *return_address)` and then jumps to
 * `target`, which finds its arguments and its return address as the caller left them. It is weak,
 * so that a program may have its own. Only a guest's call goes by way of the hook. */
#define SIM_CPU_DETOUR(name, hook, target)             \
    __asm__(".pushsection .text\n"                     \
            ".weak " #name "\n"                        \
            ".hidden " #name "\n"                      \
            ".type " #name ", @function\n" #name ":\n" \
            "    .cfi_startproc\n"                     \
            "    leaq " #hook "(%rip), %r11\n"         \
            "    call sim_cpu_call_hook\n"             \
            "    jmp *" #target "@GOTPCREL(%rip)\n"    \
            "    .cfi_endproc\n"                       \
            ".size " #name ", . - " #name "\n"         \
            ".popsection\n");

#endif
