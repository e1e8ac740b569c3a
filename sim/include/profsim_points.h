/* Force-included into the profiler under test (-include), so that a hunt can switch threads or
 * deliver a signal before each atomic operation. The operations themselves are unchanged.
 *
 * Code that is instrumented, as profsim's flags have it unless AddressSanitizer is on, needs none
 * of this: the compiler's own calls tell the simulator more. */
#ifndef PROFSIM_POINTS_H
#define PROFSIM_POINTS_H

#if defined(__SANITIZE_THREAD__)
#define PROFSIM_INSTRUMENTED
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PROFSIM_INSTRUMENTED
#endif
#endif

#if defined(__ASSEMBLER__)

#elif defined(PROFSIM_INSTRUMENTED)

#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan" /* It says that fences are not modelled, but they are. */
#endif
#ifndef __cplusplus
#include <stdatomic.h>
#endif

#else

#pragma GCC system_header

#ifdef __cplusplus
extern "C" void profsim_atomic_point(const char *operation);
#else
void profsim_atomic_point(const char *operation);
#endif

/* std::atomic comes down to these builtins. A macro is not expanded inside itself. */
#define PROFSIM_BEFORE(name, builtin) (profsim_atomic_point("atomic_" name), builtin)
#define __atomic_load(...) PROFSIM_BEFORE("load", __atomic_load(__VA_ARGS__))
#define __atomic_store(...) PROFSIM_BEFORE("store", __atomic_store(__VA_ARGS__))
#define __atomic_store_n(...) PROFSIM_BEFORE("store", __atomic_store_n(__VA_ARGS__))
#define __atomic_exchange(...) PROFSIM_BEFORE("exchange", __atomic_exchange(__VA_ARGS__))
#define __atomic_exchange_n(...) PROFSIM_BEFORE("exchange", __atomic_exchange_n(__VA_ARGS__))
#define __atomic_compare_exchange(...) \
    PROFSIM_BEFORE("compare_exchange", __atomic_compare_exchange(__VA_ARGS__))
#define __atomic_compare_exchange_n(...) \
    PROFSIM_BEFORE("compare_exchange", __atomic_compare_exchange_n(__VA_ARGS__))
#define __atomic_fetch_add(...) PROFSIM_BEFORE("fetch_add", __atomic_fetch_add(__VA_ARGS__))
#define __atomic_fetch_sub(...) PROFSIM_BEFORE("fetch_sub", __atomic_fetch_sub(__VA_ARGS__))
#define __atomic_fetch_and(...) PROFSIM_BEFORE("fetch_and", __atomic_fetch_and(__VA_ARGS__))
#define __atomic_fetch_or(...) PROFSIM_BEFORE("fetch_or", __atomic_fetch_or(__VA_ARGS__))
#define __atomic_fetch_xor(...) PROFSIM_BEFORE("fetch_xor", __atomic_fetch_xor(__VA_ARGS__))
#define __atomic_add_fetch(...) PROFSIM_BEFORE("add_fetch", __atomic_add_fetch(__VA_ARGS__))
#define __atomic_sub_fetch(...) PROFSIM_BEFORE("sub_fetch", __atomic_sub_fetch(__VA_ARGS__))
#define __atomic_and_fetch(...) PROFSIM_BEFORE("and_fetch", __atomic_and_fetch(__VA_ARGS__))
#define __atomic_or_fetch(...) PROFSIM_BEFORE("or_fetch", __atomic_or_fetch(__VA_ARGS__))
#define __atomic_xor_fetch(...) PROFSIM_BEFORE("xor_fetch", __atomic_xor_fetch(__VA_ARGS__))
#define __atomic_test_and_set(...) \
    PROFSIM_BEFORE("test_and_set", __atomic_test_and_set(__VA_ARGS__))
