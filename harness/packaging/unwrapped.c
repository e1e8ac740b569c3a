/* A link command that was copied from an earlier release wraps fewer calls than the library has
 * stand-ins for. Only then does the linker take this member, which gives those their real calls. */
#include "cpu.h"
#include "wrapped_calls.h"

#define REAL(name) SIM_CPU_FORWARD(__real_##name, name)
SIM_WRAPPED_CALLS(REAL)
