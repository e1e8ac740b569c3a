#include "fake_vm.h"

#include "../src/thread.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define HOUR_NS UINT64_C(3600000000000)

static void append(struct vm *vm, const char *separator, const char *text)
{
    size_t used = strlen(vm->seen);

    snprintf(vm->seen + used, sizeof vm->seen - used, "%s%s", used ? separator : "", text);
}

void vm_note(void *data, const struct prof_sample *sample)
{
    if (sample->depth == 0)
        append(data, "; ", prof_counter_name(sample->lost_to));
    for (size_t i = 0; i < sample->depth; i++)
        append(data, i ? " " : "; ", sample->frames[i].function->name);
    if (sample->truncated)
        append(data, " ", "...");
}

const char *vm_samples(struct vm *vm)
{
    static char samples[sizeof vm->seen];

    prof_isolate_flush(vm->isolate);
    memcpy(samples, vm->seen, sizeof samples);
    vm->seen[0] = '\0';
    return samples;
}

struct prof_code vm_code(const char *name, uintptr_t start)
{
    static const struct prof_frame_row rules[] = {
        {.offset = AT_ENTRY, .rule = PROF_FRAME_ABSENT},
        {.offset = AT_PUSHED, .rule = PROF_FRAME_PUSHED},
        {.offset = 4, .rule = PROF_FRAME_BUILT},
        {.offset = AT_JUNK, .rule = PROF_FRAME_UNTRUSTED},
        {.offset = AT_BODY_AGAIN, .rule = PROF_FRAME_BUILT}};
    static const struct prof_line_row line = {.line = 7};

    return (struct prof_code){.start = start,
                              .size = VM_CODE_BYTES,
                              .function = {.name = name},
                              .frame_rows = rules,
                              .frame_row_count = sizeof rules / sizeof rules[0],
                              .line_rows = &line,
                              .line_row_count = 1};
}

static bool announce_code(struct vm *vm)
{
    struct prof_code codes[] = {vm_code("stub", STUB), vm_code("a", A), vm_code("b", B),
                                vm_code("c", C),       vm_code("m", M), vm_code("n", N)};

    codes[0].function.kind = PROF_HIDDEN;
    for (size_t i = 0; i < sizeof codes / sizeof codes[0]; i++)
        if (prof_code_created(vm->isolate, &codes[i]))
            return false;
    return true;
}

/* Between two guard pages, so that a read past either end faults. */
static uintptr_t *guarded_stack(void)
{
    static uintptr_t *pages;
    size_t bytes = VM_STACK_WORDS * sizeof *pages;

    if (!pages)
        pages = mmap(NULL, 3 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + VM_STACK_WORDS, bytes, PROT_READ | PROT_WRITE) != 0)
        abort();
    return memset(pages + VM_STACK_WORDS, 0xab, bytes);
}

bool vm_open(struct vm *vm, struct prof_options options)
{
    uintptr_t *stack = guarded_stack();
    struct prof_thread_fields fields = {.entry_fp = &vm->entry_fp,
                                        .exit_fp = &vm->exit_fp,
                                        .anchor = vm->anchor,
                                        .state = &vm->state,
                                        .tag = &vm->tag};

    *vm = (struct vm){.stack = stack,
                      .registers = {.pc = NOWHERE, .sp = (uintptr_t)(stack + VM_STACK_WORDS)}};
    options.layout.exit_callee = options.layout.saved_exit_fp = -8;
    options.layout.saved_entry_fp = -16;
    options.gc_states = 1 << VM_GC;
    options.unwalkable_states = 1 << VM_REBUILDING;
    options.interval_ns = HOUR_NS;
    options.on_sample = vm_note;
    options.data = vm;
    if (prof_isolate_create(&options, &vm->isolate) ||
        prof_thread_attach(vm->isolate, &fields, &vm->thread) || !announce_code(vm)) {
        vm_close(vm);
        return false;
    }
    vm->thread->stack.low = (uintptr_t)stack;
    vm->thread->stack.high = vm->registers.sp;
    return true;
}

void vm_close(struct vm *vm)
{
    prof_thread_detach(vm->thread);
    prof_isolate_destroy(vm->isolate);
}

void vm_push(struct vm *vm, uintptr_t word)
{
    vm->registers.sp -= sizeof word;
    *(uintptr_t *)vm->registers.sp = word;
}

void vm_jump_in(struct vm *vm, uintptr_t code)
{
    vm_push(vm, vm->registers.pc + 1);
    vm->registers.pc = code;
}

void vm_call(struct vm *vm, uintptr_t code)
{
    vm_jump_in(vm, code);
    vm_push(vm, vm->registers.fp);
    vm->registers.fp = vm->registers.sp;
    vm->registers.pc = code + AT_BODY;
}

void vm_enter(struct vm *vm)
{
    vm_call(vm, STUB);
    vm_push(vm, vm->exit_fp);
    vm_push(vm, vm->entry_fp);
    vm->entry_fp = vm->registers.fp;
    vm->exit_fp = 0;
}

void vm_exit(struct vm *vm, uintptr_t callee)
{
    vm_call(vm, STUB);
    vm_push(vm, callee);
    vm->exit_fp = vm->registers.fp;
}

void vm_tick(struct vm *vm)
{
    struct sigaction action;
    ucontext_t context = {0};

    context.uc_mcontext.gregs[REG_RIP] = (greg_t)vm->registers.pc;
    context.uc_mcontext.gregs[REG_RSP] = (greg_t)vm->registers.sp;
    context.uc_mcontext.gregs[REG_RBP] = (greg_t)vm->registers.fp;
    sigaction(SIGPROF, NULL, &action);
    action.sa_sigaction(SIGPROF, &(siginfo_t){.si_code = SI_TKILL}, &context);
}
