/* C++'s plain operator new and delete, under their mangled names. A C function cannot throw, so
 * these requests are never refused. */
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
    void *block = allocate(real, bytes);
    sim_tsan_ignore();
    sim_heap_track(block, bytes, site);
    sim_call_end(outer);
    return block;
}

static void delete_block(void (*real)(void *), const char *name, const void *site, void *block)
{
    void (*release)(void *) = real ? real : free;

    if (sim_mode != SIM_GUEST || !block) {
        release(block);
        return;
    }

    struct sim_call outer = sim_call_begin(name, site, SIM_ALLOCATES);
    sim_heap_untrack(block);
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
