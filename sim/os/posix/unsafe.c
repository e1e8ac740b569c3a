/* Real calls that a signal handler must not make. meson.build lists them. A detour adds no frame,
 * which matters to the loader, and needs no knowledge of the arguments. */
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

/* A stream's real lock would block for real if its holder lost the CPU, so a guest takes none. */
#define STREAM_LOCK(name, kind)                                   \
    SIM_WRAPPER(int, name, (void *stream))                        \
    {                                                             \
        sim_call_note(#name, __builtin_return_address(0), kind);  \
        return sim_mode == SIM_GUEST ? 0 : __real_##name(stream); \
    }

STREAM_LOCK(flockfile, SIM_LOCKS)
STREAM_LOCK(ftrylockfile, SIM_LOCKS)
STREAM_LOCK(funlockfile, SIM_PLAIN)
