/* membarrier(2), the heavy half of an asymmetric fence. ThreadSanitizer knows nothing of it. */
#include "stand_in.h"

#include <linux/membarrier.h>

enum {
    REGISTRATIONS = MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED |
                    MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED |
                    MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE,
    /* Each of these needs the registration that has the next bit. */
    PRIVATE = MEMBARRIER_CMD_PRIVATE_EXPEDITED | MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE,
    /* As on a kernel without restartable sequences. */
    COMMANDS = REGISTRATIONS | PRIVATE | MEMBARRIER_CMD_GLOBAL | MEMBARRIER_CMD_GLOBAL_EXPEDITED
};

SIM_RAW_FORM(SIM_PLAIN, membarrier, (int command, unsigned flags))
{
    if (flags || command & ~COMMANDS || command & (command - 1))
        return sim_errno_result(EINVAL);
    if (command == MEMBARRIER_CMD_QUERY)
        return COMMANDS;
    if (command & PRIVATE && !(sim_kernel.membarriers & command << 1))
        return sim_errno_result(EPERM);
    if (command & REGISTRATIONS)
        sim_kernel.membarriers |= command;
    else
        SIM_WEAK(fence_all, __ATOMIC_SEQ_CST);
    return 0;
}
