/* Calls that would block for real or escape the simulation. meson.build lists them. */
#include "cpu.h"
#include "libraries.h"
#include "stand_in.h"
#include "unmodelled_calls.h"

/* The linker also sends this way the calls of a program's own function of the same name. */
static void refuse(const char *name, const void *function)
{
    sim_to_host();
    if (!function || sim_is_system_code(function))
        sim_stop(SIM_UNMODELLED, 0, "'%s' called %s, which the simulator does not model",
                 sim_kernel.current->name, name);
    sim_to_guest();
}

/* A detour adds no frame, which vfork could not bear, and passes on any number of arguments. The
 * real function is weak, since an older libc may lack it. */
#define UNMODELLED(name)                                     \
    extern const char __real_##name[] __attribute__((weak)); \
    __attribute__((used)) static void refuse_##name(void)    \
    {                                                        \
        refuse(#name, __real_##name);                        \
    }                                                        \
    SIM_CPU_DETOUR(__wrap_##name, refuse_##name, __real_##name)

SIM_UNMODELLED_CALLS(UNMODELLED)
