#include "vm.h"

#include "compiler.h"

#include <cpuid.h>
#include <profsymbols.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A slot for each function and stub, and only one to spare: code always moves to where other code
 * has just been. */
#define SLOT_BYTES CODE_BYTES_MAX
#define SPACE_BYTES ((size_t)(FUNCTION_COUNT + 3) * SLOT_BYTES)
#define SAFEPOINTS_PER_MOVE 1000
#define TRAP 0xcc

void vm_check(enum prof_error error)
{
    if (error) {
        fprintf(stderr, "jit_host: %s\n", prof_error_text(error));
        exit(EXIT_FAILURE);
    }
}

/* ---- Code space ---- */

static void map_code_space(struct vm *vm)
{
    int file = memfd_create("jit", MFD_CLOEXEC);

    if (file < 0 || ftruncate(file, SPACE_BYTES) != 0 ||
        (vm->writable = mmap(NULL, SPACE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED ||
        (vm->executable = mmap(NULL, SPACE_BYTES, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0)) ==
            MAP_FAILED) {
        perror("jit_host: cannot map the code space");
        exit(EXIT_FAILURE);
    }
    close(file);
    vm->spare_slot = (uintptr_t)vm->executable;
}

static uint8_t *writable_view(const struct vm *vm, uintptr_t code)
{
    return vm->writable + (code - (uintptr_t)vm->executable);
}

/* The profiler hears of the code before any thread can run it. */
static void install(struct vm *vm, uintptr_t start, const struct compilation *compiled)
{
    struct prof_code code = {.start = start,
                             .size = compiled->as.size,
                             .function = compiled->function,
                             .frame_rows = compiled->frame_rows,
                             .frame_row_count = compiled->frame_row_count,
                             .line_rows = compiled->line_rows,
                             .line_row_count = compiled->line_row_count};

    memcpy(writable_view(vm, start), compiled->as.bytes, code.size);
    vm_check(prof_code_created(vm->isolate, &code));
}

static uintptr_t install_function(struct vm *vm, uintptr_t start, enum function_id id)
{
    struct compilation compiled = {0};

    compile_function(&compiled, &program[id]);
    install(vm, start, &compiled);
    vm->code_bytes[id] = compiled.as.size;
    return start;
}

static uintptr_t install_stub(struct vm *vm, uintptr_t start, void compile(struct compilation *))
{
    struct compilation compiled = {0};

    compile(&compiled);
    install(vm, start, &compiled);
    return start;
}

/* ---- Moving code while it runs: copy, let each thread patch its own frames, then free ---- */

/* Every other move compiles the function afresh. The bytes are the same, but the report is not. */
static void begin_move(struct vm *vm, const struct vm_thread *thread)
{
    enum function_id id = (enum function_id)(vm->move_count++ % FUNCTION_COUNT);
    uintptr_t from = thread->code[id], to = vm->spare_slot;

    if (vm->move_count % 2 == 0) {
        install_function(vm, to, id);
    } else {
        memcpy(writable_view(vm, to), writable_view(vm, from), vm->code_bytes[id]);
        vm_check(prof_code_copied(vm->isolate, from, to, vm->code_bytes[id]));
    }
    vm->move = (struct vm_move){id, from, to, vm->running};
}

static volatile uintptr_t *frame_word(uintptr_t fp, intptr_t offset)
{
    return (volatile uintptr_t *)(fp + (uintptr_t)offset);
}

/* Both copies are known to the profiler, so a tick may land between any two patches. */
static void patch_frames(const struct vm_thread *thread, const struct vm_move *move)
{
    for (uintptr_t entry_fp = thread->entry_fp, fp = thread->exit_fp; entry_fp != 0;) {
        for (; fp != entry_fp; fp = *frame_word(fp, 0)) {
            volatile uintptr_t *return_address = frame_word(fp, sizeof fp);

            if (*return_address - move->from < SLOT_BYTES)
                *return_address += move->to - move->from;
        }
        fp = *frame_word(entry_fp, SAVED_EXIT_FP);
        entry_fp = *frame_word(entry_fp, SAVED_ENTRY_FP);
    }
}

static unsigned bit_of(const struct vm_thread *thread)
{
    return 1u << (thread - thread->vm->threads);
}

static void follow_move(struct vm *vm, struct vm_thread *thread)
{
    unsigned unused[4];

    if (!(vm->move.awaited & bit_of(thread)))
        return;
    patch_frames(thread, &vm->move);
    thread->code[vm->move.function] = vm->move.to;
    /* x86 asks for a serialising instruction before running code that another CPU wrote. */
    __cpuid(0, unused[0], unused[1], unused[2], unused[3]);

    vm->move.awaited &= ~bit_of(thread);
    if (vm->move.awaited == 0) {
        prof_code_freed(vm->isolate, vm->move.from);
        memset(writable_view(vm, vm->move.from), TRAP, SLOT_BYTES);
        vm->spare_slot = vm->move.from;
    }
}

void vm_safepoint(struct vm_thread *thread)
{
    struct vm *vm = thread->vm;

    if (++thread->safepoints % SAFEPOINTS_PER_MOVE != 0)
        return;
    pthread_mutex_lock(&vm->lock);
    if (vm->move.awaited == 0) {
        thread->state = COLLECTING;
        begin_move(vm, thread);
        thread->state = IN_C;
    }
    follow_move(vm, thread);
    pthread_mutex_unlock(&vm->lock);
}

/* ---- Life cycle ---- */

void vm_create(struct vm *vm, struct prof_options options)
{
    struct vm_thread thread = {.vm = vm};

    options.layout = (struct prof_layout){.exit_callee = EXIT_CALLEE,
                                          .saved_exit_fp = SAVED_EXIT_FP,
                                          .saved_entry_fp = SAVED_ENTRY_FP};
    options.gc_states = 1 << COLLECTING;
    if (!options.name_native)
        options.name_native = profsymbols_name_native;
    *vm = (struct vm){.lock = PTHREAD_MUTEX_INITIALIZER};
    vm_check(prof_isolate_create(&options, &vm->isolate));
    map_code_space(vm);

    uintptr_t slot = vm->spare_slot;
    thread.exit_stub = install_stub(vm, slot += SLOT_BYTES, compile_exit_stub);
    thread.invoke = (void (*)(struct vm_thread *, uintptr_t))install_stub(vm, slot += SLOT_BYTES,
                                                                          compile_invocation_stub);
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        thread.code[id] = install_function(vm, slot += SLOT_BYTES, id);
    for (size_t i = 0; i < VM_THREAD_COUNT; i++)
        vm->threads[i] = thread;
}

void vm_destroy(struct vm *vm)
{
    prof_isolate_destroy(vm->isolate);
    munmap(vm->writable, SPACE_BYTES);
    munmap(vm->executable, SPACE_BYTES);
}

static void *run_thread(void *data)
{
    struct vm_thread *thread = data;
    struct vm *vm = thread->vm;
    struct prof_thread_fields fields = {
        .entry_fp = &thread->entry_fp, .exit_fp = &thread->exit_fp, .state = &thread->state};
    struct prof_thread *profiled;

    vm_check(prof_thread_attach(vm->isolate, &fields, &profiled));
    for (; thread->runs < atomic_load(&vm->runs_wanted); thread->runs++)
        thread->invoke(thread, thread->code[MAIN]);
    prof_thread_detach(profiled);

    pthread_mutex_lock(&vm->lock);
    follow_move(vm, thread);
    vm->running &= ~bit_of(thread);
    pthread_mutex_unlock(&vm->lock);
    return NULL;
}

void vm_start(struct vm *vm, uint64_t runs)
{
    atomic_store(&vm->runs_wanted, runs);
    vm->running = (1u << VM_THREAD_COUNT) - 1;
    for (size_t i = 0; i < VM_THREAD_COUNT; i++)
        if (pthread_create(&vm->threads[i].id, NULL, run_thread, &vm->threads[i]) != 0)
            vm_check(PROF_SYSTEM);
}

void vm_join(struct vm *vm)
{
    for (size_t i = 0; i < VM_THREAD_COUNT; i++)
        pthread_join(vm->threads[i].id, NULL);
}
