#include "fiber.h"

#include "accesses.h"
#include "cpu.h"
#include "sanitizers.h"
#include "sim/memory.h"
#include "tls.h"

#include <sys/mman.h>

enum {
    STACK_BYTES = 1 << 20, /* a sanitizer prints its report on this stack */
    GUARD_BYTES = 17 << 12 /* an odd number of pages spreads the stacks over the TLB's sets */
};

struct sim_fiber {
    void *sp;
    char *thread_pointer; /* that of `tls`, or the real thread's */
    struct sim_tls tls;
    char *stack;
    size_t stack_bytes;
    void (*entry)(void);
    char *other_stack; /* under AddressSanitizer, one that it is on in place of its own */
    size_t other_bytes;
    struct sim_fiber *next_free;
    uint64_t last_run;
    void *tsan_fiber, *asan_fake_stack;
};

static struct sim_fiber caller;
static struct sim_fiber *running, *exited, *pool;
static uint64_t run_number;

#ifdef SIM_TSAN
/* ThreadSanitizer keeps the running fiber in a thread-local variable. That of a fiber's own storage
 * never changes, so it is told of a switch under the real thread's. */
static void tell_tsan(const struct sim_fiber *to)
{
    sim_cpu_set_thread_pointer(caller.thread_pointer);
    __tsan_switch_to_fiber(to->tsan_fiber, __tsan_switch_to_fiber_no_sync);
}

static void stop_posing(void)
{
    tell_tsan(running);
    sim_cpu_set_thread_pointer(running->thread_pointer);
}
#endif

/* ThreadSanitizer can only be told about the running fiber, so this poses as the other one. */
static void retire_from_tsan(struct sim_fiber *fiber)
{
    (void)fiber;
#ifdef SIM_TSAN
    tell_tsan(fiber);
    sim_tsan_watch();
    __tsan_release(&caller);
    stop_posing();
    __tsan_destroy_fiber(fiber->tsan_fiber);
#endif
}

void sim_fiber_inherit(const struct sim_fiber *fiber)
{
    (void)fiber;
#ifdef SIM_TSAN
    if (fiber) {
        tell_tsan(fiber);
        SIM_TSAN_TELL(__tsan_release, &caller);
        stop_posing();
    }
    SIM_TSAN_TELL(__tsan_acquire, &caller);
#endif
}

/* Likewise, AddressSanitizer frees a fake stack only on a switch away from its fiber. */
SIM_UNSANITIZED static void retire_from_asan(struct sim_fiber *fiber)
{
    (void)fiber;
#ifdef SIM_ASAN
    void *own_fake_stack;

    __sanitizer_start_switch_fiber(&own_fake_stack, fiber->stack, fiber->stack_bytes);
    __sanitizer_finish_switch_fiber(fiber->asan_fake_stack, NULL, NULL);
    __sanitizer_start_switch_fiber(NULL, running->stack, running->stack_bytes);
    __sanitizer_finish_switch_fiber(own_fake_stack, NULL, NULL);
    if (fiber->other_stack) {
        __asan_unpoison_memory_region(
            fiber->sp, (size_t)(fiber->other_stack + fiber->other_bytes - (char *)fiber->sp));
        fiber->other_stack = NULL;
    }
    /* It was on that other stack, or on the one of a real handler that ended the run. */
    if ((uintptr_t)fiber->sp - (uintptr_t)fiber->stack > STACK_BYTES)
        fiber->sp = fiber->stack;
    __asan_unpoison_memory_region(fiber->sp,
                                  (size_t)(fiber->stack + STACK_BYTES - (char *)fiber->sp));
#endif
}

void sim_fiber_discard(struct sim_fiber *fiber)
{
    retire_from_tsan(fiber);
    retire_from_asan(fiber);
    fiber->next_free = pool;
    pool = fiber;
}

static void arrive(void)
{
#ifdef SIM_ASAN
    const void *left;
    size_t left_bytes;

    __sanitizer_finish_switch_fiber(running->asan_fake_stack, &left, &left_bytes);
    if (!caller.stack) {
        caller.stack = (char *)left;
        caller.stack_bytes = left_bytes;
    }
#endif
    if (exited) {
        sim_fiber_discard(exited);
        exited = NULL;
    }
    SIM_IF_ASAN(sim_fiber_declare_stack(running->other_stack, running->other_bytes);)
}

