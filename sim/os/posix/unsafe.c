/* Real calls that a signal handler must not make. meson.build lists them. A detour adds no frame,
 * which matters to dlsym and backtrace, and needs no knowledge of the arguments. */
#include "cpu.h"
#include "stand_in.h"
#include "unsafe_calls.h"

#define UNSAFE(kind, name)                                          \
    __attribute__((used)) static void note_##name(const void *site) \
    {                                                               \
        sim_call_note(#name, site, kind);                           \
    }                                                               \
    SIM_CPU_DETOUR(__wrap_##name, note_##name, __real_##name)

SIM_UNSAFE_CALLS(UNSAFE)
