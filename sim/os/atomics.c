/* What instrumented code calls in place of each atomic operation: a point, the operation itself,
 * and then the memory model. In a ThreadSanitizer build these wrap its own functions. */
#include "point.h"
#include "posix/stand_in.h"
#include "weak.h"

#ifdef SIM_TSAN
#define HOOK(type, name, parameters) SIM_WRAPPER(type, __tsan_atomic##name, parameters)
#define REAL(type, name, arguments, own)                                      \
    __extension__({                                                           \
        __tsan_func_entry(site); /* so that a report has the caller's line */ \
        type real = __real___tsan_atomic##name arguments;                     \
        __tsan_func_exit();                                                   \
        real;                                                                 \
    })
#define REAL_VOID(name, arguments, own) \
    (__tsan_func_entry(site), __real___tsan_atomic##name arguments, __tsan_func_exit())
void __tsan_func_entry(const void *site);
void __tsan_func_exit(void);
#else
#define HOOK(type, name, parameters)                                                  \
    __attribute__((weak, visibility("default"))) type __tsan_atomic##name parameters; \
    SIM_UNSANITIZED type __tsan_atomic##name parameters
#define REAL(type, name, arguments, own) own
#define REAL_VOID(name, arguments, own) own
#endif

enum {
    ORDER_MASK = 7 /* the other bits are hints */
};

/* Passes the point. Says whether the model is to hear of the operation, and describes it if so. */
static inline bool begin(struct sim_atomic *operation, const char *name, const volatile void *at,
                         unsigned bytes, int order, const void *site)
{
    if (__builtin_expect(sim_mode != SIM_GUEST, false))
        return false;

    uint64_t point = sim_kernel.current->points_passed + 1;
    bool passed = sim_point_pass_from_guest_quietly(SIM_AT_ATOMIC, name);

    if (passed && !sim_kernel.tracks_order)
        return false;
    *operation = (struct sim_atomic){at, 0, point, site, order & ORDER_MASK, bytes};
    if (!passed)
        sim_point_pass_as_host(SIM_AT_ATOMIC, name, site);
    if (bytes > sizeof(uint64_t))
        SIM_WEAK(order_only, operation);
    return sim_kernel.tracks_order && bytes <= sizeof(uint64_t);
}

#define BEGIN(name)                                 \
    const void *site = __builtin_return_address(0); \
    struct sim_atomic operation;                    \
    bool modelled = begin(&operation, "atomic_" name, at, sizeof *at, order, site)

/* ThreadSanitizer must not see the model's own copying. */
#define MODEL(in_memory, ...)                    \
    if (modelled) {                              \
        operation.found = (uint64_t)(in_memory); \
        sim_tsan_ignore();                       \
        __VA_ARGS__;                             \
        sim_tsan_watch();                        \
    }

/* The processor's own for 16 bytes would need libatomic, and guests share one real thread. */
#define PLAIN_SWAP(at, wanted, value) (*(at) == (wanted) ? (*(at) = (value), (wanted)) : *(at))

#define UPDATE(bits, type, swap, name, result)                                   \
    HOOK(type, bits##_##name, (volatile type * at, type value, int order))       \
    {                                                                            \
        BEGIN(#name);                                                            \
        type old = REAL(type, bits##_##name, (at, value, order), __extension__({ \
                            do                                                   \
                                old = *at;                                       \
                            while (swap(at, old, (type)(result)) != old);        \
                            old;                                                 \
                        }));                                                     \
        MODEL(old, sim_weak_update(&operation, (uint64_t)*at))                   \
        return old;                                                              \
    }

/* One that fails has only read, and it always reads the newest store. */
#define COMPARE(bits, type, swap, result_type, name, expected_type, wanted_value, result)          \
    HOOK(result_type, bits##_compare_exchange_##name,                                              \
         (volatile type * at, expected_type expected, type value, int order, int on_failure))      \
    {                                                                                              \
        BEGIN("compare_exchange");                                                                 \
        type wanted = wanted_value;                                                                \
        type old = REAL(type, bits##_compare_exchange_val, (at, wanted, value, order, on_failure), \
                        swap(at, wanted, value));                                                  \
        if (old != wanted)                                                                         \
            operation.order = on_failure & ORDER_MASK;                                             \
        MODEL(old, old == wanted ? sim_weak_update(&operation, (uint64_t)value)                    \
                                 : sim_weak_load_newest(&operation))                               \
        return result;                                                                             \
    }

#define ATOMICS(bits, type, swap)                                                    \
    HOOK(type, bits##_load, (const volatile type *at, int order))                    \
    {                                                                                \
        BEGIN("load");                                                               \
        type value = REAL(type, bits##_load, (at, order), *at);                      \
        MODEL(value, value = (type)sim_weak_load(&operation))                        \
        return value;                                                                \
    }                                                                                \
    HOOK(void, bits##_store, (volatile type * at, type value, int order))            \
    {                                                                                \
        BEGIN("store");                                                              \
        MODEL(*at, sim_weak_store(&operation, (uint64_t)value))                      \
        REAL_VOID(bits##_store, (at, value, order), (*at = value, fence_if_real())); \
    }                                                                                \
    UPDATE(bits, type, swap, exchange, value)                                        \
    UPDATE(bits, type, swap, fetch_add, old + value)                                 \
    UPDATE(bits, type, swap, fetch_sub, old - value)                                 \
    UPDATE(bits, type, swap, fetch_and, (old & value))                               \
    UPDATE(bits, type, swap, fetch_or, old | value)                                  \
    UPDATE(bits, type, swap, fetch_xor, old ^ value)                                 \
    UPDATE(bits, type, swap, fetch_nand, ~(old & value))                             \
    COMPARE(bits, type, swap, type, val, type, expected, old)                        \
    COMPARE(bits, type, swap, int, strong, type *, *expected,                        \
            old == wanted || (*expected = old, false))                               \
    COMPARE(bits, type, swap, int, weak, type *, *expected,                          \
            old == wanted || (*expected = old, false))

/* Outside a run, the same code may be on real threads. */
static void fence_if_real(void)
{
    if (sim_mode == SIM_OUTSIDE)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#ifdef SIM_TSAN /* A report's summary passes over the frames of a file with such a name. */
#line 1 "tsan_interface_in_atomics.c"
#endif
ATOMICS(8, uint8_t, __sync_val_compare_and_swap)
ATOMICS(16, uint16_t, __sync_val_compare_and_swap)
ATOMICS(32, uint32_t, __sync_val_compare_and_swap)
ATOMICS(64, uint64_t, __sync_val_compare_and_swap)
ATOMICS(128, __uint128_t, PLAIN_SWAP)

/* A fence is no point, since a switch there does what one at the next operation does. */
HOOK(void, _thread_fence, (int order))
{
    SIM_IF_TSAN(__real___tsan_atomic_thread_fence(order);)
    fence_if_real();
    if (sim_mode == SIM_GUEST && sim_kernel.tracks_order) {
        sim_tsan_ignore();
        sim_weak_fence(order & ORDER_MASK);
        sim_tsan_watch();
    }
}

/* A handler sees all that its own thread has done. */
HOOK(void, _signal_fence, (int order))
{
    (void)order;
}
