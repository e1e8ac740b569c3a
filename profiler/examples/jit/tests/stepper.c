#include "stepper.h"

#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#define TRAP_FLAG 0x100

static struct {
    struct vm_thread *thread;
    void (*on_step)(const struct shadow *shadow);
    struct shadow shadow;
    int depth_change; /* that the instruction now running makes */
    bool entered;
} stepper;

static int depth_change_of(const uint8_t *instruction)
{
    while (*instruction == 0x3e || *instruction == 0x67 || (*instruction | 1) == 0xf3 ||
           *instruction >> 4 == 4)
        instruction++;
    if (*instruction == 0xe8 || (*instruction == 0xff && (instruction[1] >> 3 & 7) == 2))
        return 1;
    return (*instruction | 1) == 0xc3 ? -1 : 0;
}

/* A frame keeps its identity when its code moves. */
static struct shadow_frame frame_called(const greg_t *registers)
{
    const struct vm_thread *thread = stepper.thread;
    uintptr_t target = (uintptr_t)registers[REG_RIP];

    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        if (target == thread->code[id])
            return (struct shadow_frame){.kind = MANAGED, .function = id};
    if (target == thread->exit_stub)
        return (struct shadow_frame){.kind = EXIT_STUB, .address = (uintptr_t)registers[REG_RAX]};
    return (struct shadow_frame){.kind = target == (uintptr_t)thread->invoke ? ENTRY_STUB : C_CODE};
}

static void on_trap(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    struct shadow *shadow = &stepper.shadow;

    (void)signal, (void)info;
    if (stepper.depth_change > 0) {
        if (shadow->depth == SHADOW_DEPTH_MAX)
            abort();
        shadow->frames[shadow->depth++] = frame_called(registers);
        stepper.entered = true;
    }
    shadow->depth -= stepper.depth_change < 0;
    if (shadow->depth > 0 && shadow->frames[shadow->depth - 1].kind == C_CODE)
        shadow->frames[shadow->depth - 1].address = (uintptr_t)registers[REG_RIP];
    stepper.depth_change = depth_change_of((const uint8_t *)registers[REG_RIP]);
    if (stepper.entered && shadow->depth == 0)
        registers[REG_EFL] &= ~TRAP_FLAG;
    stepper.on_step(shadow);
}

void step_through(struct vm_thread *thread, enum function_id function,
                  void on_step(const struct shadow *shadow))
{
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};

    stepper.thread = thread;
    stepper.on_step = on_step;
    stepper.depth_change = 0;
    stepper.entered = false;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGPROF);
    sigaction(SIGTRAP, &action, NULL);
    __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" : : "i"(TRAP_FLAG) : "memory", "cc");
    thread->invoke(thread, thread->code[function]);
    stepper.thread = NULL; /* That must be a call, and no jump. */
}