#define __atomic_clear(...) PROFSIM_BEFORE("clear", __atomic_clear(__VA_ARGS__))
#define __sync_fetch_and_add(...) PROFSIM_BEFORE("fetch_add", __sync_fetch_and_add(__VA_ARGS__))
#define __sync_fetch_and_sub(...) PROFSIM_BEFORE("fetch_sub", __sync_fetch_and_sub(__VA_ARGS__))
#define __sync_fetch_and_and(...) PROFSIM_BEFORE("fetch_and", __sync_fetch_and_and(__VA_ARGS__))
#define __sync_fetch_and_or(...) PROFSIM_BEFORE("fetch_or", __sync_fetch_and_or(__VA_ARGS__))
#define __sync_fetch_and_xor(...) PROFSIM_BEFORE("fetch_xor", __sync_fetch_and_xor(__VA_ARGS__))
#define __sync_add_and_fetch(...) PROFSIM_BEFORE("add_fetch", __sync_add_and_fetch(__VA_ARGS__))
#define __sync_sub_and_fetch(...) PROFSIM_BEFORE("sub_fetch", __sync_sub_and_fetch(__VA_ARGS__))
#define __sync_and_and_fetch(...) PROFSIM_BEFORE("and_fetch", __sync_and_and_fetch(__VA_ARGS__))
#define __sync_or_and_fetch(...) PROFSIM_BEFORE("or_fetch", __sync_or_and_fetch(__VA_ARGS__))
#define __sync_xor_and_fetch(...) PROFSIM_BEFORE("xor_fetch", __sync_xor_and_fetch(__VA_ARGS__))
#define __sync_bool_compare_and_swap(...) \
    PROFSIM_BEFORE("compare_exchange", __sync_bool_compare_and_swap(__VA_ARGS__))
#define __sync_val_compare_and_swap(...) \
    PROFSIM_BEFORE("compare_exchange", __sync_val_compare_and_swap(__VA_ARGS__))
#define __sync_lock_test_and_set(...) \
    PROFSIM_BEFORE("exchange", __sync_lock_test_and_set(__VA_ARGS__))
#define __sync_lock_release(...) PROFSIM_BEFORE("store", __sync_lock_release(__VA_ARGS__))

/* Those points come before their operands, so a load that is one needs a second point after it. */
#ifdef __cplusplus
template <typename T> __attribute__((always_inline)) inline T profsim_loaded(T value)
{
    profsim_atomic_point("atomic_load");
    return value;
}
#define __atomic_load_n(...) profsim_loaded(PROFSIM_BEFORE("load", __atomic_load_n(__VA_ARGS__)))
#else
#define __atomic_load_n(...)                                                               \
    __extension__({                                                                        \
        __auto_type profsim_loaded = PROFSIM_BEFORE("load", __atomic_load_n(__VA_ARGS__)); \
        profsim_atomic_point("atomic_load");                                               \
        profsim_loaded;                                                                    \
    })

#include <stdatomic.h>

/* Operands are evaluated before the point, since they may hold atomic operations of their own:
 * atomic_store(p, atomic_load(p) + 1) must be open to a switch between the two. */

/* A macro cannot be defined in terms of its old self, so these go to the compiler's builtins. */
#ifdef __clang__
#define PROFSIM_PLAIN(p) __typeof__(__c11_atomic_load(p, __ATOMIC_RELAXED))
#define PROFSIM_LOAD(p, out, order) ((out) = __c11_atomic_load(p, order))
#define PROFSIM_STORE(p, in, order) __c11_atomic_store(p, in, order)
#define PROFSIM_EXCHANGE(p, in, out, order) ((out) = __c11_atomic_exchange(p, in, order))
#define PROFSIM_COMPARE_strong(p, old, in, ...) \
    __c11_atomic_compare_exchange_strong(p, old, in, __VA_ARGS__)
#define PROFSIM_COMPARE_weak(p, old, in, ...) \
    __c11_atomic_compare_exchange_weak(p, old, in, __VA_ARGS__)
#define PROFSIM_FETCH(operation) __c11_atomic_fetch_##operation
#define PROFSIM_SET_FLAG(p, order) __c11_atomic_exchange(&(p)->_Value, 1, order)
#define PROFSIM_CLEAR_FLAG(p, order) __c11_atomic_store(&(p)->_Value, 0, order)
#else
/* The parentheses keep the macros above from adding a second point. */
#define PROFSIM_PLAIN(p) __typeof__((void)0, *(p))
#define PROFSIM_LOAD(p, out, order) (__atomic_load)(p, &(out), order)
#define PROFSIM_STORE(p, in, order) (__atomic_store)(p, &(in), order)
#define PROFSIM_EXCHANGE(p, in, out, order) (__atomic_exchange)(p, &(in), &(out), order)
#define PROFSIM_COMPARE_strong(p, old, in, ...) \
    (__atomic_compare_exchange)(p, old, &(in), 0, __VA_ARGS__)
#define PROFSIM_COMPARE_weak(p, old, in, ...) \
    (__atomic_compare_exchange)(p, old, &(in), 1, __VA_ARGS__)
#define PROFSIM_FETCH(operation) (__atomic_fetch_##operation)
#define PROFSIM_SET_FLAG(p, order) (__atomic_test_and_set)(p, order)
#define PROFSIM_CLEAR_FLAG(p, order) (__atomic_clear)(p, order)
#endif

