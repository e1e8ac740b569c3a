/* Addresses for code. A freed block is the first to be used again, as in a real VM, so a profiler
 * that resolves a tick late gets another function's name. */
#include "machine.h"

#include <string.h>

enum {
    SMALLEST_BLOCK_BYTES = 128,
    CHUNK_BYTES = 64 * 1024
};

static size_t bytes_in(uint32_t size_class)
{
    return (size_t)SMALLEST_BLOCK_BYTES << size_class;
}

static uint32_t class_of(size_t size)
{
    uint32_t size_class = 0;

    while (bytes_in(size_class) < size)
        size_class++;
    return size_class;
}

static struct vm_code *new_block(struct vm_thread *thread, size_t size)
{
    uint32_t size_class = class_of(size);
    struct vm_isolate *isolate = thread->isolate;
    struct vm_code *code = sim_arena_alloc(&thread->vm->arena, sizeof *code);
    size_t bytes = bytes_in(size_class);

    if (isolate->unused_code_end - isolate->unused_code < bytes) {
        size_t chunk = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;

        isolate->unused_code = (uintptr_t)sim_memory_map(chunk);
        isolate->unused_code_end = isolate->unused_code + chunk;
    }
    code->start = isolate->unused_code;
    code->size_class = size_class;
    isolate->unused_code += bytes;
    vm_fill_with_traps(code->start, bytes);
    return code;
}

static struct vm_code *take_block(struct vm_thread *thread, size_t size)
{
    struct vm_code **free_code = thread->isolate->free_code;

    for (uint32_t size_class = class_of(size); size_class < VM_SIZE_CLASSES; size_class++) {
        struct vm_code *code = free_code[size_class];

        if (code) {
            free_code[size_class] = code->next_free;
            sim_memory_unpoison(code->start, bytes_in(size_class));
            return code;
        }
    }
    return new_block(thread, size);
}

static struct vm_code *fill(struct vm_code *code, const struct vm_layout *layout)
{
    *code = (struct vm_code){
        .layout = layout, .start = code->start, .size_class = code->size_class, .holders = 1};
    memcpy((void *)code->start, layout->bytes, layout->info.size);
    return code;
}

struct vm_code *vm_code_place(struct vm_thread *thread, const struct vm_layout *layout)
{
    return fill(take_block(thread, layout->info.size), layout);
}

/* A used block will not do: with no event, a profiler would go on naming the code that died there.
 */
struct vm_code *vm_code_load(struct vm_thread *thread, const struct vm_layout *layout)
{
    struct vm_code *code = fill(new_block(thread, layout->info.size), layout);

    if (thread->vm->config.hooks.c_code)
        thread->vm->config.hooks.c_code(code->start, layout->info.size);
    return code;
}

void vm_code_announce(struct vm_thread *thread, const struct vm_code *code,
                      struct sim_code_event event)
{
    struct sim_code info = code->layout->info;

    info.start = code->start;
    event.code = &info;
    thread->vm->config.hooks.code(&thread->shown, &event);
}

struct vm_code *vm_code_create(struct vm_thread *thread, const struct vm_layout *layout)
{
    struct vm_code *code = vm_code_place(thread, layout);

    vm_code_announce(thread, code, (struct sim_code_event){.change = SIM_CODE_CREATED});
    return code;
}

void vm_code_release(struct vm_thread *thread, struct vm_code *code)
{
    if (--code->holders > 0)
        return;
    if (!code->free_unannounced)
        vm_code_announce(thread, code, (struct sim_code_event){.change = SIM_CODE_FREED});

    struct vm_code **free_code = &thread->isolate->free_code[code->size_class];
    vm_fill_with_traps(code->start, code->layout->info.size);
    sim_memory_poison(code->start, bytes_in(code->size_class));
    code->next_free = *free_code;
    *free_code = code;
}
