/* The profilers that every profsim command has. */
#ifndef HARNESS_ADAPTERS_H
#define HARNESS_ADAPTERS_H

#include "profsim.h"

extern const struct profsim_adapter core_adapter, naive_adapter, relaxed_adapter;
extern struct profsim_adapter deferred_core_adapter;
/* The same source as the core's two, built with a call at each access. Those double the cost of a
 * tick, and only a run with a chooser or with `check_races` needs them. */
extern const struct profsim_adapter hunted_core_adapter;
extern struct profsim_adapter hunted_deferred_core_adapter;

static inline const struct profsim_adapter *
instrumented_adapter(const struct profsim_adapter *adapter)
{
    if (adapter == &deferred_core_adapter)
        return &hunted_deferred_core_adapter;
    return adapter == &core_adapter ? &hunted_core_adapter : adapter;
}

#endif
