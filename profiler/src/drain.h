/* The consumer's side of the rings. */
#ifndef PROF_DRAIN_H
#define PROF_DRAIN_H

#include "profcore.h"

/* Resolves the ticks that wait, each against the code as it was, and brings the code map up to
 * date. The isolate must be locked. It cannot fail, though ticks may be lost for want of memory. */
void prof_drain(struct prof_isolate *isolate);

#endif
