/* Calls that would block for real or escape the simulation. meson.build lists them. */
#include "stand_in.h"
#include "unmodelled_calls.h"

static _Noreturn void refuse(const char *name)
{
    sim_to_host();
    sim_stop(SIM_UNMODELLED, 0, "'%s' called %s, which the simulator does not model",
             sim_kernel.current->name, name);
}

/* None takes more than six words, or anything but words, so one signature passes them all on. */
#define UNMODELLED(name)                                                      \
    SIM_WRAPPER(long, name, (long a, long b, long c, long d, long e, long f)) \
    {                                                                         \
        if (sim_mode == SIM_GUEST)                                            \
            refuse(#name);                                                    \
        return __real_##name(a, b, c, d, e, f);                               \
    }

SIM_UNMODELLED_CALLS(UNMODELLED)
