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

/* Even packed code leaves a byte before a native. A raw tick could not tell its address, in an exit
 * frame, from a return address at the end of the code before. Nor can libunwind's cache, for any
 * code. */
static struct vm_code *new_block(struct vm_thread *thread, const struct sim_code *info)
{
    bool packed = thread->vm->config.scenario->vm.packed;
    size_t gap =
        thread->vm->config.unwind_tables || (packed && info->function.kind == SIM_CODE_NATIVE);
    struct vm_isolate *isolate = thread->isolate;
    struct vm_code *code = sim_arena_alloc(&thread->vm->arena, sizeof *code);
    size_t bytes = gap + (packed ? info->size : bytes_in(class_of(info->size)));

    if (isolate->unused_code_end - isolate->unused_code < bytes) {
        size_t chunk = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;

        isolate->unused_code = (uintptr_t)sim_memory_map(chunk);
        isolate->unused_code_end = isolate->unused_code + chunk;
    }
    code->start = isolate->unused_code + gap;
    code->block_bytes = bytes - gap;
    vm_fill_with_traps(isolate->unused_code, bytes);
    isolate->unused_code += bytes;
    return code;
}

/* Takes the list's latest block. If that is too small, it is joined to those that were freed just
 * before it, as far as they stand just before it, so new code may cover several that are dead. */
static struct vm_code *take_latest(struct vm_code **list, size_t size)
{
    struct vm_code *code = *list;
    uintptr_t end = code->start + code->block_bytes;

    for (; end - code->start < size; code = code->next_free)
        if (!code->next_free ||
            code->next_free->start + code->next_free->block_bytes != code->start)
            return NULL;
    *list = code->next_free;
    code->block_bytes = end - code->start;
    sim_memory_unpoison(code->start, code->block_bytes);
    return code;
}

static struct vm_code *take_block(struct vm_thread *thread, const struct sim_code *info)
{
    struct vm_code **free_code = thread->isolate->free_code, *code;
    bool packed = thread->vm->config.scenario->vm.packed;

    if (!thread->isolate->has_freed_code || (packed && info->function.kind == SIM_CODE_NATIVE))
        return new_block(thread, info);
    for (uint32_t size_class = packed ? 0 : class_of(info->size); size_class < VM_SIZE_CLASSES;
         size_class++)
        if (free_code[size_class] && (code = take_latest(&free_code[size_class], info->size)))
            return code;
    return new_block(thread, info);
}

static struct vm_code *fill(const struct vm_thread *thread, struct vm_code *code,
                            const struct vm_layout *layout)
{
    *code = (struct vm_code){
        .layout = layout, .start = code->start, .block_bytes = code->block_bytes, .holders = 1};
    if (layout->info.interpreted)
        code->loop = thread->isolate->stubs[VM_DISPATCH_LOOP];
    memcpy((void *)code->start, layout->bytes, layout->info.size);
    if (thread->vm->config.unwind_tables)
        vm_add_unwind_table(code);
    return code;
}

struct vm_code *vm_code_place(struct vm_thread *thread, const struct vm_layout *layout)
{
    return fill(thread, take_block(thread, &layout->info), layout);
}

/* A used block will not do: with no event, a profiler would go on naming the code that died there.
 */
struct vm_code *vm_code_load(struct vm_thread *thread, const struct vm_layout *layout)
{
    struct vm_code *code = fill(thread, new_block(thread, &layout->info), layout);
    struct sim_code info = layout->info;

    info.start = code->start;
    if (thread->vm->config.hooks.c_code)
        thread->vm->config.hooks.c_code(&info);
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
    vm_fill_with_traps(code->start, code->layout->info.size);
    if (thread->vm->config.unwind_tables)
        sim_unwind_table_remove(code->start);
    sim_memory_poison(code->start, code->block_bytes);

    struct vm_code **free_code = &thread->isolate->free_code[class_of(code->block_bytes)];
    code->next_free = *free_code;
    *free_code = code;
    thread->isolate->has_freed_code = true;
}
