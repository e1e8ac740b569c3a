/* What the sanitizers are told. In a build without one, its functions are empty. */
#ifndef SIM_OS_SANITIZERS_H
#define SIM_OS_SANITIZERS_H

#include "sim/memory.h"

#ifdef SIM_ASAN
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#define SIM_IF_ASAN(...) __VA_ARGS__
#else
#define SIM_IF_ASAN(...)
#endif

#ifdef SIM_TSAN
#include <sanitizer/tsan_interface.h>
#define SIM_IF_TSAN(...) __VA_ARGS__
void AnnotateIgnoreReadsBegin(const char *file, int line);
void AnnotateIgnoreReadsEnd(const char *file, int line);
void AnnotateIgnoreSyncBegin(const char *file, int line);
void AnnotateIgnoreSyncEnd(const char *file, int line);
void __tsan_read1(void *address);
void __tsan_write1(void *address);
void __tsan_write8(void *address);
#else
#define SIM_IF_TSAN(...)
#endif

/* For code that a statically linked sanitizer may call before it has mapped its shadow memory. */
#define SIM_UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

/* ThreadSanitizer ignores a fiber while it runs host code. One counter covers reads and writes. */
static inline void sim_tsan_ignore(void)
{
    SIM_IF_TSAN(AnnotateIgnoreReadsBegin(NULL, 0); AnnotateIgnoreSyncBegin(NULL, 0);)
}

static inline void sim_tsan_watch(void)
{
    SIM_IF_TSAN(AnnotateIgnoreSyncEnd(NULL, 0); AnnotateIgnoreReadsEnd(NULL, 0);)
}

/* From host code, tells ThreadSanitizer of something done on the guest's behalf. */
#define SIM_TSAN_TELL(function, address) \
    ((void)(address)SIM_IF_TSAN(, sim_tsan_watch(), function(address), sim_tsan_ignore()))

/* To use a mutex or the like is to read it, and to make or destroy one is to write it. */
#define SIM_NOTE_READ(address) SIM_TSAN_TELL(__tsan_read1, address)
#define SIM_NOTE_WRITE(address) SIM_TSAN_TELL(__tsan_write1, address)

#endif