static void start(void)
{
    arrive();
    if (running->thread_pointer == running->tls.pointer)
        sim_tls_begin(&running->tls);
    running->entry();
}

void sim_fiber_switch(struct sim_fiber *to)
{
    struct sim_fiber *from = running;

    running = to;
    SIM_IF_ASAN(__sanitizer_start_switch_fiber(&from->asan_fake_stack, to->stack, to->stack_bytes);)
    SIM_IF_TSAN(tell_tsan(to);)
    sim_cpu_set_thread_pointer(to->thread_pointer);
    sim_cpu_switch(&from->sp, to->sp);
    arrive();
}

SIM_UNSANITIZED void sim_fiber_declare_stack(char *low, size_t bytes)
{
    (void)low, (void)bytes;
#ifdef SIM_ASAN
    void *fake_stack;

    running->other_stack = low;
    running->other_bytes = bytes;
    __sanitizer_start_switch_fiber(&fake_stack, low ? low : running->stack,
                                   low ? bytes : running->stack_bytes);
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
#endif
}

bool sim_fiber_holds(uintptr_t address)
{
    return address - (uintptr_t)running->stack < running->stack_bytes;
}

bool sim_fiber_is_full(uintptr_t sp)
{
    return sp - ((uintptr_t)running->stack - GUARD_BYTES) < (uintptr_t)2 * GUARD_BYTES;
}

void sim_fiber_exit(struct sim_fiber *to)
{
    sim_accesses_forget(running->stack, running->stack_bytes);
    if (running->thread_pointer == running->tls.pointer)
        sim_tls_forget(&running->tls);
    exited = running;
    sim_fiber_switch(to);
}

static void map_stack(char *stack)
{
    if (mmap(stack, STACK_BYTES, PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1,
             0) == MAP_FAILED)
        sim_out_of_memory();
}

static struct sim_fiber *allocate(void)
{
    char *guard =
        mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sim_fiber *fiber = sim_alloc(1, sizeof *fiber);

    if (guard == MAP_FAILED)
        sim_out_of_memory();
    *fiber = (struct sim_fiber){.stack = guard + GUARD_BYTES, .stack_bytes = STACK_BYTES};
    map_stack(fiber->stack);
    return fiber;
}

void sim_fibers_prepare(size_t count)
{
    struct sim_fiber **link = &pool;

    sim_tls_real_pointer();
    for (; count > 0; count--, link = &(*link)->next_free) {
        if (!*link) {
            *link = allocate();
            sim_tls_renew(&(*link)->tls);
        }
    }
}

static void introduce_to_tsan(struct sim_fiber *fiber)
{
    (void)fiber;
#ifdef SIM_TSAN
    /* Nothing orders two owners of a stack within a run. A new mapping has no history. */
    if (fiber->last_run == run_number)
        map_stack(fiber->stack);
    fiber->tsan_fiber = __tsan_create_fiber(0);
    tell_tsan(fiber);
    sim_tsan_ignore();
    if (fiber->thread_pointer == fiber->tls.pointer)
        sim_tls_copy_variable(&fiber->tls, fiber->tsan_fiber);
    stop_posing();
#endif
}

struct sim_fiber *sim_fiber_create(void (*entry)(void))
{
    struct sim_fiber *fiber = pool ? pool : allocate();

    pool = fiber->next_free;
    if (running != &caller)
        sim_tls_renew(&fiber->tls);
    fiber->thread_pointer = running != &caller ? fiber->tls.pointer : caller.thread_pointer;
    introduce_to_tsan(fiber);
    fiber->last_run = run_number;
    fiber->entry = entry;
    fiber->asan_fake_stack = NULL;
    fiber->sp = sim_cpu_prepare(fiber->stack + STACK_BYTES, start);
    return fiber;
}

void sim_fiber_set_name(struct sim_fiber *fiber, const char *name)
{
    (void)fiber, (void)name;
    SIM_IF_TSAN(__tsan_set_fiber_name(fiber->tsan_fiber, name);)
}

struct sim_fiber *sim_fibers_begin(void)
{
    run_number++;
    caller = (struct sim_fiber){.thread_pointer = sim_tls_real_pointer()};
    SIM_IF_TSAN(caller.tsan_fiber = __tsan_get_current_fiber();)
    sim_tsan_ignore();
    return running = &caller;
}

void sim_fibers_end(void)
{
    SIM_TSAN_TELL(__tsan_acquire, &caller);
    sim_tsan_watch();
}