/* Runs the statements after the point, with profsim_p and profsim_in holding the operands. */
#define PROFSIM_AT(name, object, type, value, ...)         \
    __extension__({                                        \
        __auto_type profsim_p = (object);                  \
        type profsim_in __attribute__((unused)) = (value); \
        profsim_atomic_point("atomic_" name);              \
        __VA_ARGS__;                                       \
    })
#define PROFSIM_READ(name, object, ...) PROFSIM_AT(name, object, int, 0, __VA_ARGS__)
#define PROFSIM_WRITE(name, object, value, ...) \
    PROFSIM_AT(name, object, PROFSIM_PLAIN(profsim_p), value, __VA_ARGS__)
#define PROFSIM_MODIFY(operation, object, value, order)            \
    PROFSIM_AT("fetch_" #operation, object, __auto_type, +(value), \
               PROFSIM_FETCH(operation)(profsim_p, profsim_in, order))
#define PROFSIM_COMPARE(strength, object, expected, value, ...) \
    PROFSIM_WRITE("compare_exchange_" #strength, object, value, \
                  PROFSIM_COMPARE_##strength(profsim_p, expected, profsim_in, __VA_ARGS__))

#undef atomic_load
#undef atomic_load_explicit
#undef atomic_store
#undef atomic_store_explicit
#undef atomic_exchange
#undef atomic_exchange_explicit
#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_weak_explicit
#undef atomic_fetch_add
#undef atomic_fetch_add_explicit
#undef atomic_fetch_sub
#undef atomic_fetch_sub_explicit
#undef atomic_fetch_or
#undef atomic_fetch_or_explicit
#undef atomic_fetch_xor
#undef atomic_fetch_xor_explicit
#undef atomic_fetch_and
#undef atomic_fetch_and_explicit
#undef atomic_flag_test_and_set
#undef atomic_flag_test_and_set_explicit
#undef atomic_flag_clear
#undef atomic_flag_clear_explicit

#define atomic_load_explicit(object, order)                            \
    PROFSIM_READ("load", object, PROFSIM_PLAIN(profsim_p) profsim_out; \
                 PROFSIM_LOAD(profsim_p, profsim_out, order); profsim_out)
#define atomic_store_explicit(object, value, order) \
    PROFSIM_WRITE("store", object, value, PROFSIM_STORE(profsim_p, profsim_in, order))
#define atomic_exchange_explicit(object, value, order)                             \
    PROFSIM_WRITE("exchange", object, value, PROFSIM_PLAIN(profsim_p) profsim_out; \
                  PROFSIM_EXCHANGE(profsim_p, profsim_in, profsim_out, order); profsim_out)
#define atomic_compare_exchange_strong_explicit(...) PROFSIM_COMPARE(strong, __VA_ARGS__)
#define atomic_compare_exchange_weak_explicit(...) PROFSIM_COMPARE(weak, __VA_ARGS__)
#define atomic_fetch_add_explicit(...) PROFSIM_MODIFY(add, __VA_ARGS__)
#define atomic_fetch_sub_explicit(...) PROFSIM_MODIFY(sub, __VA_ARGS__)
#define atomic_fetch_or_explicit(...) PROFSIM_MODIFY(or, __VA_ARGS__)
#define atomic_fetch_xor_explicit(...) PROFSIM_MODIFY(xor, __VA_ARGS__)
#define atomic_fetch_and_explicit(...) PROFSIM_MODIFY(and, __VA_ARGS__)
#define atomic_flag_test_and_set_explicit(flag, order) \
    PROFSIM_READ("flag_test_and_set", flag, PROFSIM_SET_FLAG(profsim_p, order))
#define atomic_flag_clear_explicit(flag, order) \
    PROFSIM_READ("flag_clear", flag, PROFSIM_CLEAR_FLAG(profsim_p, order))

#define atomic_load(...) atomic_load_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_store(...) atomic_store_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_exchange(...) atomic_exchange_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_compare_exchange_strong(...) \
    atomic_compare_exchange_strong_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define atomic_compare_exchange_weak(...) \
    atomic_compare_exchange_weak_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define atomic_fetch_add(...) atomic_fetch_add_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_sub(...) atomic_fetch_sub_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_or(...) atomic_fetch_or_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_xor(...) atomic_fetch_xor_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_and(...) atomic_fetch_and_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_flag_test_and_set(...) \
    atomic_flag_test_and_set_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_flag_clear(...) atomic_flag_clear_explicit(__VA_ARGS__, __ATOMIC_SEQ_CST)

#endif
#endif
#endif
