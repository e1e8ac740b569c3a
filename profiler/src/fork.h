/* Keeps the library usable in the child of a fork. It must know of every isolate. */
#ifndef PROF_FORK_H
#define PROF_FORK_H

#include "profcore.h"

/* Returns false if the system has no room for the handlers. */
bool prof_fork_watch(struct prof_isolate *isolate);
void prof_fork_unwatch(struct prof_isolate *isolate);

#endif
