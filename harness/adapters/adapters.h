/* The profilers that every profsim command has. */
#ifndef HARNESS_ADAPTERS_H
#define HARNESS_ADAPTERS_H

#include "profsim.h"

extern const struct profsim_adapter core_adapter, naive_adapter;
/* The same source as the first, built without the calls at each access, which double the cost of a
 * tick and which only a hunt needs. It is NULL in a program that does not link it. */
extern const struct profsim_adapter quick_core_adapter __attribute__((weak));

#endif
