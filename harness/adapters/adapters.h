/* The profilers that every profsim command has. */
#ifndef HARNESS_ADAPTERS_H
#define HARNESS_ADAPTERS_H

#include "profsim.h"

extern const struct profsim_adapter core_adapter, naive_adapter;

#endif
