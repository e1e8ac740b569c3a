/* C++'s operator new and delete, under their mangled names. A C function cannot throw, so these
 * requests are never refused. */
#include "accesses.h"
#include "heap.h"
#include "stand_in.h"

static void *allocate(void *(*real)(size_t), size_t bytes)
{
    void *block = real ? real(bytes) : malloc(bytes ? bytes : 1);

    if (!block)
        sim_out_of_memory();
    return block;
}

static void *new_block(void *(*real)(size_t), const char *name, const void *site, size_t bytes)
{
    if (sim_mode != SIM_GUEST)
        return allocate(real, bytes);

    struct sim_call outer = sim_call_begin(name, site, SIM_ALLOCATES);
    sim_tsan_watch();
    void *block = allocate(real, sim_heap_with_guard(bytes));
    sim_tsan_ignore();
    sim_heap_track_guarded(block, bytes, site);
    sim_call_end(outer);
    return block;
}

static void delete_block(void (*real)(void *), const char *name, const void *site, void *block)
{
    void (*release)(void *) = real ? real : free;

    if (sim_mode != SIM_GUEST || !block) {
        sim_heap_forget(block);
        release(block);
        return;
    }

    struct sim_call outer = sim_call_begin(name, site, SIM_ALLOCATES);
    sim_accesses_free(block, sim_heap_find(block).bytes, site);
    sim_heap_check(sim_heap_untrack(block));
    sim_tsan_watch();
    release(block);
    sim_tsan_ignore();
    sim_call_end(outer);
}

/* The real ones are weak, since a program in C has none. */
#define NEW(symbol, name)                                                            \
    __attribute__((weak)) SIM_WRAPPER(void *, symbol, (size_t bytes))                \
    {                                                                                \
        return new_block(__real_##symbol, name, __builtin_return_address(0), bytes); \
    }

/* The sized form may ignore its size. */
#define DELETE(symbol, name)                                                     \
    __attribute__((weak)) SIM_WRAPPER(void, symbol, (void *block))               \
    {                                                                            \
        delete_block(__real_##symbol, name, __builtin_return_address(0), block); \
    }                                                                            \
    void __wrap_##symbol##m(void *block) __attribute__((alias("__wrap_" #symbol)));

NEW(_Znwm, "operator new")
NEW(_Znam, "operator new[]")
DELETE(_ZdlPv, "operator delete")
DELETE(_ZdaPv, "operator delete[]")

/* The aligned and nothrow forms are no points, like the calls in other_allocators.c. Their further
 * arguments are all words, so one signature passes them on. */

void *__real_memalign(size_t alignment, size_t bytes);
void __real_free(void *block);

#define OTHER_NEW(symbol, name, alignment, throws)                                              \
    __attribute__((weak)) SIM_WRAPPER(void *, symbol, (size_t bytes, size_t b, size_t c))       \
    {                                                                                           \
        sim_call_note(name, __builtin_return_address(0), SIM_ALLOCATES);                        \
        void *block =                                                                           \
            __real_##symbol ? __real_##symbol(bytes, b, c) : __real_memalign(alignment, bytes); \
        if (!block && (throws))                                                                 \
            sim_out_of_memory();                                                                \
        return sim_heap_note(block, bytes, __builtin_return_address(0));                        \
    }

#define OTHER_DELETE(symbol, name)                                                             \
    __attribute__((weak)) SIM_WRAPPER(void, symbol, (void *block, size_t b, size_t c))         \
    {                                                                                          \
        if (block)                                                                             \
            sim_call_note(name, __builtin_return_address(0), SIM_ALLOCATES);                   \
        if (sim_mode == SIM_GUEST)                                                             \
            sim_accesses_free(block, sim_heap_find(block).bytes, __builtin_return_address(0)); \
        sim_heap_forget(block);                                                                \
        if (__real_##symbol)                                                                   \
            __real_##symbol(block, b, c);                                                      \
        else                                                                                   \
            __real_free(block);                                                                \
    }

#define OTHER_FORMS(take, give, brackets)                                                  \
    OTHER_NEW(take##RKSt9nothrow_t, "operator new" brackets, _Alignof(max_align_t), false) \
    OTHER_NEW(take##St11align_val_t, "operator new" brackets, b, true)                     \
    OTHER_NEW(take##St11align_val_tRKSt9nothrow_t, "operator new" brackets, b, false)      \
    OTHER_DELETE(give##RKSt9nothrow_t, "operator delete" brackets)                         \
    OTHER_DELETE(give##St11align_val_t, "operator delete" brackets)                        \
    OTHER_DELETE(give##mSt11align_val_t, "operator delete" brackets)                       \
    OTHER_DELETE(give##St11align_val_tRKSt9nothrow_t, "operator delete" brackets)

OTHER_FORMS(_Znwm, _ZdlPv, "")
OTHER_FORMS(_Znam, _ZdaPv, "[]")
