#include "mode.h"

#include "kernel.h"
#include "point.h"

_Thread_local enum sim_mode sim_mode;

void sim_guest_enter(void)
{
    if (sim_mode != SIM_HOST)
        return;
    sim_kernel.current->guest_depth++;
    sim_to_guest();
}

void sim_guest_leave(void)
{
    if (sim_host_enter() && !sim_kernel.in_callback)
        sim_spin_reset(sim_kernel.current);
}

bool sim_host_enter(void)
{
    if (sim_mode != SIM_GUEST)
        return false;
    sim_to_host();
    sim_kernel.current->guest_depth--;
    return true;
}

void sim_host_leave(bool was_guest)
{
    if (was_guest)
        sim_guest_enter();
}
