/* Walks one stack into a tick, through its entry and exit frames. It is signal-safe unless it is
 * given a resolver. */
#ifndef PROF_WALKER_H
#define PROF_WALKER_H

#include "walk.h"

/* Adds to the addresses that the tick has. Its end says whether the stack was whole. */
void prof_walk_stack(struct prof_walk *walk, const struct prof_origin *origin);

#endif
