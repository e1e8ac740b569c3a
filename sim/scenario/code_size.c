#include "code_size.h"

#include <stdlib.h>

static int by_index(const void *key, const void *item)
{
    uint32_t a = ((const struct sim_routine *)key)->index;
    uint32_t b = (*(const struct sim_routine *const *)item)->index;

    return (a > b) - (a < b);
}

static bool may_inline(const struct sim_action *optimize, const struct sim_action *action)
{
    return action->verb == SIM_CALL && !action->call.depth && optimize->optimize.inlined_count &&
           bsearch(action->routine, (const void *)optimize->optimize.inlined,
                   optimize->optimize.inlined_count, sizeof(void *), by_index);
}

static uint64_t add_body(uint64_t size, const struct sim_action *optimize,
                         const struct sim_routine *routine, unsigned depth)
{
    for (uint32_t i = 0; i < routine->action_count; i++) {
        const struct sim_action *action = &routine->actions[i];

        if (++size < SIM_MAX_INLINED_SIZE && depth < SIM_MAX_INLINED_DEPTH &&
            may_inline(optimize, action))
            size = add_body(size, optimize, action->routine, depth + 1);
    }
    return size;
}

uint64_t sim_code_size(const struct sim_action *action)
{
    switch (action->verb) {
    case SIM_OPTIMIZE:
        return add_body(1, action, action->routine, 0);
    case SIM_COMPILE:
    case SIM_BAILOUT:
    case SIM_MOVE:
    case SIM_FREE:
        return 1 + (uint64_t)action->routine->action_count;
    default:
        return 0;
    }
}
