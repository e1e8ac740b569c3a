#ifndef PLANTED_H
#define PLANTED_H

#include "profsim.h"

#include <stdatomic.h>

extern const struct profsim_adapter planted_adapter;

/* A bug in a helper that is inlined from a header. */
__attribute__((always_inline)) static inline void add_inlined(atomic_int *total)
{
    atomic_store(total, atomic_load(total) + 1);
}

#endif
