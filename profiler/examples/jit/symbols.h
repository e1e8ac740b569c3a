/* What the profiler asks about C code: its name, and whether it has a frame just there. */
#ifndef SYMBOLS_H
#define SYMBOLS_H

#include <profcore.h>

prof_native_fn name_native;

#endif
